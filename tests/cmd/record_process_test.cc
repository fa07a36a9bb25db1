// `record --pid`
#include "tests/support/live_programs.h"

namespace gcconv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class RecordProcess : public LivePrograms {
 protected:
  // What `metrics` gives of a recording in which the program counted `cycles` more.
  std::string record_some_work(const std::string& cycles, const std::string& columns) const {
    return R"sh(
      before=$collections
      attach "${pid:-$program}" ${options:-}
      allocate 500
      detach
      same "$(metrics )sh" +
           cycles + R"sh()" $((collections - before))
      metrics )sh" +
           columns + '\n';
  }
};

TEST_F(RecordProcess, CountsWhatAJvmCountsAndAddsWhatALateLogLacks) {
  EXPECT_EQ(run(R"sh(build_java
    start java -Xmx64m -XX:+UseG1GC -XX:MaxGCPauseMillis=77 -Xlog:gc:file=own.log -Dtoken=hunter2 Counted hunter2)sh" +
                record_some_work("cycles", "format,collector,heap_max_bytes") + R"sh(
    same "$(metrics lifetime_cycles_young)" "$collections"
    test -n "$(metrics runtime_version)"
    test -n "$(metrics promoted_bytes)"
    gcconv convert --to csv --table settings --columns name,value,origin rec | grep MaxGCPauseMillis
    grep -rl hunter2 rec || true
    cat notes
    jcmd $program VM.log list | grep -o 'file=[^ ]*'
    allocate 100
    same "$(grep -c Pause own.log)" "$collections")sh"),
            "hotspot-unified,G1,67108864\nMaxGCPauseMillis,77,user\nfile=own.log\n");
}

TEST_F(RecordProcess, CountsWhatJdk8CountsInAFlightRecordingWithNoSecrets) {
  if (!has_jdk8()) GTEST_SKIP() << "JDK8_HOME is not set";
  EXPECT_EQ(run(R"sh(build_java
    TOKEN=hunter2 start "$JDK8_HOME/bin/java" -Xmx64m -Dtoken=hunter2 Counted hunter2
    attach $program
    # The flight recorder allocates too, as it starts and stops.
    allocate 0; before=$collections
    allocate 500
    detach
    same "$(gcconv convert --to csv --no-header --columns gc_id rec | awk -v from=$before -v to=$collections '$1 >= from && $1 < to' | wc -l)" $((collections - before))
    metrics format,collector,heap_max_bytes
    grep -rl hunter2 rec || true
    "$JDK8_HOME/bin/jcmd" $program JFR.check | grep -c running || true)sh"),
            "jfr,Parallel,67108864\n0\n");
}

TEST_F(RecordProcess, AddsAJvmsAllocationsToTheRunOfItsLog) {
  EXPECT_EQ(run(R"sh(build_java
    TOKEN=hunter2 start "${java[@]}" hunter2
    attach $program --allocations
    allocate 3000
    detach
    metrics format
    grep -rl hunter2 rec || true
    gcconv allocations -q rec --format csv --no-header --limit 1 | grep -o Counted.main
    gcconv convert --to jsonl --table all rec | jq -r .record | sort -u | grep 'allocation\|safepoint')sh"),
            "hotspot-unified\nCounted.main\nallocation\nsafepoint\n");
}

TEST_F(RecordProcess, LeavesAFlightRecordingOfTheUsersAlone) {
  EXPECT_THAT(run(R"sh(build_java
    start "${java[@]}"
    jcmd $program JFR.start name=own >/dev/null
    gcconv record --pid $program --duration 1s --allocations -o rec 2>&1 >/dev/null
    ls rec | grep jfr || true
    jcmd $program JFR.check | grep -o 'name=[a-z]*')sh"),
              testing::EndsWith("which is left alone; `jcmd PID JFR.dump` writes that out, and "
                                "gcconv reads it\nname=own\n"));
}

