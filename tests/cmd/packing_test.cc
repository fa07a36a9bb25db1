// Packed files and binary traces are read whole, or the exit status says that they were not.
#include <fmt/format.h>

#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace testing;

class Packing : public Shell {
 protected:
  Packing() {
    out("cp data/jfr/jdk21-g1-churn.log gc.log");
    pauses_ = out("grep -c 'Pause.*[0-9]ms$' gc.log");
  }

  static std::string count_pauses(const std::string& inputs) {
    return "gcconv summary --strict --format csv --no-header --columns pauses " + inputs;
  }
  int status_of_check(const std::string& condition, const std::string& inputs) const {
    return sh("gcconv check --fail-if '" + condition + "' " + inputs).status;
  }
  void overwrite(const std::string& file, std::size_t at, std::string_view with) const {
    write(file, out("cat " + file).replace(at, with.size(), with));
  }

  // `file` is by itself, alone in a folder, and beside a sound log in a folder and in archives.
  void expect_cannot_unpack(const std::string& file) const {
    out("rm -rf alone both both.*; mkdir alone both; cp " + file + " alone; cp gc.log " + file +
        " both; tar cf both.tar both; zip -qr both.zip both");
    for (const std::string& input : {file, "< " + file, std::string("alone")}) {
      const Finished got = sh("gcconv summary " + input);
      EXPECT_EQ(got.status, 2) << file << ": " << input;
      EXPECT_THAT(got.err, Not(AnyOf(HasSubstr("empty"), HasSubstr("GC data")))) << file;
    }
    for (const char* input : {"both", "both.tar", "both.zip", "< <(cat both.tar)"}) {
      SCOPED_TRACE(file + " in " + input);
      const Finished got = sh(std::string("gcconv summary ") + input);
      EXPECT_EQ(got.status, 2);
      EXPECT_THAT(got.err, AllOf(HasSubstr(file), Not(HasSubstr("GC data"))));
      EXPECT_EQ(status_of_check("pause_max_ms>1d", input), 2);
      EXPECT_EQ(status_of_check("pauses>0", input), 1);
    }
  }

  std::string pauses_;  // in gc.log, with a line end
};

TEST_F(Packing, ZstdWithALongWindow) {
  // From a pipe zstd does not know the size, and so cannot make the window smaller.
  for (const char* bits : {"28", "31"}) {
    EXPECT_EQ(out(fmt::format("cat gc.log | zstd -1 --long={} | ", bits) + count_pauses("")),
              pauses_);
  }
}

TEST_F(Packing, AFileThatIsCutBeforeItsFirstPauseCannotBeUnpacked) {
  for (const char* pack : {"gzip", "zstd", "xz", "bzip2", "lz4", "zip -q - -"}) {
    out(std::string(pack) + " < gc.log > whole; head -c 40 whole > cut.bin");
    SCOPED_TRACE(pack);
    expect_cannot_unpack("cut.bin");
  }
}

TEST_F(Packing, DamagedOrEncryptedFilesCannotBeUnpacked) {
  out("gzip -k gc.log; zstd -q gc.log; gzip < data/jfr/jdk21-g1-churn.jfr > jfr.gz;"
      "mv gc.log.gz bad.gz; mv gc.log.zst bad.zst; zip -q -P secret locked.zip gc.log;"
      "zip -q method.zip gc.log");
  for (const char* file : {"bad.gz", "bad.zst", "jfr.gz"}) {
    overwrite(file, 200, std::string(32, '\xff'));
    expect_cannot_unpack(file);
  }
  expect_cannot_unpack("locked.zip");
  overwrite("method.zip", 8, "\x09");  // Deflate64, which Windows uses for large files
  expect_cannot_unpack("method.zip");
}

TEST_F(Packing, AKindOfArchiveThatIsNotReadIsNotPassedOver) {
  write("logs.7z", "7z\xbc\xaf\x27\x1c" + std::string(100, '\0'));
  expect_cannot_unpack("logs.7z");
}

TEST_F(Packing, DamageInOneMemberOfAZipSparesTheOthers) {
  out("cp gc.log a.log; cp gc.log b.log; zip -q logs.zip a.log b.log gc.log");
  const std::string whole = out("cat logs.zip");
  const std::size_t second = whole.find("PK\3\4", 1);
  for (const std::size_t at : {second, second + 100}) {  // its signature, and its data
    write("logs.zip", whole);
    overwrite("logs.zip", at, "XXXXXXXX");
    const Finished got = sh("gcconv summary logs.zip");
    EXPECT_EQ(got.status, 2) << at;
    EXPECT_THAT(got.out, AllOf(HasSubstr("a.log"), HasSubstr("gc.log"))) << at;
  }
}

