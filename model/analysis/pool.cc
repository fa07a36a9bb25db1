#include "model/analysis/pool.h"

namespace gcconv {

void Pool::add(Summary& run) {
  Summary& s = pooled_;
  duration_.add(run.duration);
  s.cycles += run.cycles;
  s.cycles_unfinished += run.cycles_unfinished;
  for (std::size_t i = 0; i < s.by_kind.size(); ++i) s.by_kind[i].cycles += run.by_kind[i].cycles;
  if (!run.run.covers.pauses) {
    ++runs_without_pauses_;
    return;
  }
  s.run.covers.pauses = true;
  s.pauses.add(run.pauses);
  s.pause_log.absorb(run.pause_log);
  if (run.duration) {
    measured_duration_.add(run.duration);
    measured_pauses_.add(run.paused_within());
  }
}

const Analyses& Pool::finish() {
  pooled_.duration = duration_.value();
  pooled_.percentiles = pooled_.pause_log.percentiles();
  return analyses_;
}

std::optional<double> Pool::throughput_pct() const {
  return running_pct(measured_pauses_.value_or_zero(), measured_duration_.value());
}

}  // namespace gcconv
