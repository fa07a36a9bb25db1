// Whether something outside the heap, such as metaspace or goroutines' stacks, keeps growing.
//
// It does if it rises steadily up to the end of the input, for a good part of it. That is wrong for
// a program which is still starting, or whose pool is still filling, when the input ends.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "model/analysis/core/threshold.h"
#include "model/analysis/liveset/stretch.h"

namespace gcconv {

inline constexpr Threshold kRiseLasts{"rise_s", Past::kFrom, 15,
                                      "And for a third of the run, or for ten minutes"};

inline constexpr std::size_t kFewestSizes = 4;
// For this long, a program may be loading classes and compiling them.
inline bool is_in_warm_up(Nanos elapsed) {
  constexpr Nanos kLoadingTime = std::chrono::minutes(5);
  return elapsed < kLoadingTime;
}

// The longest such rise, of `least` bytes or more. `run` is the input's length.
std::optional<Stretch> rise_at_end(Points sizes, Nanos run, double least,
                                   std::size_t fewest = kFewestSizes);
// Whether the second half of the run adds less than `least`, or the sizes end level.
bool has_settled(Points sizes, Nanos run, double least);
// What has met its limit can rise no further. So these are the sizes up to then, if they stayed
// there.
Points until_full(Points sizes, Bytes limit);

// "from 16.0 MiB to 720 MiB in 55.0 s"
std::string rise_text(const Stretch& rise);

}  // namespace gcconv
