#include "model/runtimes/hotspot/derived_samples.h"

#include <algorithm>
#include <utility>

#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {

void DerivedSamples::on_cycle(const Cycle& cycle) {
  ForwardingSink::on_cycle(cycle);
  if (!cycle.complete) return;
  sample_.start = cycle.start;
  sample_.gc_id = cycle.gc_id;
  if (cycle.collector == kG1 && !cycle.type.empty()) emit("g1_young_type", 1, cycle.type);
  if (cycle.collector == kZgc) zgc(cycle);
  if (cycle.collector == kShenandoah) shenandoah(cycle);
  if (cycle.collector == kCms) cms(cycle);
}

void DerivedSamples::cms(const Cycle& cycle) {
  if (cycle.kind == CycleKind::kYoung) return cms_young(cycle);
  // What was freed hides what was allocated.
  previous_.old_after_young = cycle.spaces[kOldSpace].after;
  if (cycle.kind == CycleKind::kOld) cms_background(cycle);
  // A young collection that became a full one still began a period.
  if (cycle.kind == CycleKind::kFull) previous_.young_start = cycle.start.elapsed;
}

void DerivedSamples::on_loss(const Loss& loss) {
  ForwardingSink::on_loss(loss);
  previous_ = {};
}

void DerivedSamples::emit(SampleName kind, double value, Name detail) {
  sample_.kind = kind;
  sample_.detail = detail;
  sample_.value = value;
  on_sample(sample_);
}

void DerivedSamples::zgc(const Cycle& cycle) {
  if (cycle.cause == "Warmup") {
    emit("zgc_warmup_cycle", static_cast<double>(++warmup_cycles_));
  }
  if (cycle.kind != CycleKind::kOld) return;
  if (cycle.duration) {
    emit("zgc_cycle_duration_avg_ms", zgc_duration_.add(to_millis(*cycle.duration)));
  }
  if (!cycle.start.elapsed) return;
  if (cycle.gc_id == 0 && run_.elapsed_is_uptime) previous_.old_end = Nanos{};
  if (previous_.old_end && cycle.duration) {
    emit("zgc_idle_before_cycle_s",
         to_seconds(std::max(*cycle.start.elapsed - *previous_.old_end, Nanos{})));
  }
  previous_.old_end = *cycle.start.elapsed + cycle.duration.value_or(Nanos{});
}

void DerivedSamples::finish(const Run& run) {
  if (!every_sample_) emit_last_of_cms_young();
  ForwardingSink::finish(run);
}

void DerivedSamples::cms_young(const Cycle& cycle) {
  // Passing these seven on after each young collection is a twelfth of the work on a CMS log.
  const auto add = [&](SampleName kind, DecayingAverage& average, double value) {
    average.add(value);
    if (every_sample_) emit(kind, *average.value());
  };
  const std::optional<Nanos> last_start = std::exchange(previous_.young_start, cycle.start.elapsed);
  if (last_start && cycle.start.elapsed > last_start)
    add("cms_young_period_ms", young_period_, to_millis(*cycle.start.elapsed - *last_start));
  if (cycle.duration) add("cms_young_duration_ms", young_duration_, to_millis(*cycle.duration));
  if (cycle.promoted)
    add("cms_young_promoted_bytes", promoted_, static_cast<double>(*cycle.promoted));

  // While a sweep runs, the old generation shrinks between pauses and the growth cannot be told.
  const Occupancy& old = cycle.spaces[kOldSpace];
  const std::optional<Bytes> last_old = std::exchange(previous_.old_after_young, old.after);
  if (last_old && old.before >= last_old)
    add("cms_direct_allocated_bytes", direct_allocated_,
        static_cast<double>(*old.before - *last_old));
  if (every_sample_) emit_cms_rates();
}

void DerivedSamples::emit_last_of_cms_young() {
  const auto emit_last = [&](SampleName kind, const DecayingAverage& average) {
    if (average.value()) emit(kind, *average.value());
  };
  emit_last("cms_young_period_ms", young_period_);
  emit_last("cms_young_duration_ms", young_duration_);
  emit_last("cms_young_promoted_bytes", promoted_);
  emit_last("cms_direct_allocated_bytes", direct_allocated_);
  emit_cms_rates();
}

void DerivedSamples::emit_cms_rates() {
  if (!young_period_.value() || !promoted_.value()) return;
  const double per_second = 1000 / *young_period_.value();
  emit("cms_promotion_rate_bytes_per_s", *promoted_.value() * per_second);
  if (const std::optional<double> direct = direct_allocated_.value()) {
    emit("cms_allocation_rate_bytes_per_s", *direct * per_second);
    emit("cms_consumption_rate_bytes_per_s", (*promoted_.value() + *direct) * per_second);
  }
}

void DerivedSamples::cms_background(const Cycle& cycle) {
  const std::optional<Nanos> last_start = std::exchange(previous_.old_start, cycle.start.elapsed);
  if (last_start && cycle.start.elapsed > last_start) {
    emit("cms_cycle_period_ms", cycle_period_.add(to_millis(*cycle.start.elapsed - *last_start)));
  }
  if (!cycle.duration) return;
  emit("cms_cycle_duration_ms", cycle_duration_.add(to_millis(*cycle.duration)));
  const auto sweep = std::ranges::find(cycle.phases, Name("Concurrent Sweep"), &Phase::name);
  if (sweep != cycle.phases.end() && cycle.start.elapsed &&
      sweep->start.elapsed >= cycle.start.elapsed) {
    emit("cms_cycle_to_sweep_ms",
         to_sweep_.add(to_millis(*sweep->start.elapsed - *cycle.start.elapsed)));
  }
}

void DerivedSamples::shenandoah(const Cycle& cycle) {
  // A recording has this cause where a log has the trigger.
  if (!cycle.cause.empty() && cycle.cause != "Concurrent GC") {
    emit("shenandoah_trigger", 1, cycle.cause);
  }
  if (cycle.failure != Failure::kNone) emit("shenandoah_degenerated", 1, cycle.type);
  if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated) {
    emit("shenandoah_full", 1, cycle.type);
  }
}

}  // namespace gcconv::hotspot
