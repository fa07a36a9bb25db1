#include "model/analysis/pool.h"

namespace gcconv {

void Pool::Measured::add(const Summary& run) {
  if (!run.duration) return;
  duration.add(run.duration);
  paused.add(run.paused_within());
}

void Pool::add_cycles(const Summary& run) {
  Summary& s = pooled_;
  s.cycles += run.cycles;
  s.cycles_unfinished += run.cycles_unfinished;
  for (std::size_t i = 0; i < s.by_kind.size(); ++i) {
    s.by_kind[i].cycles += run.by_kind[i].cycles;
    s.uncounted[i] |= run.uncounted[i];
  }
}

void Pool::add(Summary& run) {
  Summary& s = pooled_;
  duration_.add(run.duration);
  add_cycles(run);
  if (run.run.covers.pauses) {
    s.run.covers.pauses = true;
    s.pauses.add(run.pauses);
    s.pause_log.absorb(run.pause_log);
    from_pauses_.add(run);
  } else if (run.has_totals && run.pause_total()) {
    ++runs_with_total_only_;
    s.stated_pause_total.add(run.pause_total());
    from_totals_.add(run);
  } else {
    ++runs_without_pauses_;
  }
}

const Analyses& Pool::finish() {
  pooled_.duration = duration_.value();
  pooled_.percentiles = pooled_.pause_log.percentiles();
  return analyses_;
}

std::optional<double> Pool::throughput_pct() const {
  const Measured& measured = pooled_.run.covers.pauses ? from_pauses_ : from_totals_;
  return running_pct(measured.paused.value_or_zero(), measured.duration.value());
}

}  // namespace gcconv
