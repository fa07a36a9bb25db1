#include "model/rules/grading.h"

namespace gcconv {
namespace {

constexpr Threshold kGraveShare{
    "grave_stops_pct", Past::kFrom, 0.1,
    "Critical if grave stops take this much of the run, and so reach its 99.9th percentile"};
constexpr Threshold kGraveTotal{
    "grave_stops_total_ms", Past::kFrom, 5000,
    "Or this long in all, as health checks then fail however long the run"};

constexpr Threshold kFeltPause{"stop_max_ms", Past::kFrom, 50,
                               "A warning: users begin to feel one this long"};
constexpr Threshold kFeltTotal{"paused_ms", Past::kFrom, 50,
                               "A warning too if they add up to this"};
constexpr Threshold kFeltShare{"paused_pct", Past::kFrom, 0.1, "And to this much of the run"};
constexpr Threshold kManyCollections{"such_collections", Past::kFrom, 10,
                                     "A warning too if they are this many"};
constexpr Threshold kManyOfAll{
    "such_collections_pct", Past::kFrom, 10,
    "And this much of all collections, as each costs CPU time besides its pause"};

// Without a duration, nothing shows that it was little.
bool takes_share(Trial& t, const Threshold& share, Nanos time) {
  return !(t.summary.duration > Nanos{}) || t.passes(share, percent_of(time, *t.summary.duration));
}

}  // namespace

bool are_critical(Trial& t, Nanos longest, Nanos in_grave_stops) {
  return t.passes(kGraveStop, longest) && longest > t.summary.goal.harmless_stop() &&
         (takes_share(t, kGraveShare, in_grave_stops) || t.passes(kGraveTotal, in_grave_stops));
}

std::vector<Threshold> thresholds_of_stops() { return {kGraveStop, kGraveShare, kGraveTotal}; }

Severity grade_collections(Trial& t, const Occurrences<Cycle>& seen) {
  if (t.passes(t.summary.goal.for_stop(kFeltPause), seen.longest))
    return are_critical(t, seen) ? Severity::kCritical : Severity::kWarning;
  const bool add_up =
      t.passes(kFeltTotal, total_of(seen)) && takes_share(t, kFeltShare, total_of(seen));
  return add_up || (t.passes(kManyCollections, seen.count) &&
                    t.passes(kManyOfAll, percent_of(seen.count, t.summary.cycles)))
             ? Severity::kWarning
             : Severity::kNote;
}

std::vector<Threshold> thresholds_of_collections() {
  return joined<Threshold>(
      {{kFeltPause, kFeltTotal, kFeltShare, kManyCollections, kManyOfAll}, thresholds_of_stops()});
}

std::optional<Severity> grade_overhead(Trial& t, double percent, const Threshold& least) {
  const Goal& goal = t.summary.goal;
  if (!t.passes(goal.for_overhead(least), percent)) return std::nullopt;
  if (!t.passes(goal.for_overhead(kHighOverhead), percent)) return Severity::kNote;
  return t.passes(kCriticalOverhead, percent) ? Severity::kCritical : Severity::kWarning;
}

}  // namespace gcconv