TEST_F(RecordProcess, CountsWhatDotnetCounts) {
  if (!has("dotnet")) GTEST_SKIP() << "dotnet is not on the path";
  EXPECT_EQ(run("build_dotnet; start dotnet Counted.dll hunter2" +
                record_some_work("cycles", "format,entry_assembly") + R"sh(
    cat rec/* | tr -d '\0' | grep -ac hunter2 || true)sh"),
            "nettrace,Counted\n0\n");
}

TEST_F(RecordProcess, SaysWhyDotnetWithoutDiagnosticsGivesNoTrace) {
  if (!has("dotnet")) GTEST_SKIP() << "dotnet is not on the path";
  EXPECT_THAT(run(R"sh(build_dotnet
    DOTNET_EnableDiagnostics=0 start dotnet Counted.dll
    gcconv record --pid $program --duration 1s -o rec 2>&1)sh"),
              HasSubstr("start it without DOTNET_EnableDiagnostics=0"));
}

TEST_F(RecordProcess, AttachesAcrossNamespacesToAnotherUsersJvm) {
  if (!can_make_namespaces()) GTEST_SKIP() << "it cannot make namespaces";
  EXPECT_EQ(run(R"sh(build_java
    start unshare --pid --fork --kill-child --mount-proc sh -c "exec 5<Counted.class; mount -t tmpfs none /tmp; cd /tmp
      cat <&5 >Counted.class; exec setpriv --reuid 65534 --regid 65534 --clear-groups ${java[*]}"
    pid=$(pgrep -P $program)
    grep NSpid /proc/$pid/status | cut -f3)sh" +
                record_some_work("cycles", "format") + R"sh(
    ls -A /proc/$pid/root/tmp)sh"),
            "1\nhotspot-unified\n.java_pid1\nCounted.class\nhsperfdata_nobody\n");
}

TEST_F(RecordProcess, AttachesAcrossNamespacesToDotnet) {
  if (!can_make_namespaces() || !has("dotnet")) GTEST_SKIP() << "it lacks dotnet or namespaces";
  EXPECT_EQ(run(R"sh(build_dotnet
    start unshare --pid --fork --kill-child --mount-proc sh -c "mount -t tmpfs none /var/tmp; TMPDIR=/var/tmp exec dotnet Counted.dll"
    pid=$(pgrep -P $program))sh" +
                record_some_work("cycles", "format") + R"sh(same "$(metrics pid)" $pid)sh"),
            "nettrace\n");
}

TEST_F(RecordProcess, FollowsNoLinkInThePlaceOfTheJvmsLogOrSocket) {
  if (!can_make_namespaces()) GTEST_SKIP() << "it cannot make namespaces";
  EXPECT_EQ(run(R"sh(build_java
    echo hunter2 >secret
    start unshare --pid --fork --kill-child --mount-proc sh -c "exec 5<Counted.class; mount -t tmpfs none /tmp; cd /tmp
      cat <&5 >Counted.class; exec ${java[*]}"
    pid=$(pgrep -P $program)
    ln -s "$PWD/made" /proc/$pid/root/tmp/.attach_pid1
    ln -s "$PWD/secret" /proc/$pid/root/tmp/.java_pid1
    attach $pid
    ln -sf "$PWD/secret" /proc/$pid/root/tmp/gcconv-*/*/gc.log
    allocate 100
    detach
    grep -rl hunter2 rec || true
    test ! -e made
    cat secret)sh"),
            "hunter2\n");
}

TEST_F(RecordProcess, AttachesUnderXrsWithNoSignal) {
  EXPECT_EQ(run("build_java; start java -Xrs ${java[@]:1}" + record_some_work("cycles", "format")),
            "hotspot-unified\n");
}

TEST_F(RecordProcess, SendsNoSignalUnderXrsIfTheSocketIsGone) {
  EXPECT_THAT(run("build_java; start java -Xrs ${java[@]:1}; rm /tmp/.java_pid$program" +
                  record_some_work("cycles", "format") + "cat notes"),
              AllOf(testing::StartsWith("hsperfdata\n"), HasSubstr("as under -Xrs")));
}

// A signal would put a dump of its threads where the program's next answer is expected.
TEST_F(RecordProcess, FallsBackOnTheCountersIfAttachIsDisabled) {
  EXPECT_THAT(run("build_java; start java -XX:+DisableAttachMechanism ${java[@]:1}" +
                  record_some_work("cycles", "format,pause_max_ms") + "cat notes"),
              AllOf(testing::StartsWith("hsperfdata,\n"),
                    HasSubstr("-XX:+DisableAttachMechanism; start it without")));
}

TEST_F(RecordProcess, SaysSoIfTheTemporaryFolderIsReadOnly) {
  if (!can_make_namespaces()) GTEST_SKIP() << "it cannot make namespaces";
  EXPECT_THAT(run(R"sh(build_java
    start unshare --mount sh -c "exec 5<Counted.class; mount -t tmpfs none /tmp; cd /tmp
      cat <&5 >Counted.class; mount -o remount,ro /tmp; exec ${java[*]}"
    gcconv record --pid $program --duration 1s -o rec 2>&1 >/dev/null
    allocate 1
    metrics format)sh"),
              testing::EndsWith(
                  "(Read-only file system); mount a writable one, such as an emptyDir\nprocess\n"));
}

TEST_F(RecordProcess, DoesNotWaitForAJvmThatIsStopped) {
  EXPECT_THAT(run(R"sh(build_java
    start java -Xrs "${java[@]:1}"
    kill -STOP $program; trap 'kill -CONT $program' EXIT
    await "grep 'State:.T' /proc/$program/status"
    gcconv record --pid $program --duration 1s -o rec 2>&1)sh"),
              HasSubstr("it is stopped; let it go on first"));
}

