#include "parsers/dotnet/xml_reader.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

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

TEST(XmlDump, IsToldFromOtherXml) {
  EXPECT_TRUE(sniff_xml("<Events>\r\n<Event MSec=  \"1\""));
  EXPECT_TRUE(sniff_xml("\xef\xbb\xbf<?xml version=\"1.0\"?>\n<Events>\n <Event MSec=\"1\""));
  EXPECT_FALSE(sniff_xml("<Events>\r\n<Event xmlns=\"http://schemas.microsoft.com/win\">"));
  EXPECT_FALSE(sniff_xml("<?xml"));
}

TEST(XmlDump, ReadsNumbersAsAnyLocaleWritesThem) {
  const XmlTag tag(
      "E a=\"3,659,090\" b= \"3.659.090\" c=\"3\u00a0659\u00a0090\" d=\"0x0037D552\" "
      "e=\"3&apos;659&apos;090\" f=\"-1\" g=\"12x\" h=\"99999999999999999999\" t=\"70,3585\"",
      1);
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    EXPECT_EQ(tag.integer(name), 3'659'090) << name;
  }
  for (const char* name : {"f", "g", "h", "z"}) EXPECT_EQ(tag.integer(name), std::nullopt) << name;
  EXPECT_EQ(tag.millis("t"), 70'358'500ns);
  EXPECT_EQ(tag.millis("h"), std::nullopt);
}

TEST(XmlDump, MatchesWholeAttributeNamesOnly) {
  const XmlTag tag(R"(E Text="a Count=" PinnedCount="2" Count="3")", 1);
  EXPECT_EQ(tag.integer("Count"), 3);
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
  EXPECT_EQ(only.cycles[0].dotnet->gen0_free_after, 7);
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
  EXPECT_EQ(got.runs[0].cycles.at(0).dotnet->sampled_cpu, 500us);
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
