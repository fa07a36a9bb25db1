#include "model/rules/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "model/records/sorting.h"

namespace gcconv {
namespace {

// How long after its last occurrence a cause can still be at work.
constexpr Nanos kReachOfCause = std::chrono::minutes(1);
// Of the most that a collection left in the run.
constexpr double kHighHeapPct = 50;

std::optional<Nanos> end_of(const Occasion& event) {
  return event.start.shifted(event.duration.value_or(Nanos{})).elapsed;
}

bool was_at_work(const Finding& cause, const Occasion& effect) {
  if (!cause.period || !effect.start.elapsed) return true;
  return cause.period->first <= end_of(effect) &&
         cause.period->last + kReachOfCause >= effect.start.elapsed;
}

// The finding at the root of the causes of `rule`'s, or else that one itself. Null if the causes
// run in a circle.
Finding* root_of(RuleId rule, std::vector<Finding>& all) {
  for (std::size_t steps = 0; steps < all.size(); ++steps) {
    Finding& found = *std::ranges::find(all, rule, &Finding::rule);
    if (!found.direct_cause) return &found;
    rule = *found.direct_cause;
  }
  return nullptr;
}

}  // namespace

const Finding* find_cause(const Causes& causes, const Finding& effect,
                          const std::vector<Finding>& found, const Analyses& analyses) {
  for (const Cause& cause : causes) {
    const auto candidate = std::ranges::find(found, cause.rule, &Finding::rule);
    if (candidate == found.end() || !candidate->can_be_a_cause || cause.rule == effect.rule)
      continue;
    const bool fits_blame =
        cause.blames.empty() || std::ranges::count(cause.blames, effect.blame) > 0;
    if (fits_blame && was_at_work(*candidate, effect.extent.value_or(effect.worst)) &&
        (cause.accounts_for == nullptr || cause.accounts_for(analyses, effect)))
      return &*candidate;
  }
  return nullptr;
}

bool was_heap_high_by_then(const Analyses& analyses, const Finding& effect) {
  const Summary& summary = summary_of(analyses);
  const std::optional<Nanos> end = end_of(effect.extent.value_or(effect.worst));
  if (!end || summary.heap_after.points().empty()) return true;
  // Each point stands for a stretch of time, so the first one past the effect may be its own.
  for (const TimedBytes point : summary.heap_after.points()) {
    if (percent_of(point.bytes, *summary.heap_after_max) >= kHighHeapPct) return true;
    if (point.time > *end) break;
  }
  return false;
}

std::vector<Finding> arranged_by_cause(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    for (const auto& [rule, severity] : finding.partly_due_to) {
      if (Finding* root = root_of(rule, findings))
        root->severity = std::max(root->severity, severity);
    }
    Finding* root = root_of(finding.rule, findings);
    if (root == nullptr || root == &finding) continue;
    finding.caused_by = root->rule;
    finding.advice = {
        fmt::format("This follows from {}; see the advice there.", word_for(root->rule))};
    root->severity = std::max(root->severity, finding.severity);
  }

  // Of two that are equally severe, one that ends in the program's death is the more urgent, and
  // then one that explains another has more to say.
  std::vector<const Finding*> ranked;
  ranked.reserve(findings.size());
  for (const Finding& finding : findings) ranked.push_back(&finding);
  sort_stably(ranked, std::greater<>(), [&](const Finding* finding) {
    return std::tuple(finding->severity, finding->will_run_out,
                      std::ranges::any_of(findings, [&](const Finding& other) {
                        return other.caused_by == finding->rule;
                      }));
  });

  std::vector<Finding> arranged;
  for (const Finding* root : ranked) {
    if (root->caused_by) continue;
    arranged.push_back(*root);
    for (const Finding* effect : ranked) {
      if (effect->caused_by == root->rule) arranged.push_back(*effect);
    }
  }
  return arranged;
}

}  // namespace gcconv
