#include "model/analysis/metrics/pool.h"

#include <utility>

#include "model/analysis/metrics/common_metrics.h"

namespace gcconv {

Pool::Share::Share(const Summary& run)
    : lists_pauses(run.run.covers.pauses),
      duration(run.duration),
      paused_within(run.paused_within()),
      stated_pause_total(run.has_totals ? run.pause_total() : std::nullopt),
      stated_pause_bound(run.stopped_time_bound),
      full_cycles_bound(run.full_cycles_bound),
      cycles(run.cycles),
      cycles_unfinished(run.cycles_unfinished),
      uncounted(run.uncounted),
      losses(run.losses),
      format(run.run.format),
      most_pauses_in_cycle(run.most_pauses_in_cycle),
      pauses(run.pauses) {
  for (std::size_t i = 0; i < cycles_by_kind.size(); ++i) cycles_by_kind[i] = run.by_kind[i].cycles;
}

void Pool::Measured::add(const Share& share) {
  if (!share.duration || !share.paused_within) return;
  duration.add(share.duration);
  paused.add(share.paused_within);
}

Summary& Pool::add_summary(Analyses& analyses) {
  add_metric_analyses(analyses, {});
  return analyses.modify<Summarizer>().summary();
}

void Pool::add(Summary& run) {
  shares_.emplace_back(run);
  views_.add(run, std::move(run.pause_log));
}

void Pool::add_cycles(const Share& share) {
  pooled_.cycles += share.cycles;
  pooled_.full_cycles_bound = joined(pooled_.full_cycles_bound, share.full_cycles_bound);
  pooled_.cycles_unfinished += share.cycles_unfinished;
  for (std::size_t i = 0; i < pooled_.by_kind.size(); ++i) {
    pooled_.by_kind[i].cycles += share.cycles_by_kind[i];
    pooled_.uncounted[i] |= share.uncounted[i];
  }
}

void Pool::add_pauses(const Share& share, PauseLog& pauses) {
  if (share.lists_pauses) {
    pooled_.run.covers.pauses = true;
    pooled_.pauses.add(share.pauses);
    pooled_.pause_log.absorb(pauses);
    from_pauses_.add(share);
  } else if (share.stated_pause_total) {
    ++runs_with_total_only_;
    pooled_.stated_pause_total.add(share.stated_pause_total);
    pooled_.stopped_time_bound = joined(pooled_.stopped_time_bound, share.stated_pause_bound);
    from_totals_.add(share);
  } else {
    ++runs_without_pauses_;
  }
}

const Analyses& Pool::finish() {
  Total<Nanos> duration;
  for (std::size_t run = 0; run < shares_.size(); ++run) {
    if (!views_.counts(run)) continue;
    const Share& share = shares_[run];
    duration.add(share.duration);
    pooled_.losses.absorb(share.losses);
    pooled_.most_pauses_in_cycle =
        std::max(pooled_.most_pauses_in_cycle, share.most_pauses_in_cycle);
    if (share.format->is_partial()) pooled_.run.format = share.format;
    add_cycles(share);
    add_pauses(share, views_.pauses_of(run));
  }
  pooled_.duration = duration.value();
  if (pooled_.run.covers.pauses) pooled_.stopped_time_bound = Bound::kExact;
  if (!pooled_.run.format->is_partial())
    pooled_.percentiles = pooled_.pause_log.percentiles(pooled_.pauses_missing());
  return analyses_;
}

Figure Pool::throughput_pct() const {
  const Measured& measured = pooled_.run.covers.pauses ? from_pauses_ : from_totals_;
  return loosened(
      {value_of(running_pct(measured.paused.value_or_zero(), measured.duration.value())),
       bound_on_running(pooled_.stopped_time_bound)},
      pooled_.losses.doubts().bound_on(Basis::kShareLeft));
}

}  // namespace gcconv
