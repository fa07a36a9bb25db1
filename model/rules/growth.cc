#include "model/rules/growth.h"

#include <fmt/format.h>

#include "model/analysis/liveset/steady_rise.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

constexpr Threshold kAtLimitSoon{"at_limit_in_s", Past::kUnder, 3600,
                                 "Critical if someone must act within the hour"};
constexpr Threshold kNearEnough{
    "rises_to_limit", Past::kUnder, 3,
    "And the limit is under this many such rises away, as much can change over more"};

}  // namespace

void note_rise(Trial& t, const Stretch& rise) {
  t.passes(kRiseLasts, rise.length());
  t.passes(kRisingPace, rise.pace_pct(*t.summary.duration));
  t.note_rise_over({rise.points.front().time, rise.points.back().time});
  t.note("from_bytes", rise.points.front().bytes);
  t.note("to_bytes", rise.size());
  t.note("growth_bytes_per_s", rise.bytes_per_second);
}

void add_outlook(Trial& t, Finding& finding, const Approach& approach, Nanos seen) {
  const double left = std::max(approach.seconds_left(), 0.0);
  finding.message +=
      left < 1 ? fmt::format(" By the end, {} had reached {}.", approach.what, approach.limit)
               : fmt::format(" At that rate {} would reach {} in about {}.", approach.what,
                             approach.limit, seconds_text(left));
  if (t.passes(kAtLimitSoon, left) && t.passes(kNearEnough, left / to_seconds(seen)))
    finding.severity = Severity::kCritical;
}

std::vector<Threshold> thresholds_of_outlook() { return {kAtLimitSoon, kNearEnough}; }

}  // namespace gcconv
