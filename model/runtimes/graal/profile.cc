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

    .charted_spaces = kSpaces,
};

}  // namespace gcconv::graal
