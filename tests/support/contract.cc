#include "tests/support/contract.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/analysis/core/iterations.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/hotspot/profile.h"

namespace gcconv::test {
namespace {

// The earliest date that saved records can hold, in its earliest zone.
constexpr WallTime kEarliestSaved = std::chrono::sys_days(std::chrono::year(1899) / 12 / 31);

// The clauses that not every reader can keep on every input.
struct Clauses {
  bool pauses_in_order = false;
  bool run_holds_records = false;       // no record lies outside `first` and `last`
  bool run_holds_cycle_starts = false;  // ...not even the start of a cycle
  bool stop_holds_its_wait = false;     // time_to_safepoint is at most the safepoint's duration
  bool pauses_come_first = false;       // before the safepoint and the cycle that they are part of
  bool pauses_apart = false;            // none starts before the previous one has ended
  bool cycles_share_pauses = false;     // cycles claim no more pause time than has arrived
  bool always_elapsed = false;          // every time has `elapsed`, and it is not negative
  bool always_dated = false;            // every time has `wall`, as has the run when it is opened
  WallTime earliest_date = kEarliestSaved;
  Nanos rounding{};  // by how much times may seem to break these clauses
};

// Logs and saved records are passed on line by line, with nothing to sort or to cross-check them.
// So they keep the clauses on order and extent only when they are sound. These are known gaps:
// - a changed digit can put pauses out of order, or make a wait longer than its safepoint;
// - a log or a saved file that is cut can give a record that reaches outside its run;
// - a concurrent cycle whose first lines were rotated away starts before its run;
// - a log without uptimes whose first line ends a pause gives that pause a negative `elapsed`.
Clauses clauses_for_lines(bool sound) {
  return {
      .pauses_in_order = sound,
      .run_holds_records = sound,
      .stop_holds_its_wait = sound,
      .pauses_come_first = sound,
      // A start is worked out from the line that ends a record, which is stamped in milliseconds.
      .rounding = std::chrono::milliseconds(1)};
}

Clauses clauses_for(const Run& run, Strictness strictness) {
  if (strictness == Strictness::kBounds) return {};
  const bool sound = strictness == Strictness::kSoundInput;
  const bool jfr = hotspot::is_recording(run.format);
  const bool is_dotnet = std::ranges::count(dotnet::kProfile.formats, run.format) > 0;
  if (run.replayed || !(jfr || is_dotnet)) return clauses_for_lines(sound);
  return {.pauses_in_order = true,
          .run_holds_records = true,
          .run_holds_cycle_starts = true,
          .stop_holds_its_wait = true,
          .pauses_come_first = sound,
          .pauses_apart = is_dotnet,
          .cycles_share_pauses = is_dotnet,
          .always_elapsed = true,
          .always_dated = jfr,
          .earliest_date = WallTime{}};
}

}  // namespace

class ContractCheck::Sink final : public RunSink {
 public:
  Sink(ContractCheck& check, const Run& run, std::unique_ptr<RunSink> next)
      : check_(check), next_(std::move(next)), clauses_(clauses_for(run, check.strictness_)) {
    require(!clauses_.always_dated || run.first.wall,
            "a run was opened before its start was known");
  }

  void on_pause(const Pause& pause) override {
    ++check_.pauses_;
    check_span(pause.start, pause.duration);
    check_sizes(pause.heap);
    // A phase may have only a duration.
    for (const Phase& phase : pause.phases)
      check_span(phase.start.elapsed ? phase.start : pause.start, phase.duration);
    if (const std::optional<Nanos> start = pause.start.elapsed) {
      require(!clauses_.pauses_in_order || *start + clauses_.rounding >= last_pause_start_,
              "pauses are out of order");
      require(!clauses_.pauses_apart || start >= last_pause_end_, "pauses overlap");
      last_pause_start_ = start;
      last_pause_end_ = *start + pause.duration;
    }
    // The kind counts too, as generational Shenandoah gives one id to a young and an old cycle.
    const bool its_cycle_ended =
        pause.gc_id && pause.gc_id == last_complete_id_ && pause.kind == last_complete_kind_;
    require(!clauses_.pauses_come_first || !its_cycle_ended, "a pause came after its cycle");
    paused_.add(pause.duration);
    iterations_.on_pause(pause);
    next_->on_pause(pause);
  }

