#include "model/rules/need.h"

#include <algorithm>

namespace gcconv {
Plight plight_of(const Finding& finding) {
  const bool is_an_end = finding.rule == RuleId::kOutOfMemory || finding.rule == RuleId::kKilled;
  if (is_an_end && finding.severity == Severity::kCritical) return Plight::kRanOut;
  return finding.will_run_out && finding.severity > Severity::kNote ? Plight::kRunningOut
                                                                    : Plight::kNone;
}

Need need_of(const Finding& cause, const Diagnosis& diagnosis) {
  Need need{.plight = plight_of(cause),
            .severity = cause.severity,
            .time_lost_pct = diagnosis.time_lost_pct,
            .longest_pause = diagnosis.longest_pause};
  for (const Finding& effect : diagnosis.findings) {
    if (effect.caused_by == cause.rule) need.plight = std::max(need.plight, plight_of(effect));
  }
  return need;
}

// A note is no reason to look at a run before one that loses more time. But a run that shows too
// little comes before those that are known to be healthy.
Need need_of(const Diagnosis& diagnosis) {
  Need need{.time_lost_pct = diagnosis.time_lost_pct, .longest_pause = diagnosis.longest_pause};
  for (const Finding& finding : diagnosis.findings) {
    need.plight = std::max(need.plight, plight_of(finding));
    if (finding.severity > Severity::kNote) keep_max(need.severity, finding.severity);
  }
  need.may_hide_findings = !need.severity && !diagnosis.rules_some_out();
  return need;
}

void RunTally::add(const Diagnosis& diagnosis) {
  const Need need = need_of(diagnosis);
  ++runs;
  if (need.severity == Severity::kCritical) ++critical;
  if (need.severity == Severity::kWarning) ++warned;
  if (!need.severity && !need.may_hide_findings) ++healthy;
  if (need.plight == Plight::kRanOut) ++ran_out;
  if (need.plight == Plight::kRunningOut) ++running_out;
}

}  // namespace gcconv
