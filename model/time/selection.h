// Choosing runs by process, and records by time.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/records/sink.h"
#include "model/time/time_bound.h"

namespace gcconv {

struct Selection {
  std::optional<TimeBound> since;  // records that start at this time or later
  std::optional<TimeBound> until;  // records that start before this time
  bool overlapping = false;        // also stops that began earlier, and reach into the window
  std::vector<Count> pids;
  std::function<bool(std::string_view)> process;

  bool has_window() const { return since || until; }
  bool everything() const { return !has_window() && pids.empty() && !process; }
  // Whether the input must be read once beforehand, to learn where its runs end or what they are
  // called.
  bool needs_survey() const {
    return process || (since && since->needs_end()) || (until && until->needs_end());
  }
};

// Keeps the final state of each run, in the order they were opened.
class Survey final : public Destination {
 public:
  // It must find the same runs as the reading that follows, which may take a profiler's too.
  explicit Survey(bool needs_gc = true) : needs_gc_(needs_gc) {}

  Wants wants() const override { return needs_gc_ ? kWantsNoDetail : kWantsAllocations; }
  std::unique_ptr<RunSink> open_run(const Run& run) override;

  std::deque<Run> runs;

 private:
  bool needs_gc_;
};

// Stands between readers and a command. Adds the derived samples, then passes on what is selected.
class SelectingDestination final : public Destination {
 public:
  // `surveyed` is empty, or from a Survey of the same input.
  SelectingDestination(const Selection& selection, std::deque<Run> surveyed, Destination& next,
                       Diagnostics& diagnostics)
      : selection_(selection),
        surveyed_(std::move(surveyed)),
        next_(next),
        diagnostics_(diagnostics) {}

  Wants wants() const override {
    Wants wanted = next_.wants();
    wanted.every_sample |= selection_.has_window();
    return wanted;
  }
  std::unique_ptr<RunSink> open_run(const Run& run) override;
  void on_saved_summary(std::span<const NamedValue> metrics) override;

  // Whether every open run has gone past --until. A later run may still lie in the window: on a
  // clock of its own if --until is an offset, or if the input is several processes' logs end to
  // end.
  bool is_past_window() const {
    return selection_.until && open_runs_ > 0 && runs_past_window_ == open_runs_;
  }
  // Whether the runs came one after another, with no pod's or host's name.
  bool has_one_sender() const { return has_one_sender_; }

  Count runs_selected() const { return selected_; }
  // Why the last run that was left out is, if one was.
  const std::string& why_left_out() const { return why_left_out_; }

 private:
  class Sink;

  const Selection& selection_;
  std::deque<Run> surveyed_;
  Destination& next_;
  Diagnostics& diagnostics_;
  std::size_t opened_ = 0;
  Count selected_ = 0;
  Count open_runs_ = 0;
  Count runs_past_window_ = 0;  // of those
  bool has_one_sender_ = true;
  std::string why_left_out_;
};

}  // namespace gcconv
