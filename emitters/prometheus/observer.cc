#include "emitters/prometheus/observer.h"

#include <algorithm>

namespace gcconv::prometheus {

void Observer::on_pause(const Pause& pause) {
  const Stamp end = pause.start.shifted(pause.duration);
  observe({FamilyId::kPauses, pause.kind.value_or(CycleKind::kUnknown)}, end,
          pause.duration.count());
  observe({FamilyId::kLongestPause}, end, pause.duration.count());
  if (pause.cpu) observe({FamilyId::kCpu}, end, (pause.cpu->user + pause.cpu->system).count());
}

void Observer::on_cycle(const Cycle& cycle) {
  const Stamp end = cycle.start.shifted(cycle.duration.value_or(Nanos{}));
  observe_known({FamilyId::kAllocated}, end, cycle.allocated);
  observe_known({FamilyId::kPromoted}, end, cycle.promoted);
  if (cycle.sampled_cpu) observe({FamilyId::kCpu}, end, cycle.sampled_cpu->count());
  counted_.add(cycle);
  if (!cycle.complete) return;
  observe({FamilyId::kCycles, cycle.kind}, end, 1);
  observe_known({FamilyId::kHeapAfter}, end, cycle.heap.after);
  observe_known({FamilyId::kHeapCommitted}, end, cycle.heap.committed);
}

void Observer::on_safepoint(const Safepoint& safepoint) {
  observe({FamilyId::kSafepoints}, safepoint.start.shifted(safepoint.duration),
          safepoint.duration.count());
}

void Observer::on_stall(const Stall& stall) {
  if (is_for_memory(stall.kind))
    observe({FamilyId::kStalls}, stall.start.shifted(stall.duration), stall.duration.count());
}

void Observer::on_totals(const Totals& totals) {
  const Stamp end = totals.start.shifted(totals.duration.value_or(Nanos{}));
  counted_.add(totals);
  may_overcount_full_cycles_ |= totals.full_cycles_bound == Bound::kAtMost;
  for (const auto& [kind, count] : CountedKinds::counts_in(totals))
    observe_known({FamilyId::kCycles, kind}, end, count);
  observe_known({FamilyId::kHeapAfter}, end, totals.heap.after);
  observe_known({FamilyId::kHeapCommitted}, end, totals.heap.committed);
}

void Observer::on_loss(const Loss& loss) {
  const Stamp end = loss.start.shifted(loss.duration);
  observe({FamilyId::kLosses}, end, 1);
  observe({FamilyId::kIncomplete}, end, 1);
}

bool Observer::is_known_series(SeriesKey key, const Run& run) const {
  if (key.family == FamilyId::kAllocated) return run.covers.allocation;
  if (key.family != FamilyId::kCycles) return true;
  if (key.kind == CycleKind::kFull && may_overcount_full_cycles_) return false;
  return !counted_.leaves_out(key.kind, run);
}

std::vector<SeriesKey> Observer::series_from_zero(const Run& run) const {
  const Coverage& covers = run.covers;
  std::vector<SeriesKey> keys{{FamilyId::kLosses}};
  for (const CycleKind kind :
       {CycleKind::kYoung, CycleKind::kMixed, CycleKind::kOld, CycleKind::kFull}) {
    if (covers.pauses) keys.push_back({FamilyId::kPauses, kind});
    if (covers.cycles && !counted_.leaves_out(kind, run)) keys.push_back({FamilyId::kCycles, kind});
  }
  if (covers.pauses) keys.push_back({FamilyId::kLongestPause});
  if (covers.safepoints) keys.push_back({FamilyId::kSafepoints});
  if (covers.stalls) keys.push_back({FamilyId::kStalls});
  return keys;
}

}  // namespace gcconv::prometheus
