// What to tell a runtime, so that its next recording holds what this one lacks.
#pragma once

#include <string_view>

#include "model/records/records.h"

namespace gcconv {

enum class Detail : std::uint8_t { kTimestamps, kPauses, kSafepoints, kCpuTimes, kSizes, kCauses };

// Such as "-Xlog:safepoint". Empty where the runtime has no way to give it.
constexpr std::string_view flag_for(Detail detail, const Run& run) {
  using enum Detail;
  switch (run.format) {
    case Format::kUnified:
      if (detail == kTimestamps) return "the time and uptime decorators of -Xlog";
      if (detail == kSafepoints) return "-Xlog:safepoint";
      if (detail == kCpuTimes &&
          (run.collector == Collector::kZgc || run.collector == Collector::kShenandoah))
        return "";
      return "-Xlog:gc*";
    case Format::kJdk8:
      if (detail == kTimestamps) return "-XX:+PrintGCDateStamps";
      if (detail == kCauses) return "-XX:+PrintGCCause";
      return detail == kSafepoints ? "-XX:+PrintGCApplicationStoppedTime" : "-XX:+PrintGCDetails";
    case Format::kJfr:
    case Format::kJfrJson:
      if (detail == kSafepoints) return "the JFR events jdk.SafepointBegin and jdk.SafepointEnd";
      if (detail == kCpuTimes) return "the JFR event jdk.GCCPUTime";
      return detail == kPauses ? "the JFR event jdk.GCPhasePause"
                               : "the JFR event jdk.GCHeapSummary";
    default:
      return detail == kCpuTimes ? "the kernel's CPU samples, in an ETW trace"
                                 : "the runtime's GC events (keyword 0x1)";
  }
}

}  // namespace gcconv