TEST_F(Packing, TheChecksumAfterATarIsVerified) {
  out("tar -b 2048 -czf whole.tgz gc.log; { head -c -8 whole.tgz; printf 12345678; } > sum.tgz");
  expect_error("gcconv summary sum.tgz", "checksum is wrong");
}

TEST_F(Packing, ACutAfterSomeDataStopsOnlyTheGates) {
  out("gzip -k gc.log; head -c -2000 gc.log.gz > cut.gz");
  EXPECT_EQ(sh("gcconv summary cut.gz").status, 0);
  EXPECT_EQ(status_of_check("pause_max_ms>1d", "cut.gz"), 2);
  EXPECT_EQ(status_of_check("pauses>0", "cut.gz"), 1);
}

TEST_F(Packing, AStreamedZipMayHoldAZip) {
  for (const char* inner : {"-0", "-6"}) {
    for (const char* outer : {"-0", "-n .none"}) {
      out(
          fmt::format("zip -q {} - gc.log | cat > inner.zip;"
                      "zip -q {} - inner.zip gc.log | cat > outer.zip",
                      inner, outer));
      EXPECT_EQ(out(count_pauses("outer.zip")), pauses_ + pauses_) << inner << outer;
      EXPECT_EQ(out("cat outer.zip | " + count_pauses("")), pauses_ + pauses_) << inner << outer;
      EXPECT_EQ(out(count_pauses("--exclude inner.zip outer.zip")), pauses_) << inner << outer;
    }
  }
}

TEST_F(Packing, ManyRotatedMembersInAnyOrder) {
  constexpr int kFiles = 300;
  out("mkdir logs");
  for (int i = 0; i < kFiles; ++i) {
    write(fmt::format("logs/gc.log.{}", kFiles - i),
          fmt::format("[{0}.500s][info][gc] GC({0}) Pause Young (Normal) (G1 Evacuation Pause) "
                      "33M->9M(40M) 2.000ms\n",
                      i));
  }
  for (const char* order : {"sort -V", "sort -rV", "shuf --random-source=gc.log"}) {
    out(fmt::format("ls logs/* | {} > list; tar czf logs.tgz -T list", order));
    EXPECT_EQ(out(count_pauses("logs.tgz")), "300\n") << order;
  }
}

using BinaryTraces = Packing;

// The figures are those of `jfr print --events jdk.GCPhasePause`.
TEST_F(BinaryTraces, JfrPausesThatOverlapAllCount) {
  const std::string file = "data/binary/skewed-clock-serial-jdk17.jfr";
  const Finished got =
      sh("gcconv summary --format csv --no-header --columns pauses,pause_total_ms " + file);
  EXPECT_THAT(got.out, StartsWith("23,558.042"));
  EXPECT_THAT(got.err, HasSubstr("pauses overlap"));
  EXPECT_EQ(status_of_check("pause_max_ms>1d", file), 0);
}

// The file was built with pauses of 10, 500 and 10 ms.
TEST_F(BinaryTraces, CollectLinuxRenumbersItsThreads) {
  EXPECT_THAT(out("gcconv summary --strict --process orders --format csv --no-header --columns "
                  "pid,process,pauses,pause_total_ms data/binary/collect-linux-split.nettrace"),
              StartsWith("4242,orders,3,520"));
}

TEST_F(BinaryTraces, ADamagedChunkStopsAGateButAnEarlyEndDoesNot) {
  out("cp data/jfr/jdk21-g1-churn.jfr a.jfr; head -c 5000 a.jfr > start;"
      "cat a.jfr start > ends-early.jfr; cat start a.jfr > cut-inside.jfr;"
      "{ cat a.jfr; printf X; tail -c +2 a.jfr; } > bad-magic.jfr");
  EXPECT_EQ(status_of_check("pause_max_ms>1d", "ends-early.jfr"), 0);
  EXPECT_EQ(status_of_check("pause_max_ms>1d", "cut-inside.jfr"), 2);
  EXPECT_EQ(status_of_check("pause_max_ms>1d", "bad-magic.jfr"), 2);
}

TEST_F(BinaryTraces, ADamagedSavedPauseStopsAGate) {
  out(R"(gcconv convert --to jsonl --table all gc.log > saved; head -c -20 saved > ends-early;
         sed '0,/"record":"pause"/{/"record":"pause"/s/.\{20\}$//}' saved > damaged)");
  EXPECT_EQ(status_of_check("pause_max_ms>1d", "ends-early"), 0);
  EXPECT_EQ(status_of_check("pause_max_ms>1d", "damaged"), 2);
}

}  // namespace
}  // namespace gcconv::test
