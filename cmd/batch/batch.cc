#include "cmd/batch/batch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "model/records/quantities.h"

namespace gcconv {
namespace {

// How many sources each thread may finish ahead of the one whose turn it is. With the size of a
// Buffer, this caps the output that waits in memory.
constexpr std::size_t kLookahead = 16;
constexpr Count kMaxThreads = 256;

// A survey takes a second reading, and a pipe allows one.
void keep_in_memory(InputFile& file) {
  constexpr std::size_t kLimit = kGiB;
  struct Copy {
    explicit Copy(Name path) : file(std::string(path.view()), waiter) {}
    Waiter waiter;
    FileSource file;
    BufferedInput bytes{file};
  };
  file.open_member = [path = file.path, copy = std::shared_ptr<Copy>()]() mutable {
    if (!copy) copy = std::make_shared<Copy>(path);
    const std::string_view all = copy->bytes.peek(kLimit + 1);
    if (all.size() > kLimit) {
      throw InputError("this selection keeps a pipe in memory, up to 1 GiB; name a file instead");
    }
    return std::make_unique<MemorySource>(all);
  };
  file.rereadable = true;
}

// For --follow with --since -5m: places that time by where the log ends now. A pipe has no end, so
// there it counts back from the present. The result has the runs of a log without dates.
Survey start_near_end(const Source& source, Inputs& inputs) {
  std::optional<TimeBound>& since = inputs.selection.since;
  Survey survey;
  if (!since || since->kind != TimeBound::Kind::kFromEnd) return survey;
  std::optional<WallTime> end;
  if (source.files.front().rereadable) {
    ReadSettings so_far = inputs.settings;
    so_far.follow = false;
    Diagnostics ignored;
    Waiter waiter;
    SourceReader(so_far, survey, ignored, waiter).read(source);
    for (const Run& run : survey.runs) keep_max(end, run.last.wall);
  } else {
    end = std::chrono::system_clock::now();
  }
  if (!end) return survey;
  const bool is_local =
      std::ranges::any_of(survey.runs, [](const Run& run) { return !run.last.zone.known(); });
  since->kind = is_local ? TimeBound::Kind::kLocal : TimeBound::Kind::kUtc;
  since->value = end->time_since_epoch() - since->value;
  return Survey();
}

class Batch {
 public:
  Batch(const Context& context, Inputs inputs, const MakeJob& make_job)
      : context_(context), inputs_(std::move(inputs)), make_job_(make_job) {}

  Outcome run(std::size_t threads) {
    lookahead_ = kLookahead * threads;
    has_workers_ = threads > 1;
    context_.console.begin_progress(inputs_.files, inputs_.bytes);
    {
      std::vector<std::thread> workers;
      try {
        for (std::size_t i = 1; i < threads; ++i)
          workers.emplace_back([this] { work_or_give_up(); });
      } catch (const std::system_error&) {
        context_.console.warn(
            fmt::format("the system allows only {} of the {} threads; going on with those",
                        workers.size() + 1, threads));
      }
      work_or_give_up();
      for (std::thread& worker : workers) worker.join();
    }
    context_.console.clear_progress(true);
    report_totals();
    return outcome_;
  }

 private:
  // One source, from its reading to its turn.
  struct Task final : Waiter {
    Task(Batch& owner, std::size_t place) : batch(owner), index(place) {}

    void on_read(std::size_t size) override {
      batch.context_.console.advance(0, static_cast<Bytes>(size));
    }
    void before_wait() override {
      batch.drain(*this, false);
      // A busy log is never idle, so an interrupt also counts once all that is there was read.
      is_interrupted = stop_requested();
    }
    bool on_idle() override {
      before_wait();
      is_live = true;
      return !is_interrupted;
    }
    bool wants_more() override {
      if (is_interrupted) return false;
      if (ended_early || selected == nullptr) return !ended_early;
      ended_early = job->is_satisfied() || is_past_window();
      if (ended_early) diagnostics.close();
      return !ended_early;
    }

