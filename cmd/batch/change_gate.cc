#include "cmd/batch/change_gate.h"

namespace gcconv {

void apply_verdict(const Context& context, const JudgedChange& change, Outcome& outcome) {
  for (const std::string& warning : change.warnings) context.console.warn(warning);
  for (const JudgedChange::Doubt& doubt : change.doubts) {
    if (!doubt.is_required) {
      context.console.warn(doubt.text);
      continue;
    }
    context.console.error(doubt.text);
    (doubt.is_unknown ? outcome.failed : outcome.cannot_tell) = true;
  }
  outcome.condition_held |= change.gate.has_failed();
}

}  // namespace gcconv
