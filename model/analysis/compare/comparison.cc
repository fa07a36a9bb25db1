#include "model/analysis/compare/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/records/sorting.h"

namespace gcconv {
namespace {

// Smaller changes, in percent, count as none.
constexpr double kLeastChangePct = 1;
constexpr double kUnlikeLengthPct = 20;
// What is committed varies by itself, so it takes a larger difference to mean another limit.
constexpr double kUnlikeCommittedPct = 25;

Spread spread_of(std::vector<double> values) {
  sort_stably(values);
  const double lower = values[(values.size() - 1) / 2];
  const double upper = values[values.size() / 2];
  return {lower == upper ? lower : lower / 2 + upper / 2, values.front(), values.back()};
}

// By how many times allocation could be higher, had the input shown it to the end.
double unseen_factor(const Metric& metric, const MetricRow& run) {
  if (metric.name != "allocated_bytes" && metric.name != "allocation_rate_bytes_per_s") return 1;
  const std::optional<double> seen = number_in(run["allocated_bytes"]);
  return seen > 0 ? 1 + number_in(run["allocated_unseen_max_bytes"]).value_or(0) / *seen : 1;
}

std::optional<SideFigure> figure_of_side(const Metric& metric, std::span<const MetricRow> runs) {
  if (runs.empty()) return std::nullopt;
  std::vector<double> seen;
  std::vector<double> lows;
  std::vector<double> highs;
  std::vector<double> with_unseen;
  Figure trust(0.0);
  bool rests_on_a_part = false;
  for (const MetricRow& run : runs) {
    const Figure figure = run.figure(metric.name);
    const std::optional<Range> range = range_of(figure);
    trust = loosened(trust, figure.bound);
    if (!range || !is_known(trust.value)) return std::nullopt;
    seen.push_back(*number_in(figure.value));
    lows.push_back(range->low);
    highs.push_back(range->high);
    with_unseen.push_back(range->high * unseen_factor(metric, run));
    rests_on_a_part |= is_estimate_from_a_part(run, metric.name);
  }
  return SideFigure{spread_of(seen),        trust.bound,    spread_of(lows), spread_of(highs),
                    spread_of(with_unseen), rests_on_a_part};
}

// Infinite from a baseline of zero.
double percent_between(double from, double to) {
  if (from == to) return 0;
  if (from == 0 || std::isinf(from))
    return std::copysign(std::numeric_limits<double>::infinity(), to - from);
  return 100 * (to - from) / std::abs(from);
}

bool is_inconclusive(const Spread& base, double now) {
  return now >= base.least && now <= base.most && base.least < base.most;
}

Trend trend_between(const Spread& base, double now, Worse worse) {
  if (is_inconclusive(base, now)) return Trend::kInconclusive;
  if (std::abs(percent_between(base.median, now)) < kLeastChangePct) return Trend::kSame;
  if (worse == Worse::kNeither) return Trend::kChanged;
  return (now > base.median) == (worse == Worse::kHigher) ? Trend::kWorse : Trend::kBetter;
}

bool change_meets(const Condition& condition, const Spread& base, double now) {
  if (is_inconclusive(base, now)) return false;
  return condition.holds_for(condition.subject == Condition::Subject::kChange
                                 ? now - base.median
                                 : percent_between(base.median, now));
}

Change change_in(const Metric& metric, std::span<const MetricRow> base,
                 std::span<const MetricRow> candidate) {
  return {&metric, figure_of_side(metric, base), figure_of_side(metric, candidate), metric.worse};
}

// `base` is not empty.
Change change_in(std::string_view metric, std::span<const MetricRow> base,
                 std::span<const MetricRow> candidate) {
  const Catalog& catalog = base.front().catalog();
  return change_in(catalog[catalog.find(metric).value()], base, candidate);
}

// Empty for other metrics.
std::string_view total_of_rate(std::string_view metric) {
  if (metric == "allocation_rate_bytes_per_s") return "allocated_bytes";
  return metric == "promotion_rate_bytes_per_s" ? "promoted_bytes" : "";
}

bool differs_by(double least_pct, const Change& change) {
  return change.trend() != Trend::kInconclusive &&
         std::abs(change.percent().value_or(0)) > least_pct;
}

}  // namespace

std::optional<double> Change::percent() const {
  if (!base || !candidate) return std::nullopt;
  const double change = percent_between(base->median, candidate->median);
  return std::isfinite(change) ? std::optional(change) : std::nullopt;
}

Trend Change::trend() const {
  if (!base || !candidate) return Trend::kUnknown;
  const Trend least = trend_between(base->if_high, candidate->if_low.median, worse);
  const Trend most = trend_between(base->if_low, candidate->if_high.median, worse);
  return least == most ? least : Trend::kUnknown;
}

std::optional<bool> Change::meets(const Condition& condition) const {
  if (!candidate) return std::nullopt;
  std::optional<bool> held;
  bool rests_on_a_part = candidate->rests_on_a_part;
  if (condition.subject == Condition::Subject::kValue) {
    held = condition.holds_within({candidate->if_low.median, candidate->with_unseen.median});
  } else if (base) {
    // The least change that the figures allow, the one that was seen, and the greatest.
    const bool as_seen = change_meets(condition, *base, candidate->median);
    if (change_meets(condition, base->with_unseen, candidate->if_low.median) == as_seen &&
        change_meets(condition, base->if_low, candidate->with_unseen.median) == as_seen)
      held = as_seen;
    rests_on_a_part |= base->rests_on_a_part;
  }
  return held == false && rests_on_a_part ? std::nullopt : held;
}

Change compare_metric(const Metric& metric, std::span<const MetricRow> base,
                      std::span<const MetricRow> candidate) {
  Change change = change_in(metric, base, candidate);
  const std::string_view total = total_of_rate(metric.name);
  if (total.empty() || base.empty()) return change;
  const Trend of_total = change_in(total, base, candidate).trend();
  if (of_total == Trend::kSame || of_total == Trend::kInconclusive) change.worse = Worse::kNeither;
  return change;
}

Unlikeness find_unlikeness(std::span<const MetricRow> base, std::span<const MetricRow> candidate) {
  Unlikeness found;
  if (const Change length = change_in("duration_s", base, candidate);
      differs_by(kUnlikeLengthPct, length))
    found.length = length;

  for (const std::span<const MetricRow> side : {base, candidate}) {
    std::set<std::string_view> programs;
    for (const MetricRow& run : side) {
      if (const auto* name = std::get_if<std::string_view>(&run["collector"]))
        found.collectors.insert(*name);
      const Value& program = run[is_known(run["entry_assembly"]) ? "entry_assembly" : "process"];
      if (const auto* name = std::get_if<std::string_view>(&program)) programs.insert(*name);
    }
    if (programs.size() > 1) found.programs.merge(programs);
  }
  if (found.collectors.size() == 1) found.collectors.clear();

  const Change limit = change_in("heap_max_bytes", base, candidate);
  const Change heap =
      limit.percent() ? limit : change_in("heap_committed_max_bytes", base, candidate);
  if (differs_by(limit.percent() ? kLeastChangePct : kUnlikeCommittedPct, heap)) found.heap = heap;
  return found;
}

}  // namespace gcconv
