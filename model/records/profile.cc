#include "model/records/profile.h"

namespace gcconv {
namespace {

constexpr Space kTotalsOnly[] = {kYoungSpace, kOldSpace};

}  // namespace

// For records that a later release saved of a runtime that this one does not know.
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
