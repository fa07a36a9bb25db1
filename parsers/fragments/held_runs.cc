#include "parsers/fragments/held_runs.h"

#include <utility>

#include "model/runtimes/hotspot/profile.h"
#include "parsers/run_losses.h"

namespace gcconv::fragments {

void HeldRuns::start_run() {
  end_run();
  active_ = true;
  current_ = std::make_shared<OpenRun>();
  current_->info = {.format = format_,
                    .runtime = &hotspot::kProfile,
                    .pid = origin_.pid,
                    .label = reading_.intern(origin_.label),
                    .covers = {.cycles = false}};
  put_off([this, open = current_.get()] { open->sink = reading_.open_run(open->info); });
}

void HeldRuns::end_run() {
  if (!has_run()) return;
  put_off([this, ended = std::exchange(current_, nullptr)] {
    RunLosses(reading_, ended->info).finish(*ended->sink);
    ended->sink->finish(ended->info);
  });
}

void HeldRuns::report(Problem problem, std::string message, const Position& where) {
  put_off([this, problem, message = std::move(message), where] {
    const Name file_being_read = reading_.file();
    reading_.set_file(where.file);
    reading_.report(problem, message, where.line);
    reading_.set_file(file_being_read);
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
  released_ = active_ = false;
}

}  // namespace gcconv::fragments
