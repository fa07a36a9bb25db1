// `record -- COMMAND`
#include "tests/support/live_programs.h"

namespace gcconv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class RecordCommand : public LivePrograms {};

TEST_F(RecordCommand, CountsWhatAJvmCountsThatAScriptStarts) {
  EXPECT_EQ(run(R"sh(build_java
    echo 500 | gcconv record -q -o rec -- sh -c "java -version 2>/dev/null; ${java[*]}; true" >count 2>err
    same "$(metrics cycles)" "$(cat count)"
    cat err
    metrics format,process,collector,heap_max_bytes
    stat -c %a rec rec/*)sh"),
            "hotspot-unified,java,Serial,67108864\n700\n600\n600\n");
}

TEST_F(RecordCommand, AttachesToAJvmWhoseOwnOptionsTurnAllLogsOff) {
  run(R"sh(build_java
    start gcconv record -q -o rec -- java -Xlog:disable "${java[@]:1}"
    await 'test -s rec/java*.process.jsonl && ls rec/*.log'
    before=$collections
    allocate 500
    exec 3>&-; wait
    test "$(metrics cycles)" -ge $((collections - before)))sh");
}

TEST_F(RecordCommand, CountsWhatJdk8CountsAndKeepsNoOtherOptionOfIts) {
  if (!has_jdk8()) GTEST_SKIP() << "JDK8_HOME is not set";
  EXPECT_EQ(run(R"sh(build_java
    for way in '"$JDK8_HOME/bin/java"' 'sh -c "java \"\$@\"; true" -'; do
      rm -rf rec
      echo 500 | PATH=$JDK8_HOME/bin:$PATH eval "gcconv record -q -o rec -- $way -XX:OnError=hunter2 -Xmx64m Counted" >count 2>&1
      same "$(metrics cycles)" "$(cat count)"
      metrics format,heap_max_bytes
      grep -rc hunter2 rec | cut -d: -f2 || true
    done)sh"),
            "hotspot-jdk8,67108864\n0\n0\nhotspot-jdk8,67108864\n0\n0\n");
}

TEST_F(RecordCommand, LeavesTheOnlyLogOfJdk8ToItsUser) {
  if (!has_jdk8()) GTEST_SKIP() << "JDK8_HOME is not set";
  EXPECT_EQ(run(R"sh(build_java
    start gcconv record -q -o rec -- "$JDK8_HOME/bin/java" -Xloggc:own.log -Xmx64m Counted
    await 'test -s rec/java*.process.jsonl'
    allocate 300
    exec 3>&-; wait
    # The flight recording may start only now, and set off one more.
    test "$(grep -c 'GC (' own.log)" -ge "$collections"
    grep -c 'PSYoungGen\|stopped' own.log || true
    metrics format)sh"),
            "0\njfr\n");
}

TEST_F(RecordCommand, CountsWhatDotnetCountsAndKeepsNoArgument) {
  if (!has("dotnet")) GTEST_SKIP() << "dotnet is not on the path";
  EXPECT_EQ(run(R"sh(build_dotnet
    echo 500 | gcconv record -q -o rec --allocations -- sh -c 'dotnet Counted.dll hunter2; true' >count 2>&1
    same "$(metrics cycles)" "$(cat count)"
    metrics format,process,entry_assembly
    cat rec/* | tr -d '\0' | grep -ac hunter2 || true
    gcconv allocations rec --format csv --no-header --limit 1 | grep -o Counted.Main)sh"),
            "nettrace,dotnet,Counted\n0\nCounted.Main\n");
}

TEST_F(RecordCommand, CountsWhatNodeCountsAndLeavesItsOutput) {
  EXPECT_EQ(run(R"sh(
    echo 500 | gcconv record -q -o rec -- "${node[@]}" >count 2>&1
    same "$(metrics cycles)" "$(cat count)"
    metrics format,process,exit_status
    metrics start_time | grep -c 'Z$')sh"),
            "v8-trace-gc,node,0\n1\n");
}

TEST_F(RecordCommand, TracesNoNodeWhoseOutputAnotherProgramReads) {
  EXPECT_EQ(run(R"sh(echo 200 | gcconv record -q -o rec -- sh -c "${node[*]} | wc -l")sh"), "1\n");
}

TEST_F(RecordCommand, LeavesATraceInTheOutputIfTheUserAskedForIt) {
  EXPECT_EQ(run(R"sh(
    echo 500 | gcconv record -q -o rec -- node --trace-gc "${node[@]:1}" >output
    same "$(metrics cycles)" "$(grep -c Scavenge output)"
    grep -vc Scavenge output)sh"),
            "1\n");
}

TEST_F(RecordCommand, CountsWhatEachGoProcessCounts) {
  if (!has("go")) GTEST_SKIP() << "go is not on the path";
  EXPECT_EQ(run(R"sh(build_go
    gcconv record -q -o rec -- sh -c 'echo 100 | ./counted; echo 600 | ./counted' >count 2>&1
    same "$(metrics cycles | sort -n)" "$(cat count)"
    metrics format)sh"),
            "go-gctrace\ngo-gctrace\n");
}

TEST_F(RecordCommand, TakesGosLinesFromAmongTheProgramsOwn) {
  if (!has("go")) GTEST_SKIP() << "go is not on the path";
  EXPECT_EQ(run(R"sh(build_go
    echo 2000 | gcconv record -q -o rec -- ./counted chatty >count 2>lines
    same "$(metrics cycles)" "$(cat count)"
    awk 'NF != 4 || $3 != "line" || $4 != NR { wrong++ } END { print (NR > 0), wrong + 0 }' lines)sh"),
            "1 0\n");
}

TEST_F(RecordCommand, KeepsTheVariablesThatTheUserSet) {
  EXPECT_THAT(run(R"sh(build_java
    export GODEBUG=madvdontneed=1 NODE_OPTIONS=--no-warnings DOTNET_DiagnosticPorts=own JDK_JAVA_OPTIONS=-Xmx48m
    gcconv record -q -o first -- printenv GODEBUG NODE_OPTIONS DOTNET_DiagnosticPorts
    echo 100 | gcconv record -q -o rec -- java Counted 2>&1 >/dev/null
    metrics heap_max_bytes)sh"),
              testing::MatchesRegex("madvdontneed=1,gctrace=1\n--require .* --no-warnings\nown;.*\n"
                                    "NOTE: Picked up JDK_JAVA_OPTIONS: -Xmx48m\n50331648\n"));
}

TEST_F(RecordCommand, PassesInputOutputAndStatusThrough) {
  EXPECT_EQ(run(R"sh(
    { head -c 3000000 /dev/urandom; printf 'gc 1 @ home\n[1:0x1] 5 ms: Scavenge\nrun gc '; } >bytes
    gcconv record -o rec -- sh -c 'cat; printf oops >&2; exit 7' <bytes >copy 2>err || echo $?
    cmp bytes copy
    head -c 4 err
    gcconv record -q -o second -- ./missing 2>&1 || echo $?
    gcconv record -q -o third -- yes | head -1 || echo "${PIPESTATUS[0]}")sh"),
            "7\noopsgcconv: cannot run ./missing: No such file or directory\n127\ny\n141\n");
}

TEST_F(RecordCommand, PassesSignalsOnAndIgnoresWhatItWasToldTo) {
  EXPECT_EQ(run(R"sh(
    gcconv record -q -o rec -- bash -c 'trap "echo usr1" USR1; trap "echo bye; exit 3" TERM; : >ready; while :; do sleep 0.05; done' >said &
    await 'test -e ready'
    kill -USR1 $!
    await 'grep usr1 said'
    kill $!
    wait $! || echo $?
    cat said
    trap '' HUP
    # Signals 1 to 32. glibc takes 33 for itself once there is a thread, such as a sanitizer's.
    ignored() { "$@" grep SigIgn /proc/self/status | tail -c 9; }
    same "$(ignored gcconv record -q -o second --)" "$(ignored)")sh"),
            "3\nusr1\nbye\n");
}

TEST_F(RecordCommand, GivesATerminalToACommandThatHadOneAndShowsProgress) {
  if (!has("script")) GTEST_SKIP() << "script is not on the path";
  EXPECT_THAT(run(R"sh(
    TERM=xterm script -qec "stty cols 91; gcconv record -o rec -- sh -c 'test -t 1 && test -t 2 && stty size <&1; sleep 3'" /dev/null)sh"),
              AllOf(HasSubstr(" 91\r\n"), HasSubstr(" s recorded, "),
                    HasSubstr("Next: gcconv diagnose rec")));
}

TEST_F(RecordCommand, NamesADeathByKillAndDiesAlike) {
  EXPECT_EQ(run(R"sh(build_java
    start gcconv record -q -o rec -- "${java[@]}"
    before=$collections
    kill -KILL "$(pgrep -P $program java)"
    wait $program || echo $?
    same "$(metrics cycles)" "$before"
    findings severity,rule | head -1)sh"),
            "137\ncritical\tkilled\n");
}

TEST_F(RecordCommand, SeesAnErrorForWantOfMemoryInTheOutputAndLeavesItThere) {
  EXPECT_EQ(run(R"sh(build_java
    echo -100 | gcconv record -q -o rec -- "${java[@]}" 2>err || true
    grep -c OutOfMemoryError err
    findings rule | grep out-of-memory
    rm -r rec; ulimit -c 0
    echo -200 | gcconv record -q -o rec -- node --max-old-space-size=40 "${node[@]:2}" >err 2>&1 || true
    grep -c 'Last few GCs\|FATAL ERROR' err
    sed '/Last few GCs/,$d' err | grep -c ' ms: ' || true
    findings rule | grep out-of-memory)sh"),
            "1\nout-of-memory\n2\n0\nout-of-memory\n");
}

TEST_F(RecordCommand, KeepsNodesLastWordsWhole) {
  EXPECT_EQ(run(R"sh(ulimit -c 0
    echo -200 | gcconv record -o rec -- node --max-old-space-size=40 "${node[@]:2}" >/dev/null 2>err || true
    sed -n '/Last few GCs/,/FATAL ERROR/p' err | grep -q ' ms: Mark-'
    grep -c 'stands twice' err || true)sh"),
            "0\n");
}

TEST_F(RecordCommand, TakesNoQuotedErrorForAJvmsOwn) {
  EXPECT_EQ(run(R"sh(build_java
    echo 'java.lang.OutOfMemoryError: Java heap space' >quoted
    start gcconv record -q -o rec -- sh -c "exec 5<&0; ${java[*]} <&5 & until [ -e go ]; do sleep 0.05; done; cat quoted >&2; wait"
    await 'ls rec/java*.log'
    : >go
    await 'grep Error program.err'
    exec 3>&-; wait
    findings rule | grep -c out-of-memory || true)sh"),
            "0\n");
}

TEST_F(RecordCommand, SeesDotnetDieForWantOfMemory) {
  if (!has("dotnet")) GTEST_SKIP() << "dotnet is not on the path";
  EXPECT_EQ(run(R"sh(build_dotnet; ulimit -c 0
    echo -200 | DOTNET_GCHeapHardLimit=0x4000000 gcconv record -q -o rec -- dotnet Counted.dll 2>err || true
    findings severity,rule | grep out-of-memory)sh"),
            "critical\tout-of-memory\n");
}

TEST_F(RecordCommand, LeavesNpmOutOfWhatItStarts) {
  EXPECT_EQ(run(R"sh(
    echo "{\"scripts\": {\"count\": \"echo 500 | ${node[*]}\"}}" >package.json
    gcconv record -q -o rec -- npm run --silent --no-update-notifier count >count
    same "$(metrics cycles)" "$(cat count)"
    metrics process)sh"),
            "node\n");
}

TEST_F(RecordCommand, ShowsRowsWhileALogIsBusy) {
  if (!has("go")) GTEST_SKIP() << "go is not on the path";
  run(R"sh(build_go
    until [ -e done ]; do echo 10; sleep 0.02; done | gcconv record -o rec --every 1s -- ./counted 2>rows >/dev/null &
    trap ': >done; wait' EXIT
    await '(($(wc -l <rows) >= 3))')sh");
}

TEST_F(RecordCommand, LetsTheCommandOutliveAFullDiskUnderItsOutput) {
  EXPECT_EQ(
      run("gcconv record -q -o rec -- sh -c 'echo a; sleep 0.3; echo b; : >done' 2>&1 >/dev/full; "
          "ls done"),
      "gcconv: some of the command's output could not be written: No space left on device\ndone\n");
}

TEST_F(RecordCommand, LeavesTheCommandAndItsOutputRunningIfItIsKilled) {
  EXPECT_EQ(run(R"sh(build_java
    export TMPDIR=$(dirname "$PWD")
    start gcconv record -q -o rec -- "${java[@]}"
    # Killed any sooner, it could leave half a pause, which would add a warning.
    await 'same "$(grep -c "Pause.*ms$" rec/*.log)" "$collections"'
    jvm=$(pgrep -P $program java)
    kill -KILL $program
    allocate 100
    jcmd "$jvm" VM.log list | grep -c 'jvm-.*filecount=1,filesize=1[0-9]*[KM]'
    gcconv summary rec --format csv --no-header --columns format 2>&1 | sed 's/.*: //')sh"),
            "1\na run has no closing record; all that was whole is reported\nhotspot-unified\n");
}

TEST_F(RecordCommand, TurnsOffTheLogOfAJvmThatOutlivesIt) {
  EXPECT_EQ(run(R"sh(build_java
    export TMPDIR=$(dirname "$PWD")
    start gcconv record -o rec -- sh -c "exec 5<&0; ${java[*]} <&5 & echo \$! >pid; until [ -e done ]; do sleep 0.05; done"
    : >done
    wait $program
    allocate 100
    jcmd "$(cat pid)" VM.log list | grep -c 'jvm-' || true
    grep -c "left the process $(cat pid) running" program.err)sh"),
            "0\n1\n");
}

TEST_F(RecordCommand, LetsTheCommandFinishOnAFullDisk) {
  if (!can_make_namespaces()) GTEST_SKIP() << "it cannot mount a small disk";
  EXPECT_THAT(run(R"sh(build_java
    mkdir small
    echo 20000 | unshare --mount sh -c "mount -t tmpfs -o size=64k none small; gcconv record -o small/rec -- ${java[*]}" 2>&1)sh"),
              AllOf(testing::ContainsRegex("^[0-9]+\n"), HasSubstr("No space left on device")));
}

TEST_F(RecordCommand, StartsAProgramThatAScriptOfRootRunsAsAnotherUser) {
  if (!can_make_namespaces()) GTEST_SKIP() << "it is not root";
  run(R"sh(build_java
    chmod 755 .. . Counted.class
    echo 300 | gcconv record -q -o rec -- setpriv --reuid 65534 --regid 65534 --clear-groups "${java[@]}" >count
    same "$(metrics cycles)" "$(cat count)")sh");
}

TEST_F(RecordCommand, MakesRecordingsThatEveryCommandReads) {
  EXPECT_THAT(run(R"sh(build_java
    echo 500 | gcconv record -q -o rec -- "${java[@]}" >/dev/null
    echo 1000 | gcconv record -q -o more -- "${java[@]}" >/dev/null
    gcconv compare --base rec --new more >/dev/null || echo "worse $?"
    gcconv record -q -o other -- sleep 0.3
    gcconv compare --base rec other --new more 2>&1 | grep -o 'several programs (java, sleep)' || true
    tar czf rec.tgz rec
    gcconv convert --to jsonl --table all rec >saved.jsonl
    figures() { gcconv summary "$1" --format json | jq -c '.runs[] | del(.source)'; }
    same "$(figures rec)" "$(figures rec.tgz)"
    same "$(figures rec)" "$(figures saved.jsonl)"
    gcconv summary rec --every 1s
    gcconv convert --to chrome-trace rec | grep -o cpu_wait_ms | sort -u
    gcconv size rec)sh"),
              AllOf(HasSubstr("worse 1"), HasSubstr("several programs (java, sleep)"),
                    HasSubstr("Resident  CPU wait"), HasSubstr("cpu_wait_ms"),
                    HasSubstr("The process took up to")));
}

TEST_F(RecordCommand, WritesOverNothingAndFollowsNoLink) {
  expect_error("mkdir used; : >used/file; gcconv record -o used -- true", "used is not empty");
  expect_error("mkdir real; ln -s real link; gcconv record -o link/ -- true", "is a file, a link");
  expect_error("gcconv record --duration 1s -- true", "--duration needs --pid");
  expect_error("gcconv record --pid 1 -- true", "--pid does not go with a command");
  expect_error("gcconv record -o rec", "name what to record");
}

}  // namespace
}  // namespace gcconv::test