  void on_cycle(const Cycle& cycle) override {
    ++check_.other_records_;
    const std::optional<Nanos> earliest_before = earliest_;
    check_span(cycle.start, cycle.duration.value_or(Nanos{}));
    check_sizes(cycle.heap);
    for (const Spaces::Entry& space : cycle.spaces.entries()) check_sizes(space.sizes);
    for (const Phase& phase : cycle.phases) check_span(phase.start, phase.duration);
    if (!clauses_.run_holds_cycle_starts) earliest_ = earliest_before;
    require(plausible(cycle.pause_time.value_or(Nanos{})), "impossible pause time");
    require(cycle.allocated.value_or(0) >= 0, "negative allocation");
    require(plausible_size(cycle.promoted.value_or(0)), "impossible promotion");
    claimed_by_cycles_.add(cycle.pause_time);
    require(!clauses_.cycles_share_pauses ||
                claimed_by_cycles_.value_or_zero() <= paused_.value_or_zero(),
            "cycles claim more pause time than the pauses before them");
    if (cycle.complete) {
      last_complete_id_ = cycle.gc_id;
      last_complete_kind_ = cycle.kind;
    }
    iterations_.on_cycle(cycle);
    next_->on_cycle(cycle);
  }

  void on_safepoint(const Safepoint& safepoint) override {
    ++check_.other_records_;
    check_span(safepoint.start, safepoint.duration);
    const Nanos reaching = safepoint.time_to_safepoint.value_or(Nanos{});
    require(
        plausible(reaching) && (!clauses_.stop_holds_its_wait || reaching <= safepoint.duration),
        "impossible time to safepoint");
    if (clauses_.pauses_come_first && safepoint.start.elapsed) {
      require(
          last_pause_start_ <= *safepoint.start.elapsed + safepoint.duration + clauses_.rounding,
          "a safepoint came after a later pause");
    }
    next_->on_safepoint(safepoint);
  }

  void on_totals(const Totals& totals) override {
    ++check_.other_records_;
    check_span(totals.start, totals.duration.value_or(Nanos{}));
    check_sizes(totals.heap);
    require(plausible(totals.pause_time.value_or(Nanos{})), "impossible pause time");
    next_->on_totals(totals);
  }

  void on_stall(const Stall& stall) override {
    check_span(stall.start, stall.duration);
    next_->on_stall(stall);
  }

  void on_sample(const Sample& sample) override {
    check_span(sample.start, {});
    require(std::isfinite(sample.value), "a sample is not finite");
    next_->on_sample(sample);
  }

  void on_statistic(const Statistic& statistic) override {
    check_span(statistic.start, {});
    next_->on_statistic(statistic);
  }

  void on_marker(const Marker& marker) override {
    check_span(marker.start, marker.duration);
    next_->on_marker(marker);
  }

  void on_loss(const Loss& loss) override {
    // One that cannot be placed has no time.
    if (loss.start.elapsed) check_span(loss.start, loss.duration);
    require(loss.count.value_or(1) > 0, "a loss is of nothing");
    next_->on_loss(loss);
  }

  void on_setting(const Setting& setting) override {
    require(!setting.name.empty(), "a setting has no name");
    next_->on_setting(setting);
  }

  void on_allocation(const Allocation& allocation) override {
    check_span(allocation.start, {});
    require(plausible_size(allocation.bytes.value_or(0)), "impossible size");
    require(allocation.table != nullptr, "an allocation has no table");
    next_->on_allocation(allocation);
  }

  void on_iteration(const Iteration& iteration) override {
    check_span(iteration.start, iteration.duration.value_or(Nanos{}));
    iterations_.on_iteration(iteration);
    next_->on_iteration(iteration);
  }

