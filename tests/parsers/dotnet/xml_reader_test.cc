#include "parsers/dotnet/xml_reader.h"
#include "model/runtimes/dotnet/profile.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "parsers/dotnet/xml_tags.h"
#include "tests/support/recorded.h"

namespace gcconv::dotnet {
namespace {

using namespace std::chrono_literals;
using test::Recorded;
using testing::HasSubstr;

std::string event(std::string_view millis, std::string_view name, std::string_view fields = "",
                  int pid = 20) {
  return fmt::format(
      "<Event MSec=  \"{}\" PID=\"{}\" PName= \"R&amp;D\" TID=\"1\" EventName=\"{}\" {}/>\r\n",
      millis, pid, name, fields);
}

std::string gc_start(int pid = 20) {
  return event("1.0000", "GC/SuspendEEStart", R"(Reason="SuspendForGC")", pid) +
         event("1.2000", "GC/Start", R"(Count="1,024" Reason="Induced" Depth="2" Type="0")", pid);
}
std::string gc_end(int pid = 20) {
  return event("2.5000", "GC/Stop", R"(Count="1,024")", pid) +
         event("2.5001", "GC/RestartEEStop", "", pid);
}

Recorded read_dump(const std::string& events) {
  return test::record(read_xml, "<Events>\r\n" + events + "</Events>\r\n", 5);
}

XmlTag first_tag(std::string_view xml) {
  MemorySource source(xml, 3);
  BufferedInput input(source);
  XmlScanner scanner(input);
  const XmlTag* tag = scanner.next();
  return tag != nullptr ? *tag : XmlTag{};
}

// A collection whose first event has `attributes` after its time and ids.
std::string gc_starting_with(std::string_view attributes) {
  return fmt::format(R"(<Event MSec="1.0000" PID="20" TID="1" {}/>)", attributes) +
         event("1.2000", "GC/Start", R"(Count="1,024" Reason="Induced" Depth="2" Type="0")") +
         gc_end();
}
constexpr std::string_view kSuspension = R"( EventName="GC/SuspendEEStart" Reason="SuspendForGC")";

TEST(XmlDump, IsToldFromOtherXml) {
  EXPECT_TRUE(sniff_xml("<Events>\r\n<Event MSec=  \"1\""));
  EXPECT_TRUE(sniff_xml("\xef\xbb\xbf<?xml version=\"1.0\"?>\n<Events>\n <Event MSec=\"1\""));
  EXPECT_FALSE(sniff_xml("<Events>\r\n<Event xmlns=\"http://schemas.microsoft.com/win\">"));
  EXPECT_FALSE(sniff_xml("<?xml"));
}

TEST(XmlDump, ReadsNumbersAsAnyLocaleWritesThem) {
  const XmlTag tag = first_tag(
      "<E a=\"3,659,090\" b= \"3.659.090\" c=\"3\u00a0659\u00a0090\" d=\"0x0037D552\" "
      "e=\"3&apos;659&apos;090\" f=\"-1\" g=\"12x\" h=\"99999999999999999999\" t=\"70,3585\"/>");
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    EXPECT_EQ(tag.integer(name), 3'659'090) << name;
  }
  for (const char* name : {"f", "g", "h", "z"}) EXPECT_EQ(tag.integer(name), std::nullopt) << name;
  EXPECT_EQ(tag.millis("t"), 70'358'500ns);
  EXPECT_EQ(tag.millis("h"), std::nullopt);
}

TEST(XmlDump, MatchesWholeAttributeNamesOnly) {
  const XmlTag tag = first_tag(R"(<E Text="a Count=" PinnedCount="2" Count="3">)");
  EXPECT_EQ(tag.integer("Count"), 3);
}

TEST(XmlDump, ReadsSingleQuotes) {
  std::string events = gc_start() + gc_end();
  std::ranges::replace(events, '"', '\'');
  const Recorded got = read_dump(events);
  EXPECT_TRUE(got.diagnostics.empty());
  EXPECT_EQ(got.runs.at(0).pauses.at(0).duration, 1'500'100ns);

  const XmlTag mixed = first_tag(R"(<E a='say "hi"' b="it's"/>)");
  EXPECT_EQ(mixed.text("a"), R"(say "hi")");
  EXPECT_EQ(mixed.text("b"), "it's");
}

TEST(XmlDump, ReadsAGreaterThanSignInsideAValue) {
  const Recorded got = read_dump(gc_starting_with(fmt::format(R"(PName="a>b"{})", kSuspension)));
  EXPECT_TRUE(got.diagnostics.empty());
  EXPECT_EQ(got.runs.at(0).pauses.at(0).duration, 1'500'100ns);
  EXPECT_EQ(first_tag(R"(<E a="x/>y"/>)").text("a"), "x/>y");
}

TEST(XmlDump, ReadsCharacterReferences) {
  EXPECT_EQ(first_tag(R"(<E a="caf&#233; &#x1F600; &amp;lt;"/>)").text("a"),
            "caf\u00e9 \U0001f600 &lt;");
  EXPECT_EQ(first_tag(R"(<E a="1&#160;024"/>)").integer("a"), 1024);
}

TEST(XmlDump, TakesTheFirstOfTwoAttributesOfOneName) {
  const XmlTag tag = first_tag(R"(<E PID="1" PID="2" a="&lt;"/>)");
  EXPECT_FALSE(tag.damaged);
  EXPECT_EQ(tag.integer("PID"), 1);
  EXPECT_EQ(tag.text("a"), "<");
}

TEST(XmlDump, UsesWhatIsReadableInADamagedEventAndWarns) {
  for (const char* fault : {R"(a="R&D")", "a=\"caf\xe9\"", "a=\"\1\"", R"(a="never closed)", "a"}) {
    const Recorded got = read_dump(gc_starting_with(fmt::format("{} {}", kSuspension, fault)));
    ASSERT_EQ(got.diagnostics.size(), 1U) << fault;
    EXPECT_THAT(got.diagnostics[0].message, HasSubstr("not well-formed"));
    EXPECT_EQ(got.diagnostics[0].where.line, 2);
    EXPECT_EQ(got.runs.at(0).pauses.at(0).duration, 1'500'100ns) << fault;
  }
}

TEST(XmlDump, ReadsOnPastAStrayApostropheOrALostEqualsSign) {
  const XmlTag tag = first_tag(R"(<E a'b="1" c="2" f "4"/>)");
  EXPECT_TRUE(tag.damaged);
  EXPECT_EQ(tag.integer("c"), 2);
  EXPECT_EQ(tag.integer("f"), 4);
}

TEST(XmlDump, SaysNothingOfOddTextInAnEventOfNoUse) {
  const Recorded got = read_dump(event("0.5", "Log", R"(Text="&#1;")") + gc_start() + gc_end());
  EXPECT_TRUE(got.diagnostics.empty());
  EXPECT_EQ(got.runs.at(0).pauses.size(), 1U);
}

TEST(XmlDump, NeverExpandsADeclaredEntity) {
  const std::string dump =
      R"(<!DOCTYPE Events [<!ENTITY a "ha"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "c.txt">]>)"
      R"(<Events><Event MSec="1" PID="20" PName="&b;&c;" EventName="GC/FinalizersStart"/></Events>)";
  const Recorded got = test::record(read_xml, dump);
  EXPECT_TRUE(got.has(Problem::kDamaged));
  EXPECT_EQ(got.runs.at(0).run.process, "&b;&c;");
}

TEST(XmlDump, BoundsTheAttributesOfATag) {
  std::string xml = "<E";
  for (int i = 0; i < 20'000; ++i) xml += fmt::format(" a{}=''", i);
  const XmlTag tag = first_tag(xml + "/>");
  EXPECT_TRUE(tag.damaged);
  EXPECT_EQ(tag.attributes.size(), XmlAttributeParser::kMaxAttributes);
}

TEST(XmlDump, ReadsTagsThatAreNotWellFormed) {
  std::string generations;
  for (int i = 0; i < 4; ++i) {
    generations += R"( <GenData SizeBefore="1,000" FreeListSpaceBefore="1" FreeObjSpaceBefore="2" )"
                   "FreeListSpaceAfter=\"3\" FreeObjSpaceAfter=\"4\"/>\r\n";
  }
  const Recorded got = read_dump(
      gc_start() + event("2.0", "GC/GlobalHeapHistory", R"(NumHeaps="1" GlobalMechanisms="")") +
      event("2.1", "GC/PerHeapHistory") + generations + "</Event>\r\n" +
      R"(<Event MSec="2.2" PID="20" TID="1" EventName="GC/CommittedUsage" )"
      R"(TotalCommittedInUse="8000" TotalCommittedInGlobalDecommit="0" TotalCommittedInFree="100" )"
      R"(TotalCommittedInGlobalFree="20" TotalBookkeepingCommitted="7"</Event>)" +
      gc_end());
  EXPECT_TRUE(got.diagnostics.empty());
  const test::RecordedRun& only = got.runs.at(0);
  EXPECT_EQ(only.run.process, "R&D");
  EXPECT_EQ(only.pauses.at(0).duration, 1'500'100ns);
  EXPECT_EQ(only.pauses[0].where.line, 2);
  EXPECT_EQ(only.pauses[0].start.wall, std::nullopt);
  EXPECT_EQ(only.cycles.at(0).gc_id, 1024);
  EXPECT_EQ(only.cycles[0].heap.before, 4000);
  EXPECT_EQ(only.cycles[0].heap.committed, 8120);
  EXPECT_EQ(only.cycles[0].figures[kGen0FreeAfter], 7);
}

TEST(XmlDump, ReadsKernelEvents) {
  const Recorded got = read_dump(
      event("0.1", "PerfInfo/CollectionStart", R"(SampleSource="0" NewInterval="5,000")", -1) +
      event("0.2", "Runtime/Start",
            R"(Sku="DesktopClr" BclMajorVersion="4" BclMinorVersion="0" BclBuildNumber="0" )"
            R"(VMMajorVersion="4" VMMinorVersion="0" VMBuildNumber="30,319" )"
            R"(StartupFlags="CONCURRENT_GC, SERVER_GC")") +
      gc_start() + event("1.5", "PerfInfo/Sample") + event("1.6", "PerfInfo/Sample", "", 21) +
      gc_end() +
      event("3.0", "Process/PerfCtr", R"(PeakVirtualSize="0x2000" PeakWorkingSetSize="0x100")"));
  ASSERT_EQ(got.runs.size(), 1U);
  EXPECT_EQ(got.runs[0].cycles.at(0).sampled_cpu, 500us);
  EXPECT_EQ(got.runs[0].run.peak_virtual, 0x2000);
  EXPECT_EQ(got.runs[0].run.peak_working_set, 0x100);
  EXPECT_EQ(got.runs[0].run.collector, kServerGc);
  EXPECT_EQ(got.runs[0].run.runtime_version, "4.0.30319");
}

TEST(XmlDump, AProgramsOwnEventIsNotTheRuntimes) {
  const Recorded got =
      read_dump(event("0.5", "GC/Start", R"(ProviderName="Mine")") + gc_start() + gc_end());
  EXPECT_TRUE(got.diagnostics.empty());
  EXPECT_EQ(got.runs.at(0).cycles.size(), 1U);
}

TEST(XmlDump, NamesTheLineOfADamagedEvent) {
  const Recorded got = read_dump(gc_start() + gc_end() + event("3.0", "GC/Start", R"(Count="x")"));
  EXPECT_EQ(got.diagnostics.at(0).problem, Problem::kDamaged);
  EXPECT_EQ(got.diagnostics[0].where.line, 6);
  EXPECT_EQ(got.runs.at(0).cycles.size(), 1U);
}

TEST(XmlDump, LeavesOutEventsThatGoBackInTime) {
  const Recorded got = read_dump(gc_start() + gc_end() + gc_start());
  EXPECT_TRUE(got.has(Problem::kClock));
  EXPECT_EQ(got.runs.at(0).cycles.size(), 1U);
}

TEST(XmlDump, ACutDumpGivesItsWholeEvents) {
  const std::string dump = "<Events>\n" + gc_start() + gc_end();
  const Recorded got = test::record(read_xml, dump.substr(0, dump.size() - 4));
  EXPECT_TRUE(got.has(Problem::kCutOff));
  EXPECT_TRUE(got.runs.at(0).pauses.empty());
  EXPECT_TRUE(got.runs[0].cycles.at(0).complete);
}

TEST(XmlDump, RefusesTheEventViewersXmlAndAnEndlessTag) {
  EXPECT_THAT(read_dump(R"(<Event EventName="GC/Start" TimeMsec="1.000"/>)").error,
              HasSubstr("event viewer"));
  const std::string endless = "<Events><Event " + std::string(XmlScanner::kMaxTagLength, 'x');
  EXPECT_THAT(test::record(read_xml, endless).error, HasSubstr("limit of 16 MiB"));
}

}  // namespace
}  // namespace gcconv::dotnet
