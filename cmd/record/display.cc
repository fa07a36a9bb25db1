#include "cmd/record/display.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cmd/command.h"
#include "cmd/system/system.h"
#include "model/analysis/metrics/intervals.h"
#include "model/records/quantities.h"
#include "model/records/shell_word.h"
#include "parsers/sources/source_reader.h"

namespace gcconv::recorder {

std::string progress_text(const Recording& recording, Nanos elapsed, const Subject* largest,
                          std::string_view hint) {
  std::string text = fmt::format("gcconv: {:.0f} s recorded, {}", to_seconds(elapsed),
                                 size_text(recording.written()));
  if (largest != nullptr && largest->resident())
    text += fmt::format("; {} is at {}", largest->stem(), size_text(*largest->resident()));
  text += hint;
  return text.substr(0, width_of_terminal(StandardStream::kError).value_or(text.size() + 1) - 1);
}

class LiveRows::Follower final : public Destination, public Waiter {
 public:
  Follower(LiveRows& owner, Name label) : owner_(owner), label_(label) {}

  Wants wants() const override { return IntervalSplitter::wants(); }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    auto splitter = std::make_unique<IntervalSplitter>(splitting_, run);
    open_.push_back(splitter.get());
    return splitter;
  }

  void before_wait() override {
    for (IntervalSplitter* run : open_) run->catch_up(std::chrono::steady_clock::now());
  }
  // A recording that could not be written to its end is never closed.
  bool on_idle() override {
    before_wait();
    return !std::exchange(saw_end_, owner_.is_ending_.load());
  }

 private:
  void write_row(const Analyses& analyses, Run interval) {
    interval.label = label_;
    const MetricRow metrics(all_metrics(), analyses);
    const std::scoped_lock lock(owner_.mutex_);
    owner_.table_.add(metrics, interval);
    owner_.write_(owner_.rows_.view());
    owner_.rows_.clear();
  }

  LiveRows& owner_;
  Name label_;
  IntervalSplitter::Settings splitting_{
      owner_.length_, std::bind_front(&Follower::write_row, this), [](const Run& /*run*/) {},
      [this](IntervalSplitter& ended, const Run& /*run*/) { std::erase(open_, &ended); }};
  std::vector<IntervalSplitter*> open_;
  bool saw_end_ = false;
};

LiveRows::LiveRows(Nanos length, TextStyle style, Write write)
    : length_(length), write_(std::move(write)), table_(rows_, style, true, length, true) {}

LiveRows::~LiveRows() {
  is_ending_ = true;
  for (std::thread& thread : threads_) thread.join();
}

void LiveRows::follow(const Subject& subject) {
  constexpr std::size_t kMostFollowed = 32;
  if (threads_.size() == kMostFollowed)
    return subject.recording.note(
        fmt::format("--every shows only the first {} processes", kMostFollowed));
  Source source{.name = subject.run.id.source, .kind = Source::Kind::kRecordedProcess};
  for (const std::string_view ending : {kProcessFileEnding, kLogFileEnding, kTraceFileEnding}) {
    if (subject.has_file(ending))
      source.files.push_back({.path = Name::intern(subject.path_of(ending)), .named = false});
  }
  if (subject.recording.failure()) return;
  // The rows of all but the first say whose they are.
  threads_.emplace_back([this, source, label = threads_.empty() ? Name() : source.name] {
    const ReadSettings settings{.text = {.prompt = true}, .follow = true};
    Follower follower(*this, label);
    Diagnostics ignored;  // the summary has them
    SourceReader(settings, follower, ignored, follower).read(source);
  });
}

void tell_notes(Recording& recording, Console& console) {
  for (const std::string& note : recording.take_notes()) console.warn(note);
}

void write_closing(const Recording& recording, bool wants_allocations, const Context& context) {
  const std::string path =
      recording.path().starts_with('-') ? "./" + recording.path() : recording.path();
  summary_command().invoke()->run({context.console, context.output, {path}, context.colour});
  const std::string folder = shell_path(recording.path());
  context.output.buffer() << fmt::format("\nNext: gcconv diagnose {}\n", folder);
  const auto may_have_allocations = [](const std::string& name) {
    return name.ends_with(kFlightFileEnding) || name.ends_with(kTraceFileEnding);
  };
  if (wants_allocations && std::ranges::any_of(recording.folder().names(), may_have_allocations))
    context.output.buffer() << fmt::format("      gcconv allocations {}\n", folder);
  context.output.commit();
}

}  // namespace gcconv::recorder
