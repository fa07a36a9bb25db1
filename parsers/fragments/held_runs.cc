#include "parsers/fragments/held_runs.h"

#include <utility>

#include "model/runtimes/hotspot/profile.h"

namespace gcconv::fragments {

void HeldRuns::start_run() {
  end_run();
  active_ = true;
  current_ = std::make_shared<TextRun>(
      reading_, origin_,
      Run{.format = format_, .runtime = &hotspot::kProfile, .covers = {.cycles = false}},
      TextRun::Opens::kLater);
  put_off([run = current_.get()] { run->open(); });
}

void HeldRuns::end_run() {
  if (has_run()) put_off([ended = std::exchange(current_, nullptr)] { ended->finish(); });
}

bool HeldRuns::is_repeat(const Sighting& record, Step step, const Position& where) {
  if (!memory_.is_repeat(record, step)) return false;
  report(Problem::kRepeated, std::string(kRepeatWarning), where);
  return true;
}

void HeldRuns::report(Problem problem, std::string message, const Position& where) {
  put_off([this, problem, message = std::move(message), where] {
    reading_.report_at(problem, where, message);
  });
}

void HeldRuns::put_off(std::function<void()> step) {
  if (released_) return step();
  held_.push_back(std::move(step));
  if (held_.size() >= kMostHeld) release();
}

void HeldRuns::release() {
  if (held_.empty() || origin_.has_log()) return;
  released_ = true;
  for (const std::function<void()>& step : std::exchange(held_, {})) step();
}

void HeldRuns::finish() {
  end_run();
  release();
  held_.clear();
  memory_ = {};
  released_ = active_ = false;
}

}  // namespace gcconv::fragments
