#include "cmd/record/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "emitters/table/saved_records.h"
#include "model/records/process_samples.h"
#include "model/records/time_text.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

WallTime date_now() {
  return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
}

// A process can call itself anything.
std::string as_file_name(std::string name) {
  std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; });
  return name.empty() ? "process" : name;
}

}  // namespace

Subject::Subject(Recording& into, std::optional<Pid> pid, std::optional<Process> found,
                 const RuntimeProfile& runtime, std::string_view fallback_name)
    : recording(into),
      process(std::move(found)),
      started_(std::chrono::floor<std::chrono::microseconds>(process ? process->started()
                                                                     : date_now())) {
  const std::optional<ProcessState> state = process ? process->state() : std::nullopt;
  const std::string name = state ? state->name : std::string(fallback_name);
  stem_ = recording.unique_stem(pid ? fmt::format("{}-{}", as_file_name(name), *pid)
                                    : as_file_name(name));
  run = {.id = {Name::intern(stem_), 1},
         .format = kProcessOnly,
         .runtime = &runtime,
         .pid = pid,
         .process = Name::intern(name),
         .elapsed_is_uptime = process.has_value(),
         .covers = {.cycles = false}};
  if (process) process->watch();
}

Stamp Subject::stamp_at(WallTime time) const {
  time = std::max(time, started_);
  return {.elapsed = time - started_, .wall = time};
}

void Subject::begin(bool from_its_start) {
  run.first = run.last = stamp_at(from_its_start ? started_ : date_now());
  write_saved_header(buffer_);
  records_ = open_saved_run(run, buffer_);
  if (process) {
    sampler_.emplace(*process, from_its_start);
    for (const Setting& limit : sampler_->limits()) settings.push_back(limit);
    next_sample_ = Clock::now() + (from_its_start ? Nanos{} : sampler_->interval());
  }
  for (Setting& setting : settings) {
    setting.start = run.first;
    records_->on_setting(setting);
  }
  if (tap) tap->sample(run.first);
  write_records();
}

void Subject::attend() {
  if (!is_open()) return;
  if (tap) tap->collect();
  if (const std::optional<Ending> how = process && !ending_ ? process->ending() : std::nullopt)
    set_ending(*how);
  if (!ending_ && sampler_ && Clock::now() >= next_sample_) sample();
}

void Subject::sample() {
  run.last = stamp_at(std::max(date_now(), *run.last.wall));
  sampler_->sample(run.last, *records_);
  // npm, for one, names itself once it runs.
  if (const std::string& name = sampler_->name(); !name.empty() && run.process != name)
    run.process = Name::intern(name);
  if (tap) tap->sample(run.last);
  next_sample_ = Clock::now() + sampler_->interval();
  write_records();
}

void Subject::set_ending(const Ending& how) {
  if (!is_open()) return;
  if (!ending_) last_news_ = Clock::now();
  if (!ending_ && process) {
    run.last = stamp_at(std::max(date_now(), *run.last.wall));
    // Its cgroup may be removed at any moment.
    if (sampler_) sampler_->sample_end(run.last, *records_);
  }
  if (!ending_ || (!ending_->status && !ending_->signal)) ending_ = how;
}

void Subject::close() {
  if (!is_open()) return;
  if (ending_) {
    if (tap) tap->sample(run.last);
  } else if (sampler_) {
    sample();
  }
  if (tap) tap->stop(ending_.has_value());
  if (ending_) {
    const SampleKind kind = ending_->status   ? kExitStatus
                            : ending_->signal ? kExitSignal
                                              : kExitUnknown;
    const double value = ending_->status.value_or(ending_->signal.value_or(1));
    records_->on_sample({.start = run.last, .kind = kind, .value = value});
  }
  run.covers.process = true;
  std::exchange(records_, nullptr)->finish(run);
  write_records();
  tap.reset();
  sampler_.reset();
  process.reset();
  for (auto& [ending, file] : files_) file = {};
}

void Subject::discard() {
  close();
  if (files_.empty()) return;  // its stem may be another's by now
  recording.forget(stem_);
  for (const auto& [ending, file] : std::exchange(files_, {}))
    recording.folder().remove(stem_ + std::string(ending));
}

void Subject::append(std::string_view ending, std::string_view bytes) {
  last_news_ = Clock::now();
  recording.append(files_[ending], stem_ + std::string(ending), bytes);
}

void Subject::append_line(WallTime time, std::string_view text) {
  has_collected = true;
  append(
      kLogFileEnding,
      fmt::format("{} {}\n", time_text(std::chrono::floor<std::chrono::microseconds>(time)), text));
}

void Subject::write_records() {
  append(kProcessFileEnding, buffer_.view());
  buffer_.clear();
}

void Subject::note(std::string_view clause) const {
  recording.note(fmt::format("{}: {}", stem_, clause));
}

void Subject::note_no_collections(std::string_view why) const {
  note(fmt::format(
      "only {} recorded, as {}",
      run.format == kProcessOnly ? "the process is" : "its counters and the process are", why));
}

std::string Subject::path_of(std::string_view ending) const {
  return fmt::format("{}/{}{}", recording.path(), stem_, ending);
}

void Subject::add_descriptors(std::vector<int>& descriptors) const {
  if (!is_open()) return;
  if (process && !ending_) descriptors.push_back(process->end_descriptor());
  if (tap) descriptors.push_back(tap->descriptor());
}

Nanos Subject::until_next_sample() const {
  return sampler_ && !ending_ ? next_sample_ - Clock::now() : kMaxElapsed;
}

}  // namespace gcconv::recorder
