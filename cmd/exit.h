// The exit status.
#pragma once

namespace gcconv {

inline constexpr const char* kNoMemoryLeft =
    "ran out of memory; try fewer inputs at once, fewer --jobs, or a time window";

enum class Exit : int {  // NOLINT(performance-enum-size): what main returns
  kDone = 0,
  kConditionHeld = 1,
  kError = 2,
};

}  // namespace gcconv
