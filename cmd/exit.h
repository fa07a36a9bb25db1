// The exit status.
#pragma once

namespace gcconv {

enum class Exit : int {  // NOLINT(performance-enum-size): what main returns
  kDone = 0,
  kConditionHeld = 1,
  kError = 2,
};

}  // namespace gcconv
