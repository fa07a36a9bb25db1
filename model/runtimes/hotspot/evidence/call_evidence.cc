#include "model/runtimes/hotspot/evidence/call_evidence.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "model/runtimes/hotspot/samples.h"

namespace gcconv::hotspot {
namespace {

// Calls that a steady load sets off, as for direct buffers, vary by more.
bool are_alike(Nanos one, Nanos other) {
  constexpr int kPartOfPeriod = 200;
  return std::chrono::abs(one - other) <= other / kPartOfPeriod;
}

}  // namespace

// RMI waits from the end of the last collection of the whole heap. Other timers go from start to
// start, or from end to start.
void CallEvidence::on_cycle(const Cycle& cycle) {
  if (!cycle.complete || !cycle.start.elapsed ||
      (cycle.kind != CycleKind::kFull && cycle.kind != CycleKind::kOld))
    return;
  const Nanos start = *cycle.start.elapsed;
  const Nanos idle =
      start -
      std::exchange(last_whole_heap_, start + cycle.duration.value_or(Nanos{})).value_or(Nanos{});
  if (cycle.cause_class != CauseClass::kProgram) return;
  const std::optional<Nanos> last = std::exchange(last_call_, start);
  const Gaps gaps{start - last.value_or(Nanos{}), idle};
  const std::optional<Gaps> before =
      std::exchange(last_gaps_, last ? std::optional(gaps) : std::nullopt);
  const bool is_hourly = are_alike(idle, kPeriodOfRmi);
  compared_ += before || is_hourly ? 1 : 0;
  if (is_hourly || (before && (are_alike(gaps.from_call, before->from_call) ||
                               are_alike(gaps.idle, before->idle)))) {
    ++regular_;
    period_ = is_hourly ? kPeriodOfRmi : gaps.from_call;
  }
}

void CallEvidence::on_sample(const Sample& sample) {
  if (sample.kind == SampleName("explicit_gc_call")) callers.add(sample.detail);
}

std::optional<Nanos> CallEvidence::period() const {
  return 2 * regular_ > compared_ ? std::optional(period_) : std::nullopt;
}

}  // namespace gcconv::hotspot
