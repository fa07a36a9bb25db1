#include "model/analysis/liveset/steady_rise.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "model/records/quantities.h"

namespace gcconv {
namespace {

constexpr int kLeastPartOfRun = 3;
constexpr Nanos kLongInAnyRun = std::chrono::minutes(10);
constexpr double kAtLimitPct = 90;
constexpr double kLongestGapPct = 75;

// Two groups of sizes with nothing between them may be a step.
bool has_sizes_all_along(const Stretch& rise) {
  return std::ranges::adjacent_find(rise.points, [&](TimedBytes one, TimedBytes next) {
           return percent_of(next.time - one.time, rise.length()) > kLongestGapPct;
         }) == rise.points.end();
}

}  // namespace

std::optional<Stretch> rise_at_end(Points sizes, Nanos run, double least, std::size_t fewest) {
  for (const Stretch& rise : stretches_of(sizes, fewest, 0)) {
    if (kRiseLasts.passed_by(rise.length()) &&
        rise.length() >= std::min(run / kLeastPartOfRun, kLongInAnyRun) && rise.rise() >= least &&
        has_sizes_all_along(rise) && rises_steadily(rise, run))
      return rise;
  }
  return std::nullopt;
}

bool has_settled(Points sizes, Nanos run, double least) {
  if (sizes.size() < kFewestSizes) return false;
  const Points early = before_time(sizes, sizes.back().time - run / 2);
  if (!early.empty() && static_cast<double>(sizes.back().bytes - highest_of(early)) < least)
    return true;
  const std::vector<Stretch> stretches = stretches_of(sizes, kFewestSizes, 0);
  return level_end_of(stretches, run) != nullptr;
}

Points until_full(Points sizes, Bytes limit) {
  std::size_t below = sizes.size();
  while (below > 0 && percent_of(sizes[below - 1].bytes, limit) >= kAtLimitPct) --below;
  return sizes.first(std::min(below + 1, sizes.size()));
}

std::string rise_text(const Stretch& rise) {
  return fmt::format("from {} to {} in {}", size_text(rise.points.front().bytes),
                     size_text(rise.size()), span_text(rise.length()));
}

}  // namespace gcconv
