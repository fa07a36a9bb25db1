#include "model/rules/memory_rules.h"

#include <fmt/format.h>

namespace gcconv {
namespace {

Judgement measure_out_of_memory(Trial& t, const OutOfMemory& how) {
  const std::optional<Occasion>& event = first_marker(MarkerKind::kOutOfMemory, t.analyses);
  if (!t.saw("out_of_memory_errors", event ? 1 : 0)) {
    if (how.was_short_of_room != nullptr && how.was_short_of_room(t.analyses))
      return Undecided{Lack::kProgramOutput};
    return Cleared{};
  }
  return Finding{
      .severity = Severity::kCritical,
      .message =
          how.describe != nullptr
              ? how.describe(t.analyses)
              : fmt::format(
                    "The collector could not satisfy an allocation, and the program got an {}.",
                    t.run.runtime->out_of_memory_error),
      .worst = *event,
      .can_be_a_cause = false};
}

}  // namespace

RuleSpec out_of_memory_rule(OutOfMemory how) {
  return {.id = RuleId::kOutOfMemory,
          .finds = "The program got an error for want of heap, or died of it. Critical",
          .reads = analyses<FirstMarkers>(),
          .measure = [how](Trial& t) { return measure_out_of_memory(t, how); }};
}

}  // namespace gcconv
