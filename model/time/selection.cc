#include "model/time/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/records/profile.h"
#include "model/records/time_text.h"

namespace gcconv {
namespace {

class SurveySink final : public RunSink {
 public:
  explicit SurveySink(Run& kept) : kept_(kept) {}
  void finish(const Run& run) override { kept_ = run; }

 private:
  Run& kept_;
};

std::string describe_span(const Run& run) {
  if (run.first.wall && run.last.wall) {
    return fmt::format("goes from {} to {}", time_text(*run.first.wall, run.first.zone),
                       time_text(*run.last.wall, run.last.zone));
  }
  return fmt::format("lasts {:.3f} s", to_seconds(*run.last.elapsed - *run.first.elapsed));
}

}  // namespace

std::unique_ptr<RunSink> Survey::open_run(const Run& /*run*/) {
  return std::make_unique<SurveySink>(runs.emplace_back());
}

// Decides at a run's first record, when enough is known of it, and only then opens the next sink.
class SelectingDestination::Sink final : public UniformSink<Sink> {
 public:
  Sink(SelectingDestination& owner, const Run& live, const Run* surveyed)
      : owner_(owner),
        selection_(owner.selection_),
        live_(live),
        best_known_(surveyed != nullptr ? *surveyed : live) {}

  template <typename Record>
  void on_record(const Record& record) {
    if (keeps(record.start)) send(next(), record);
  }

  void on_pause(const Pause& pause) override { pass_on_stop(pause, pause_overhang_); }
  void on_safepoint(const Safepoint& safepoint) override {
    pass_on_stop(safepoint, safepoint_overhang_);
  }
  void on_stall(const Stall& stall) override {
    if (keeps(stall.start, stall.spread.value_or(stall.duration))) next().on_stall(stall);
  }

  // Settings hold in any window, but are no reason to show a run that lies outside it.
  void on_setting(const Setting& setting) override { settings_.push_back(setting); }

  // The part of a loss that lies in the window is still a loss.
  void on_loss(const Loss& loss) override {
    if (!loss.start.elapsed) return untimed_losses_.push_back(loss);
    if (!selected()) return;
    const Stamp end = loss.start.shifted(loss.duration);
    if (loss.duration > Nanos{} && before_window(end) >= Nanos{}) return;
    if (loss.kind == LossKind::kGap && since_ && until_ && before_window(loss.start) >= Nanos{} &&
        after_window(end) >= Nanos{}) {
      owner_.diagnostics_.report(
          Problem::kWindowInGap, loss.where,
          "the time window lies wholly in a part of the log that is missing");
      is_in_gap_ = true;
    }
    Loss part = loss;
    const Nanos early = std::clamp(before_window(part.start), Nanos{}, part.duration);
    part.start = part.start.shifted(early);
    part.duration -= early;
    part.duration -= std::clamp(after_window(end), Nanos{}, part.duration);
    if (keeps(part.start)) next().on_loss(part);
  }

  void finish(const Run& run) override {
    --owner_.open_runs_;
    if (is_past_window_) --owner_.runs_past_window_;
    if (!selected()) return;
    if (!next_ && (before_window(run.last) > Nanos{} || after_window(run.first) > Nanos{})) {
      owner_.why_left_out_ = fmt::format("nothing lies in the time window: run {} {}",
                                         run.id.number, describe_span(run));
      return;
    }
    RunSink& sink = next();
    clipped_ = clip(run);
    const auto at_cut_edges = [&](Overhang found, Overhang earlier) {
      return Overhang{before_window(run.first) > Nanos{} ? found.at_start : earlier.at_start,
                      after_window(run.last) > Nanos{} ? found.past_end : earlier.past_end};
    };
    clipped_.pause_overhang = at_cut_edges(pause_overhang_, run.pause_overhang);
    clipped_.safepoint_overhang = at_cut_edges(safepoint_overhang_, run.safepoint_overhang);
    if (is_in_gap_) clipped_.covers = {.cycles = false};
    for (const Loss& loss : untimed_losses_) sink.on_loss(loss);
    for (Setting& setting : settings_) {
      setting.start = clipped_.first;
      sink.on_setting(setting);
    }
    sink.finish(clipped_);
  }

 private:
  // A stop that straddles an edge of the window still takes its share of the window's time.
  void pass_on_stop(const auto& stop, Overhang& overhang) {
    const bool kept = keeps(stop.start, stop.duration);
    if (kept) send(next(), stop);
    if (!*selected_ || !selection_.has_window()) return;
    const Stamp end = stop.start.shifted(stop.duration);
    const Nanos past_end = std::clamp(after_window(end), Nanos{}, stop.duration);
    if (kept) overhang.past_end = past_end;
    if (!kept && before_window(stop.start) > Nanos{})
      overhang.at_start = std::max(-before_window(end) - past_end, Nanos{});
  }

  bool selected() {
    if (!selected_) selected_ = decide();
    return *selected_;
  }

