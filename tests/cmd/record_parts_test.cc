// The parts of `record` that need no running program.
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "cmd/record/cgroup.h"
#include "cmd/record/go.h"
#include "tests/support/shell.h"

namespace gcconv::test {
namespace {

using namespace std::chrono_literals;
using recorder::Cgroup;

class Cgroups : public Shell {
 protected:
  // A line of /proc/self/mountinfo, for a folder of the test's.
  std::string mount(const std::string& root, const std::string& folder,
                    const std::string& type) const {
    const std::string here = out("printf %s \"$PWD\"");
    return "35 30 0:30 " + root + ' ' + here + '/' + folder + " rw,nosuid shared:9 - " + type +
           '\n';
  }
};

TEST_F(Cgroups, OfVersion2TakeTheTightestLimitAboveTheProcess) {
  out("mkdir -p v2/pod/app");
  write("v2/pod/memory.max", "268435456\n");
  write("v2/pod/memory.current", "1000\n");
  write("v2/pod/cpu.max", "max 100000\n");
  write("v2/pod/app/memory.max", "max\n");
  write("v2/pod/app/memory.current", "900\n");
  write("v2/pod/app/memory.events", "low 0\nhigh 0\nmax 7\noom 3\noom_kill 2\noom_group_kill 0\n");
  write("v2/pod/app/cpu.max", "50000 100000\n");
  write("v2/pod/app/cpu.stat",
        "usage_usec 9\nnr_periods 40\nnr_throttled 30\nthrottled_usec 1500\n");
  const Cgroup cgroup("0::/pod/app\n", mount("/", "v2", "cgroup2 cgroup2 rw"));
  EXPECT_EQ(cgroup.memory_limit, 256 * kMiB);
  EXPECT_EQ(cgroup.cpu_limit, 0.5);
  const recorder::CgroupCounters counters = cgroup.read();
  EXPECT_EQ(counters.memory_used, 1000);
  EXPECT_EQ(counters.oom_kills, 2);
  EXPECT_EQ(counters.periods, 40);
  EXPECT_EQ(counters.throttled_periods, 30);
  EXPECT_EQ(counters.throttled, 1500us);
}

TEST_F(Cgroups, OfVersion1AreFoundWhereOnlyTheContainersOwnAreMounted) {
  out("mkdir memory cpu v2");
  write("memory/memory.limit_in_bytes", "536870912\n");
  write("memory/memory.usage_in_bytes", "1000\n");
  write("memory/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n");
  write("cpu/cpu.cfs_quota_us", "200000\n");
  write("cpu/cpu.cfs_period_us", "100000\n");
  write("cpu/cpu.stat", "nr_periods 4\nnr_throttled 1\nthrottled_time 7000\n");
  const Cgroup cgroup("5:cpuset:/other\n4:memory:/docker/8f3a\n3:cpu,cpuacct:/docker/8f3a\n0::/\n",
                      mount("/", "v2", "cgroup2 cgroup2 rw") +
                          mount("/docker/8f3a", "memory", "cgroup cgroup rw,memory") +
                          mount("/docker/8f3a", "cpu", "cgroup cgroup rw,cpu,cpuacct"));
  EXPECT_EQ(cgroup.memory_limit, 512 * kMiB);
  EXPECT_EQ(cgroup.cpu_limit, 2);
  EXPECT_EQ(cgroup.read().oom_kills, 1);
  EXPECT_EQ(cgroup.read().throttled, 7us);
}

TEST_F(Cgroups, HaveNoLimitWhereNoneIsSet) {
  out("mkdir v1");
  write("v1/memory.limit_in_bytes", "9223372036854771712\n");
  write("v1/cpu.cfs_quota_us", "-1\n");
  write("v1/cpu.cfs_period_us", "100000\n");
  write("v1/cpu.stat", "nr_periods 0\nnr_throttled 0\nthrottled_time 0\n");
  const Cgroup cgroup("1:cpu,memory:/\n", mount("/", "v1", "cgroup cgroup rw,cpu,memory"));
  EXPECT_FALSE(cgroup.memory_limit);
  EXPECT_FALSE(cgroup.cpu_limit);
  EXPECT_EQ(cgroup.read().throttled_periods, 0);
}

TEST_F(Cgroups, AreUnknownOutsideTheRecordersOwnNamespace) {
  out("mkdir v2");
  write("v2/memory.max", "1048576\n");
  write("v2/memory.events", "oom_kill 5\n");
  const Cgroup cgroup("0::/../other\n", mount("/", "v2", "cgroup2 cgroup2 rw"));
  EXPECT_FALSE(cgroup.memory_limit);
  EXPECT_FALSE(cgroup.read().oom_kills);
  EXPECT_FALSE(cgroup.read().throttled_periods);
}

// As Go 1.26 writes them.
const std::vector<std::string> kWritesOfGoLine{"gc ",   "12",
                                               " @",    "0.512",
                                               "s ",    "2",
                                               "%",     ": ",
                                               "0.18",  "+",
                                               "104",   "+",
                                               "0.040", " ms clock, ",
                                               "0.37",  "+",
                                               "0",     "/",
                                               "46",    "/",
                                               "148",   "+",
                                               "0.080", " ms cpu, ",
                                               "9",     "->",
                                               "11",    "->",
                                               "5",     " MB, ",
                                               "10",    " MB goal, ",
                                               "0",     " MB stacks, ",
                                               "0",     " MB globals, ",
                                               "2",     " P",
                                               "\n"};

struct Filtered {
  std::string output;
  std::vector<std::string> taken;
};

Filtered filtered(const std::vector<std::string>& writes, bool keeps_writes_apart) {
  Filtered result;
  recorder::Launch launch;
  recorder::OutputFilter filter(recorder::prepare_go(launch), keeps_writes_apart,
                                [&](std::string_view line) { result.taken.emplace_back(line); });
  for (const std::string& written : writes) filter.add(written);
  filter.release();
  result.output = filter.take_output();
  return result;
}

std::string all_of(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += part;
  return text;
}

TEST(OutputFilter, UntanglesALineFromTheProgramsWritesWhereverThoseFall) {
  const std::vector<std::string> own{"2026/03/14 03:11:58 served\n", "{\"level\":\"info\"}\n", "\n",
                                     "03:11:58 INF 200\n", "starting\n"};
  const std::string line = all_of(kWritesOfGoLine);
  std::mt19937 random(30);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::string> writes;
    std::string expected;
    for (const std::string& piece : kWritesOfGoLine) {
      writes.push_back(piece);
      // On a terminal, "gc starting" could be the program's own.
      if (writes.size() == 1) continue;
      if (random() % 8 != 0 || piece == " P") continue;
      expected += writes.emplace_back(own[random() % own.size()]);
    }
    for (const Filtered& found : {filtered(writes, true), filtered({all_of(writes)}, false)}) {
      ASSERT_EQ(found.output, expected) << all_of(writes);
      ASSERT_THAT(found.taken, testing::ElementsAre(line.substr(0, line.size() - 1)));
    }
  }
}

TEST(OutputFilter, LeavesEveryByteOfWhatOnlyLooksLikeALine) {
  const std::vector<std::string> words{"gc ", "1",          " @", "0.5s ", " P",
                                       "\n",  "GC forced ", "x",  "%: ",   "gc 7 @"};
  std::mt19937 random(31);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string> writes(random() % 30);
    std::ranges::generate(writes, [&] { return words[random() % words.size()]; });
    for (const bool keeps_writes_apart : {true, false}) {
      const Filtered found = filtered(writes, keeps_writes_apart);
      ASSERT_EQ(found.output, all_of(writes));
      ASSERT_THAT(found.taken, testing::IsEmpty());
    }
  }
}

TEST(OutputFilter, TellsOfAShortageWithoutTheRestOfItsLine) {
  const Filtered found =
      filtered({"user hunter2: java.lang.OutOfMemoryError: ", "Java heap space\n"}, true);
  EXPECT_EQ(found.output, "user hunter2: java.lang.OutOfMemoryError: Java heap space\n");
  EXPECT_THAT(found.taken, testing::ElementsAre("java.lang.OutOfMemoryError: Java heap space"));
}

}  // namespace
}  // namespace gcconv::test