  void finish(const Run& run) override {
    require(!finished_, "a run was finished twice");
    check_time(run.first);
    check_time(run.last);
    if (clauses_.run_holds_records) {
      require(
          !earliest_ || (run.first.elapsed && run.first.elapsed <= *earliest_ + clauses_.rounding),
          "a record starts before its run");
      require(!latest_ || *latest_ - clauses_.rounding <= run.last.elapsed,
              "a record ends after its run");
      require(run.first.elapsed <= run.last.elapsed, "a run ends before it starts");
    }
    check_iterations(run);
    finished_ = true;
    ++check_.finished_runs_;
    next_->finish(run);
  }

 private:
  void require(bool holds, const char* otherwise) {
    if (!holds && check_.breach_.empty()) check_.breach_ = otherwise;
  }

  // Sinks add times and sizes without a check for overflow, so readers must bound them.
  void check_time(const Stamp& time) {
    const Nanos elapsed = time.elapsed.value_or(Nanos{});
    const Nanos least = clauses_.always_elapsed ? Nanos{} : -kMaxElapsed;
    require(elapsed >= least && elapsed <= kMaxElapsed, "impossible elapsed time");
    const WallTime wall = time.wall.value_or(WallTime{});
    require(wall >= clauses_.earliest_date && wall <= kMaxWallTime, "impossible date");
    require(time.elapsed || !(time.wall || clauses_.always_elapsed), "no elapsed time");
    require(time.wall || !clauses_.always_dated, "no date");
  }

  void check_span(const Stamp& start, Nanos duration) {
    require(!finished_, "a record came after the end of its run");
    require(plausible(duration), "impossible duration");
    check_time(start);
    if (!start.elapsed || !check_.breach_.empty()) return;
    earliest_ = std::min(earliest_.value_or(Nanos::max()), *start.elapsed);
    keep_max(latest_, *start.elapsed + duration);
  }

  void check_sizes(const Occupancy& sizes) {
    for (const auto& size : {sizes.before, sizes.after, sizes.committed}) {
      require(plausible_size(size.value_or(0)), "impossible size");
    }
  }

  // A benchmark's windows either give figures, or are refused with a reason.
  void check_iterations(const Run& run) {
    iterations_.finish(run);
    try {
      iterations_.result();
    } catch (const InputError& error) {
      require(*error.what() != '\0', "an error without a message");
    }
  }

  ContractCheck& check_;
  std::unique_ptr<RunSink> next_;
  Clauses clauses_;
  bool finished_ = false;
  std::optional<Nanos> earliest_;
  std::optional<Nanos> latest_;
  std::optional<Nanos> last_pause_start_;
  std::optional<Nanos> last_pause_end_;
  std::optional<GcId> last_complete_id_;
  std::optional<CycleKind> last_complete_kind_;
  Total<Nanos> paused_;
  Total<Nanos> claimed_by_cycles_;
  IterationCollector iterations_;
};

std::unique_ptr<RunSink> ContractCheck::open_run(const Run& run) {
  std::unique_ptr<RunSink> next = next_.open_run(run);
  ++runs_;
  return std::make_unique<Sink>(*this, run, std::move(next));
}

std::string ContractCheck::breach() const {
  return breach_.empty() && finished_runs_ != runs_ ? "a run was not finished" : breach_;
}

std::string breach_by(const Reader& reader, std::string_view bytes, const Wants& wants) {
  Discard discard(wants);
  ContractCheck check(discard);
  Diagnostics diagnostics;
  MemorySource source(bytes);
  BufferedInput input(source);
  Reading reading("input", check, diagnostics);
  try {
    reader(input, reading);
    if (check.runs() == 0) return "neither a run nor an error";
  } catch (const InputError& error) {
    if (*error.what() == '\0') return "an error without a message";
  }
  return check.breach();
}

}  // namespace gcconv::test