TEST_F(RecordProcess, SaysSoIfItHasNoPermission) {
  if (!can_make_namespaces()) GTEST_SKIP() << "it is not root";
  EXPECT_THAT(run(R"sh(build_java
    start "${java[@]}"
    cp "$(command -v gcconv)" .; chmod 777 .. .
    setpriv --reuid 65534 --regid 65534 --clear-groups ./gcconv record --pid $program --duration 1s -o rec 2>&1)sh"),
              AllOf(HasSubstr("run gcconv as its user, or as root"), HasSubstr("Process memory")));
}

TEST_F(RecordProcess, OnlySamplesAProcessThatIsNoJvmAndPassesNoGateOnIt) {
  EXPECT_THAT(run(R"sh(
    start cat
    gcconv record --pid $program --duration 1s -o rec 2>&1 >/dev/null
    allocate 1
    same "$(metrics resident_max_bytes)" $(($(awk '/VmRSS/ { print $2 }' /proc/$program/status) * 1024))
    metrics format,cycles,pauses,cpu_used_pct
    gcconv check rec --fail-if 'pause_max_ms>100' >/dev/null 2>&1 || echo $?)sh"),
              AllOf(HasSubstr("it is no HotSpot JVM or .NET program"),
                    testing::EndsWith("process,,,0.0\n2\n")));
}

TEST_F(RecordProcess, KnowsThatAQuietJvmDidNotPause) {
  EXPECT_EQ(run(R"sh(build_java
    start "${java[@]}"
    gcconv record --pid $program --duration 1s -o rec >/dev/null
    metrics cycles,pauses,throughput_pct)sh"),
            "0,0,100.0\n");
}

TEST_F(RecordProcess, DoesNotTakeALogThatWasTurnedOffForAQuietJvm) {
  EXPECT_THAT(
      run(R"sh(build_java
    start "${java[@]}"
    attach $program
    jcmd $program VM.log disable >/dev/null
    sleep 1.5 # for the next sample, which still has the lines of that command
    allocate 500
    wait $recorder
    gcconv check rec --fail-if 'pauses>0' >/dev/null 2>&1 || echo $?
    cat notes)sh"),
      AllOf(testing::StartsWith("2\n"), HasSubstr("its log stopped while it went on collecting")));
}

// Its parent does not wait for it, so any kernel tells how it ended.
TEST_F(RecordProcess, EndsWithAProcessThatIsKilledAndNamesThat) {
  EXPECT_EQ(run(R"sh(build_java
    start sh -c "exec 5<&0; ${java[*]} <&5 & echo \$! >pid; exec sleep 100"
    trap 'kill $program' EXIT
    before=$collections
    attach "$(cat pid)"
    allocate 500
    kill -KILL "$(cat pid)"
    wait $recorder
    same "$(metrics cycles)" $((collections - before))
    findings severity,rule | head -1)sh"),
            "critical\tkilled\n");
}

TEST_F(RecordProcess, TurnsTheLogOffOnAFullDisk) {
  EXPECT_THAT(
      run(R"sh(build_java
    start "${java[@]}"
    (ulimit -f 100; exec gcconv record --pid $program -o rec 2>&1 >/dev/null 3>&-) &
    await 'test -s rec/*.process.jsonl'
    allocate 20000
    wait $! || echo $?
    jcmd $program VM.log list | grep -c file= || true)sh"),
      AllOf(HasSubstr("File too large; the recording ended there"), testing::EndsWith("\n2\n0\n")));
}

TEST_F(RecordProcess, ShowsLiveRowsThatAddUp) {
  run("build_java; options='--every 1s'; start ${java[@]}" + record_some_work("cycles", "format") +
      R"sh(
    same "$(awk '/^20.*:/ { sum += $3 } END { print sum }' summary)" $((collections - before)))sh");
}

TEST_F(RecordProcess, ListsAJvmWithoutItsArguments) {
  EXPECT_THAT(run(R"sh(build_java
    start "${java[@]}" hunter2
    gcconv record -q | awk -v pid=$program '$1 == pid { print $2, $3 } /hunter2|Counted/')sh"),
              "hotspot java\n");
  expect_error("gcconv record --pid 99999999", "no process has the pid 99999999");
}

TEST_F(RecordProcess, ReadsAnHsperfdataFileAsTheJvmsWholeLife) {
  EXPECT_EQ(run(R"sh(build_java
    start "${java[@]}" hunter2
    mkdir rec; cp /tmp/hsperfdata_*/$program rec
    same "$(metrics cycles)" "$collections"
    metrics format,collector,heap_max_bytes
    gcconv convert --to jsonl --table all rec | grep -c hunter2 || true
    head -c 3000 rec/* | gcconv summary 2>&1 | grep -o 'damaged or cut off' || true)sh"),
            "hsperfdata,Serial,67108864\n0\ndamaged or cut off\n");
}

}  // namespace
}  // namespace gcconv::test
