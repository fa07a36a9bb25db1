#include "model/records/profile.h"

#include "model/records/process_samples.h"

namespace gcconv {
namespace {

constexpr Space kTotalsOnly[] = {kYoungSpace, kOldSpace};

constexpr SampleChart::Line kMemoryLines[] = {{kResidentBytes, "resident"},
                                              {kPrivateBytes, "without mapped files"},
                                              {kSwapBytes, "swapped out"},
                                              {kContainerUsed, "whole container"}};
constexpr SampleChart::Line kCpuLines[] = {
    {kCpuUsed, "running"}, {kCpuWait, "waiting for a CPU"}, {kThrottledTime, "throttled"}};
constexpr SampleChart::Line kFaultLines[] = {{kMajorFaults, "major faults"}};
constexpr SampleChart kProcessCharts[] = {{"Memory of the process", kMemoryLines},
                                          {"Its threads' time, between two samples", kCpuLines},
                                          {"Page faults that waited for a disk", kFaultLines}};

}  // namespace

std::span<const SampleChart> process_charts() { return kProcessCharts; }

// For a process that has no runtime that gcconv knows, and for records that a later release saved
// of one.
constinit const RuntimeProfile kUnknownRuntime{
    .version_title = "version",
    .spaces = kTotalsOnly,
    .classify_cause = [](std::string_view /*cause*/) { return CauseClass::kOther; },
    .stops_for_more_than_gc = true,
    .how_to_record = [](Lack /*lack*/, const Run& /*run*/) -> std::string_view {
      return "more detail to the recording";
    },
};

}  // namespace gcconv