    // What follows could go back in time, so reading ends only where that saves much, and says so.
    bool is_past_window() {
      // Cycles that began in the window arrive when they end, so this also leaves time for those.
      constexpr int kReadsPastWindow = 64;
      const Inputs& inputs = batch.inputs_;
      if (inputs.must_read_all || !selected->is_past_window()) {
        reads_past_window = 0;
        return false;
      }
      if (inputs.settings.follow && is_live) return true;
      // An offset counts anew in each run, so a file is read for those after a restart.
      const bool is_date = inputs.selection.until->kind != TimeBound::Kind::kFromStart &&
                           inputs.selection.until->kind != TimeBound::Kind::kFromEnd;
      if (!is_live &&
          !(is_date && selected->has_one_sender() && ++reads_past_window > kReadsPastWindow))
        return false;
      diagnostics.report(Problem::kNotice, {.file = inputs.sources[index].name},
                         "stopped reading after --until; if another process's log follows in this "
                         "input, it was not read");
      return true;
    }

    Batch& batch;
    std::size_t index;
    std::unique_ptr<Job> job;
    Diagnostics diagnostics;
    Count files_read = 0;
    Count runs = 0;
    std::string why_left_out;
    const SelectingDestination* selected = nullptr;  // while the source is really being read
    bool is_live = false;                            // the input has gone quiet without ending
    int reads_past_window = 0;
    bool ended_early = false;
    bool is_interrupted = false;
  };

  // The other threads would wait for ever for the turn of this one's source.
  void work_or_give_up() {
    try {
      work();
    } catch (const std::bad_alloc&) {
      context_.output.give_up(kNoMemoryLeft);
    } catch (const std::exception& error) {
      if (!has_workers_) throw;
      context_.output.give_up(error.what());
    }
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return next_ < turn_ + lookahead_; });
      if (next_ == inputs_.sources.size()) return;
      auto task = std::make_unique<Task>(*this, next_++);
      lock.unlock();
      read(*task);
      lock.lock();
      const std::size_t index = task->index;
      finished_.emplace(index, std::move(task));
      // Whoever finishes the source whose turn it is also completes those that wait behind it.
      if (index == turn_) complete_in_order(lock);
    }
  }

  void read(Task& task) {
    Source& source = inputs_.sources[task.index];
    task.job = make_job_([this, &task] { drain(task, true); });
    try {
      Survey survey(task.job->wants().needs_gc);
      if (inputs_.selection.needs_survey() && !inputs_.settings.follow) {
        if (!source.files.front().rereadable) keep_in_memory(source.files.front());
        Diagnostics ignored;
        SourceReader(inputs_.settings, survey, ignored, task).read(source);
      }
      if (inputs_.settings.follow) survey = start_near_end(source, inputs_);
      SelectingDestination selected(inputs_.selection, std::move(survey.runs), *task.job,
                                    task.diagnostics);
      SourceReader reader(inputs_.settings, selected, task.diagnostics, task);
      task.selected = &selected;
      reader.read(source);
      task.files_read = reader.files_read();
      task.runs = selected.runs_selected();
      task.why_left_out = selected.why_left_out();
    } catch (const std::bad_alloc&) {
      task.diagnostics.report(Problem::kFailure, {.file = source.name},
                              "not enough memory to read it; try fewer --jobs, or a time window");
    }
    task.selected = nullptr;
    context_.console.advance(static_cast<Count>(source.files.size()), 0);
  }

  void drain(Task& task, bool wait_for_turn) {
    {
      std::unique_lock lock(mutex_);
      if (wait_for_turn) changed_.wait(lock, [&] { return turn_ == task.index; });
      if (turn_ != task.index) return;
    }
    if (!wait_for_turn) task.job->on_wait();
    task.job->drain();
    if (wait_for_turn) return;
    context_.output.flush();
    if (!inputs_.settings.follow) return;
    report(task);
    context_.output.end_if_closed();
  }

  void complete_in_order(std::unique_lock<std::mutex>& lock) {
    while (auto finished = finished_.extract(turn_)) {
      lock.unlock();
      Task& task = *finished.mapped();
      task.job->complete();
      report(task);
      for (const auto& [damage, taken] : task.diagnostics.unread()) {
        if (taken < damage.count && !outcome_.unread) outcome_.unread = damage;
      }
      files_read_ += task.files_read;
      any_ended_early_ |= task.ended_early;
      outcome_.runs += task.runs;
      if (task.runs == 0 && task.files_read > 0 && !task.ended_early && task.why_left_out.empty()) {
        outcome_.empty_inputs.push_back(inputs_.sources[task.index].name);
      } else if (task.runs == 0 && !task.why_left_out.empty()) {
        left_out_.push_back(
            {.where = {.file = inputs_.sources[task.index].name}, .message = task.why_left_out});
      }
      finished = {};
      lock.lock();
      ++turn_;
      changed_.notify_all();
    }
  }

  void report(Task& task) {
    for (const Diagnostic& found : task.diagnostics.take()) {
      if (found.problem == Problem::kSkipped) {
        if (skipped_++ == 0) first_skipped_ = found;
        continue;
      }
      const bool is_error = found.problem == Problem::kFailure ||
                            (inputs_.strict && found.problem != Problem::kNotice);
      outcome_.failed |= is_error && found.problem != Problem::kCannotUnpack;
      outcome_.cannot_unpack |= found.problem == Problem::kCannotUnpack;

      context_.console.report(found, is_error || found.problem == Problem::kCannotUnpack);
    }
  }

  void report_totals() {
    Console& console = context_.console;
    outcome_.failed |= inputs_.failed;
    const Count skipped = skipped_ + inputs_.passed_over;
    const bool has_said_why = outcome_.cannot_unpack || (outcome_.failed && skipped == 0);
    if (!inputs_.folders.empty() && files_read_ == 0 && !any_ended_early_ && !has_said_why) {
      outcome_.failed = true;
      console.error(fmt::format("{}: no GC data in {}", fmt::join(inputs_.folders, ", "),
                                count_text(skipped, "file")));
      if (skipped_ > 0) console.report(first_skipped_, true);
    } else if (skipped_ > 0 && files_read_ > 0) {
      console.warn(fmt::format("skipped {} with no GC data, such as {}",
                               count_text(skipped, "file"), first_skipped_.where.file.view()));
    }

    // To leave other processes out is what --pid and --process are for.
    if (left_out_.empty() || (outcome_.runs > 0 && !inputs_.selection.has_window())) return;
    outcome_.failed |= outcome_.runs == 0;
    console.report(left_out_.front(), outcome_.runs == 0);
    if (left_out_.size() > 1) {
      console.warn(
          fmt::format("nothing was chosen from {}",
                      count_text(static_cast<Count>(left_out_.size()) - 1, "other input")));
    }
  }

  const Context& context_;
  Inputs inputs_;
  const MakeJob& make_job_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_workers_ = false;
  std::size_t lookahead_ = 0;
  std::size_t next_ = 0;  // to be read
  std::size_t turn_ = 0;  // to be completed
  std::map<std::size_t, std::unique_ptr<Task>> finished_;

  // Only the task whose turn it is touches these.
  Outcome outcome_;
  Count files_read_ = 0;
  bool any_ended_early_ = false;
  Count skipped_ = 0;
  Diagnostic first_skipped_;
  std::vector<Diagnostic> left_out_;
};

}  // namespace

