#include "parsers/sources/recorded_process.h"

#include <algorithm>
#include <array>
#include <string>
#include <thread>
#include <utility>

#include "model/records/profile.h"
#include "parsers/sources/joined_run.h"

namespace gcconv {
namespace {

using Logged = JoinedRun::Logged;

class AllocationsOnly final : public Destination {
 public:
  explicit AllocationsOnly(JoinedRun& run) : run_(run) {}

  Wants wants() const override { return kWantsAllocations; }
  std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
    return std::make_unique<Sink>(run_);
  }

 private:
  struct Sink final : RunSink {
    explicit Sink(JoinedRun& joined) : run(joined) {}
    void on_allocation(const Allocation& allocation) override { run.add_allocation(allocation); }
    JoinedRun& run;
  };

  JoinedRun& run_;
};

// A further run in the process's log, as of a worker thread's heap. The samples are the first's.
class FurtherRun final : public UniformSink<FurtherRun> {
 public:
  FurtherRun(const Run& own, Name source, const Run& watched, Destination& next)
      : own_(own),
        source_(source),
        watched_(watched),
        run_(named(own)),
        next_(next.open_run(run_)) {}

  void on_record(const auto& record) {
    run_ = named(own_);
    send(*next_, record);
  }
  void finish(const Run& own) override { next_->finish(run_ = named(own)); }

 private:
  Run named(Run run) const {
    run.id.source = source_;
    run.pid = watched_.pid;
    run.process = watched_.process;
    return run;
  }

  const Run& own_;
  Name source_;
  const Run& watched_;
  Run run_;
  std::unique_ptr<RunSink> next_;
};

class ProcessReader final : private Destination, private Waiter {
 public:
  ProcessReader(const Source& source, const ReadSettings& settings, Destination& destination,
                Diagnostics& diagnostics, Waiter& waiter)
      : source_(source),
        settings_(settings),
        destination_(destination),
        diagnostics_(diagnostics),
        waiter_(waiter) {}

  Count read();

 private:
  // As the Destination of the GC records.
  Wants wants() const override { return destination_.wants(); }
  KnownBeforehand known() const override {
    return {process_.run->runtime_version, process_.settings.all()};
  }
  std::unique_ptr<RunSink> open_run(const Run& run) override;

  // As the Waiter for them.
  void on_read(std::size_t size) override { waiter_.on_read(size); }
  void before_wait() override;
  bool on_idle() override;
  bool wants_more() override { return waiter_.wants_more(); }

  const InputFile* file_ending(std::string_view ending) const;
  void read_file(const InputFile& file, const ReadSettings& settings, Destination& into);
  bool is_empty(const InputFile& file);
  void read_new_samples();
  void read_samples_alone();

  const Source& source_;
  const ReadSettings& settings_;
  Destination& destination_;
  Diagnostics& diagnostics_;
  Waiter& waiter_;
  ProcessRecords process_;
  Logged logged_ = Logged::kNothing;
  const InputFile* allocations_ = nullptr;  // a flight recording beside the log
  bool has_run_ = false;
  JoinedRun* joined_ = nullptr;  // while the first run is open
  Count files_read_ = 0;
  std::optional<OpenFile> followed_;  // the file of samples
  std::string unread_;                // the start of its next line
};

const InputFile* ProcessReader::file_ending(std::string_view ending) const {
  const auto found = std::ranges::find_if(source_.files, [&](const InputFile& file) {
    return without_compression(file.path.view()).ends_with(ending);
  });
  return found == source_.files.end() ? nullptr : &*found;
}

void ProcessReader::read_file(const InputFile& file, const ReadSettings& settings,
                              Destination& into) {
  SourceReader reader(settings, into, diagnostics_, *this);
  reader.read({.name = file.path, .files = {file}});
  files_read_ += reader.files_read();
}

bool ProcessReader::is_empty(const InputFile& file) {
  try {
    return Opener(diagnostics_, *this, false).open_quietly(file)->head().empty();
  } catch (const InputError&) {
    return false;  // it is reported when the file is read
  }
}

Count ProcessReader::read() {
  const InputFile& samples = *file_ending(kProcessFileEnding);
  const InputFile* flight = file_ending(kFlightFileEnding);
  const InputFile* gc = file_ending(kLogFileEnding);
  if (gc == nullptr) gc = file_ending(kTraceFileEnding);
  const Wants wanted = destination_.wants();
  if (flight != nullptr && (gc == nullptr || (wanted.allocations && !wanted.metrics))) gc = flight;

  if (settings_.follow) {
    followed_.emplace(std::string(samples.path.view()));
    read_new_samples();
  } else {
    read_file(samples, {}, process_);
  }
  if (!process_.run) {
    if (gc != nullptr) read_file(*gc, settings_, destination_);
    return files_read_;
  }

  if (gc != flight && wanted.allocations) allocations_ = flight;
  if (gc != nullptr) {
    logged_ = gc == flight ? Logged::kLatestPart : Logged::kAll;
    const bool is_silent = !settings_.follow && is_empty(*gc);
    if (!is_silent) read_file(*gc, settings_, *this);
    if (has_run_) return files_read_;
    if (!is_silent || gc == flight) logged_ = Logged::kNothing;
  }
  read_samples_alone();
  return files_read_;
}

std::unique_ptr<RunSink> ProcessReader::open_run(const Run& run) {
  if (std::exchange(has_run_, true))
    return std::make_unique<FurtherRun>(run, source_.name, *process_.run, destination_);
  const auto before_finish = [this](JoinedRun& ending) {
    joined_ = nullptr;
    AllocationsOnly allocations(ending);
    if (allocations_ != nullptr) read_file(*allocations_, {}, allocations);
  };
  auto joined = std::make_unique<JoinedRun>(
      run, JoinedRun::Parts{source_.name, process_, logged_, before_finish}, destination_);
  joined_ = joined.get();
  return joined;
}

void ProcessReader::read_samples_alone() {
  Run run = *process_.run;
  run.replayed = false;
  run.covers = {.cycles = false};
  if (logged_ == Logged::kAll && !run.runtime->formats.empty())
    run.format = run.runtime->formats.front();
  const std::unique_ptr<RunSink> sink = open_run(run);
  while (followed_ && on_idle()) std::this_thread::sleep_for(kIdleTime);
  sink->finish(run);
}

// A busy log is never idle.
void ProcessReader::before_wait() {
  if (followed_) read_new_samples();
  waiter_.before_wait();
}

// The GC records are written before the closing one, so once that was seen one more look has all.
bool ProcessReader::on_idle() {
  if (!followed_) return waiter_.on_idle();
  const bool was_closed = process_.is_closed();
  read_new_samples();
  return !process_.is_closed() ? waiter_.on_idle() : !was_closed;
}

void ProcessReader::read_new_samples() {
  std::array<char, 4096> block{};
  for (std::size_t size = 0; (size = followed_->read(block)) > 0;)
    unread_.append(block.data(), size);
  const std::size_t whole = unread_.rfind('\n') + 1;
  if (whole > 0) process_.read_more(std::string_view(unread_).substr(0, whole));
  unread_.erase(0, whole);
  if (joined_ != nullptr) joined_->catch_up(kMaxElapsed);
}

}  // namespace

Count read_recorded_process(const Source& source, const ReadSettings& settings,
                            Destination& destination, Diagnostics& diagnostics, Waiter& waiter) {
  return ProcessReader(source, settings, destination, diagnostics, waiter).read();
}

}  // namespace gcconv
