// What the kernel says of a process, whatever its runtime. `gcconv record` samples all of it about
// once a second, and a JFR recording has some of the sizes.
#pragma once

#include "model/records/name.h"
#include "model/records/terms.h"

namespace gcconv {

// The samples of one moment come in this order. Times and counts are since the moment before.
inline constexpr SampleInfo kProcessSamples[] = {
    {"sampled_ms", "The time that this moment's counts and times are of"},
    {.name = "resident_bytes",
     .meaning = "The process's resident size, the heap included",
     .is_for_rules = true},
    {"resident_peak_bytes", "The most that was resident between two samples, where that is more"},
    {"private_bytes", "What is resident or swapped out, without the files that it has mapped"},
    {"swap_bytes", "What is swapped out"},
    {"major_faults", "Page faults that had to wait for a disk"},
    {"cpu_used_ms", "The CPU time of its threads"},
    {"cpu_wait_ms", "The time in which its threads were ready to run, and had no CPU"},
    {"cpu_others_pct", "The share of its CPUs that other processes and virtual machines took"},
    {"cpu_idle_pct", "The share of its CPUs that was idle"},
    {"cpu_periods", "Periods of its cgroup's CPU limit in which the cgroup ran"},
    {"cpu_throttled_periods", "Those in which it used up its limit"},
    {"cpu_throttled_ms", "The time for which it was then stopped, summed over CPUs"},
    {.name = "container_used_bytes",
     .meaning = "Memory in use in the container, cached files included",
     .is_for_rules = true},
    {"oom_kills", "Processes of its cgroup that the kernel killed for want of memory"},
    {"exit_status", "The status that the process ended with"},
    {"exit_signal", "The signal that ended it"},
    {"exit_unknown", "1 if it ended, and the kernel did not tell how"},
};
inline constexpr SampleKind kSampledTime = kProcessSamples[0];
inline constexpr SampleKind kResidentBytes = kProcessSamples[1];
inline constexpr SampleKind kResidentPeak = kProcessSamples[2];
inline constexpr SampleKind kPrivateBytes = kProcessSamples[3];
inline constexpr SampleKind kSwapBytes = kProcessSamples[4];
inline constexpr SampleKind kMajorFaults = kProcessSamples[5];
inline constexpr SampleKind kCpuUsed = kProcessSamples[6];
inline constexpr SampleKind kCpuWait = kProcessSamples[7];
inline constexpr SampleKind kCpuOthers = kProcessSamples[8];
inline constexpr SampleKind kCpuIdle = kProcessSamples[9];
inline constexpr SampleKind kCpuPeriods = kProcessSamples[10];
inline constexpr SampleKind kThrottledPeriods = kProcessSamples[11];
inline constexpr SampleKind kThrottledTime = kProcessSamples[12];
inline constexpr SampleKind kContainerUsed = kProcessSamples[13];
inline constexpr SampleKind kOomKills = kProcessSamples[14];
inline constexpr SampleKind kExitStatus = kProcessSamples[15];
inline constexpr SampleKind kExitSignal = kProcessSamples[16];
inline constexpr SampleKind kExitUnknown = kProcessSamples[17];
inline constexpr int kSigkill = 9;  // on every POSIX system

// Of a process whose collections could not be recorded.
inline constexpr FormatInfo kProcessOnly{.name = "process",
                                         .omits = "collections, pauses, the heap",
                                         .remedy =
                                             "a GC log, which `gcconv record -- COMMAND` gets of "
                                             "most JVM, .NET, Go and Node.js programs"};

}  // namespace gcconv