Outcome run_batch(const Context& context, Inputs inputs, const MakeJob& make_job,
                  bool in_parallel) {
  Count allowed = inputs.threads.value_or(0);
  if (allowed == 0) allowed = std::thread::hardware_concurrency();
  const Count threads = std::clamp<Count>(
      in_parallel ? std::min<Count>(allowed, std::ssize(inputs.sources)) : 1, 1, kMaxThreads);
  // Reading stops some reads after --until, and that place must not depend on the threads.
  inputs.settings.has_spare_thread = allowed >= 2 * threads && !inputs.selection.until;
  if (inputs.settings.follow) stop_gently_on_interrupt();
  context.output.open();
  return Batch(context, std::move(inputs), make_job).run(static_cast<std::size_t>(threads));
}

void require_runs(const Context& context, Outcome& outcome) {
  outcome.is_gate = true;
  for (const Name input : outcome.empty_inputs) {
    context.console.error(fmt::format("{}: holds no run to judge", input.view()));
  }
  outcome.failed |= outcome.runs == 0 || !outcome.empty_inputs.empty();
}

Exit conclude(const Context& context, const Outcome& outcome) {
  if (outcome.is_gate && outcome.unread && !outcome.failed && !outcome.condition_held) {
    Diagnostic reason = *outcome.unread;
    reason.message =
        "cannot pass, as pauses may be missing from what was checked: " + reason.message;
    context.console.report(reason, true);
  }
  context.output.set_status_if_closed(outcome.status());
  if (outcome.worth_saving() || !context.output.path()) context.output.commit();
  return outcome.status();
}

}  // namespace gcconv