  bool decide() {
    const Run& run = best_known_;
    if ((!selection_.pids.empty() &&
         std::ranges::find(selection_.pids, run.pid) == selection_.pids.end()) ||
        (selection_.process && !selection_.process(run.process.view()) &&
         (run.entry_assembly.empty() || !selection_.process(run.entry_assembly.view())))) {
      owner_.why_left_out_ =
          "no process with GC data matches --pid and --process; summary lists those there are";
      return false;
    }
    try {
      const PlacedWindow window(selection_.since, selection_.until, run);
      since_ = window.since;
      until_ = window.until;
      if (window.is_empty) {
        owner_.why_left_out_ =
            fmt::format("--since {} is not before --until {} in run {}, which {}", since_->text,
                        until_->text, run.id.number, describe_span(run));
        return false;
      }
    } catch (const InputError& error) {
      owner_.diagnostics_.report(Problem::kFailure, {.file = run.id.source}, error.what());
      return false;
    }
    return true;
  }

  // How long before the window's start, or after its end, `stamp` is. Negative inside it.
  Nanos before_window(const Stamp& stamp) const {
    return since_ ? -since_->distance_to(stamp).value_or(-kMaxElapsed) : -kMaxElapsed;
  }
  Nanos after_window(const Stamp& stamp) const {
    return until_ ? until_->distance_to(stamp).value_or(kMaxElapsed) : -kMaxElapsed;
  }

  bool keeps(const Stamp& start, Nanos duration = {}) {
    if (!selected()) return false;
    const Nanos reach = selection_.overlapping ? duration : Nanos{};
    if (until_ && start.elapsed && after_window(start) >= Nanos{} &&
        !std::exchange(is_past_window_, true))
      ++owner_.runs_past_window_;
    if (before_window(start) > reach || after_window(start) >= Nanos{}) return false;
    if (!first_kept_) first_kept_ = start;
    last_kept_ = start;
    return true;
  }

  // The window's edges are measured from records near them, as zone and clock can change in a run.
  Run clip(Run run) const {
    if (before_window(run.first) > Nanos{} || after_window(run.last) > Nanos{})
      run.time_without_allocation.reset();
    if (const Stamp near = first_kept_.value_or(run.first);
        since_ && near.elapsed && since_->shift != Nanos{}) {
      run.around = *near.elapsed + before_window(near) - since_->shift;
    }
    if (before_window(run.first) > Nanos{}) {
      const Stamp near = first_kept_.value_or(run.first);
      const Stamp edge = near.shifted(before_window(near));
      if (edge.elapsed && run.first.elapsed)
        run.cut_from_start = *edge.elapsed - *run.first.elapsed;
      run.first = edge;
      // The first collection's figure reaches back to before the window.
      if (run.allocation_bound == Bound::kExact) run.allocation_bound = Bound::kEstimate;
    }
    if (after_window(run.last) > Nanos{}) {
      const Stamp near = last_kept_.value_or(run.first);
      run.last = near.shifted(-after_window(near));
      run.allocated_after_last_cycle.reset();
      run.covers.allocation_to_end = false;
    }
    return run;
  }

  RunSink& next() {
    if (!next_) {
      clipped_ = clip(live_);
      next_ = owner_.next_.open_run(clipped_);
      ++owner_.selected_;
    }
    // A live view shows these before the run is over.
    clipped_.covers = live_.covers;
    clipped_.collector = live_.collector;
    clipped_.heap_max = live_.heap_max;
    return *next_;
  }

  SelectingDestination& owner_;
  const Selection& selection_;
  const Run& live_;
  const Run& best_known_;
  std::optional<bool> selected_;
  bool is_past_window_ = false;
  std::optional<TimeBound> since_;
  std::optional<TimeBound> until_;
  std::optional<Stamp> first_kept_;
  std::optional<Stamp> last_kept_;
  Overhang pause_overhang_;
  Overhang safepoint_overhang_;
  std::vector<Setting> settings_;
  std::vector<Loss> untimed_losses_;  // which hold in any window, like the settings
  bool is_in_gap_ = false;
  Run clipped_;
  std::unique_ptr<RunSink> next_;
};

std::unique_ptr<RunSink> SelectingDestination::open_run(const Run& run) {
  const std::size_t index = opened_++;
  std::unique_ptr<RunSink> sink;
  if (selection_.everything()) {
    ++selected_;
    sink = next_.open_run(run);
  } else {
    has_one_sender_ &= ++open_runs_ == 1 && run.label.empty();
    sink =
        std::make_unique<Sink>(*this, run, index < surveyed_.size() ? &surveyed_[index] : nullptr);
  }
  if (run.replayed || !wants().metrics || run.runtime->with_derived_samples == nullptr) return sink;
  return run.runtime->with_derived_samples(run, wants(), std::move(sink));
}

void SelectingDestination::on_saved_summary(std::span<const NamedValue> metrics) {
  if (!selection_.everything()) {
    throw InputError(
        "a saved summary has no records to choose from; leave out the time "
        "window, --pid and --process");
  }
  next_.on_saved_summary(metrics);
  ++selected_;
}

}  // namespace gcconv
