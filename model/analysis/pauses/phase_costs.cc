#include "model/analysis/pauses/phase_costs.h"

namespace gcconv {

void PhaseCosts::on_pause(const Pause& pause) {
  const bool is_of_concurrent_cycle = pause.kind == CycleKind::kOld;
  has_phases |= is_of_concurrent_cycle;
  Nanos in_parts{};
  for (const Phase& phase : pause.phases) {
    if (phase.depth == 1) in_parts += std::min(phase.duration, pause.duration);
  }
  // Some options list a small part of a pause, and nothing else.
  if (is_of_concurrent_cycle || in_parts <= pause.duration / 2)
    return parts[pause.name].add(pause.duration);
  has_phases = true;
  for (const Phase& phase : pause.phases) {
    if (phase.depth == 1) parts[phase.name].add(phase.duration);
  }
}

}  // namespace gcconv
