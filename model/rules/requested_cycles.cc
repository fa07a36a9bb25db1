#include "model/rules/requested_cycles.h"

#include <fmt/format.h>

namespace gcconv {

Severity severity_of_requests(const Occurrences<Cycle>& seen) {
  const bool is_slight = seen.count < 10 && total_of(seen) < std::chrono::milliseconds(50);
  return is_slight ? Severity::kNote : Severity::kWarning;
}

Judgement judge_explicit_gc(const Analyses& a, std::string_view call, Count least) {
  const Occurrences<Cycle>& seen = a.get<RequestedCycles>().seen;
  if (seen.count < least) return {};
  return finding_on(
      seen, severity_of_requests(seen),
      fmt::format("The program asked for a collection with {} {}.", call, how_often(seen)));
}

RuleNames explicit_gc_or(RuleNames others, const Analyses& a) {
  const Nanos paused = summary_of(a).pause_total().value_or(Nanos{});
  return total_of(a.get<RequestedCycles>().seen) > paused / 2 ? RuleNames{"explicit-gc"}
                                                              : std::move(others);
}

}  // namespace gcconv
