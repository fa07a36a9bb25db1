#include "model/runtimes/graal/profile.h"

#include "model/rules/rule.h"

namespace gcconv::graal {
namespace {

constexpr Format kFormats[] = {kPrintGc};
constexpr Collector kCollectors[] = {kSerial};
constexpr Space kSpaces[] = {kOldSpace};

std::string_view option_for(Lack lack, const Run& run) {
  if (run.format != kPrintGc) return {};
  switch (lack) {
    case Lack::kTimestamps:
      return "-XX:+PrintGCTimeStamps";
    case Lack::kDates:
      return kDatesFromOutside;
    case Lack::kHeapLimit:
      return "-XX:+VerboseGC";
    default:
      return {};
  }
}

Name own_word(CycleKind kind, Name /*name*/) {
  return kind == CycleKind::kYoung  ? Name("incremental")
         : kind == CycleKind::kFull ? Name("full")
                                    : Name();
}

}  // namespace

constinit const RuntimeProfile kProfile{
    .name = "graalvm",
    .version_title = "version",
    .out_of_memory_error = "OutOfMemoryError",
    .how_to_log = "a GraalVM native image with -XX:+PrintGC",
    .formats = kFormats,
    .collectors = kCollectors,
    .spaces = kSpaces,
    .classify_cause = classify_cause,
    .how_to_record = option_for,
    .rules = list_rules,
    .how_to_size = "Set -Xmx to three times the live set that gcconv summary gives, or more.",
    .allocations = {.how_to_get = [](AllocationLack /*lack*/,
                                     const Run& /*run*/) -> std::string_view {
      return "for a native image, build with --enable-monitoring=jfr, and record";
    }},

    .charted_spaces = kSpaces,
    .word_for_cycle = own_word,
};

}  // namespace gcconv::graal
