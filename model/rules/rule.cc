#include "model/rules/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "model/records/quantities.h"
#include "model/rules/causes.h"

namespace gcconv {

Causes of_pauses(const std::vector<Blame>& blames, Causes causes) {
  for (Cause& cause : causes) cause.blames = blames;
  return causes;
}

RuleSpec tailored(RuleSpec common, const Tailoring& own) {
  common.reads = joined({common.reads, own.reads});
  common.thresholds = joined({common.thresholds, own.thresholds});
  if (own.advise) common.advise = own.advise;
  common.causes = joined({common.causes, own.causes});
  return common;
}

bool Trial::record(const Threshold& limit, double amount) {
  const bool passed = limit.passed_by(amount);
  const auto same = std::ranges::find(evidence_, limit.name, &Measurement::name);
  if (same == evidence_.end()) {
    evidence_.push_back({limit.name, amount, limit});
  } else if (passed) {
    *same = {limit.name, amount, limit};
  }
  return passed;
}

const Finding* Trial::cause_of(const LongPause& pause, Blame blame) const {
  const auto row = std::ranges::find(table_, RuleId::kLongPause, &RuleSpec::id);
  if (row == table_.end()) return nullptr;
  Causes of_this_blame = row->causes;
  std::erase_if(of_this_blame, [](const Cause& cause) { return cause.blames.empty(); });
  const Finding effect{
      .worst = occasion_of(pause.pause), .blame = blame, .pause = pause, .rule = row->id};
  return find_cause(of_this_blame, effect, earlier_, analyses);
}

bool is_without(Lack lack, const Summary& summary) {
  switch (lack) {
    case Lack::kTimestamps:
      return !summary.duration;
    case Lack::kPauses:
      return !summary.run.covers.pauses;
    case Lack::kSafepoints:
      return !summary.run.covers.safepoints;
    case Lack::kHeapLimit:
      return !summary.run.heap_max;
    case Lack::kCauses:
      // Full collections ran, but the input gives the cause of no collection.
      return summary.of(CycleKind::kFull).cycles > 0 &&
             summary.by_cause.of({}).cycles == summary.cycles;
    default:
      throw std::logic_error("internal error: a rule needs what only its measure can tell");
  }
}

std::string how_often(const Occurrences<Cycle>& seen) {
  return fmt::format("{}, pausing for {}{}", count_text(seen.count, "time"),
                     span_text(total_of(seen)), seen.count > 1 ? " in all" : "");
}

}  // namespace gcconv
