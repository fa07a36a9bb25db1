// The processes of one stream that may still write to it, and which of them wrote a record.
#pragma once

#include <fmt/core.h>

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "parsers/reading.h"
#include "parsers/text/stream/stream_link.h"

namespace gcconv {

// A process has a key, which is what its lines say of it: a pid, or nothing at all. No line marks a
// process's end, so its run is open until another takes its key or the stream ends.
//
// `Process` has finish(). For writer_of() it must be a TextRun.
template <typename Process>
class RunTracker {
 public:
  enum class Keys : std::uint8_t {
    kOneProcessAtATime,
    kShared,  // several can write at once under one key, so only their ids tell them apart
  };
  explicit RunTracker(Keys keys = Keys::kOneProcessAtATime) : keys_(keys) {}

  bool empty() const { return open_.empty(); }
  // The one that wrote last, or null.
  Process* latest() const { return empty() ? nullptr : open_.front().process.get(); }
  std::string_view latest_key() const { return open_.front().key; }
  void for_each(const auto& visit) const {
    for (const Entry& entry : open_) visit(*entry.process);
  }

  // What these find becomes latest(). Of several, it is the one that wrote last.
  Process* find(std::string_view key) {
    if (!empty() && latest_key() == key) return latest();
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : make_latest(found->second);
  }
  Process* find_if(const auto& matches) {
    for (auto entry = open_.begin(); entry != open_.end(); ++entry) {
      if (matches(*entry->process)) return make_latest(entry);
    }
    return nullptr;
  }

  // `make` returns the new process. Throws InputError.
  Process& open(std::string key, const auto& make) {
    if (keys_ != Keys::kShared && find(key) != nullptr) {
      by_key_.erase(key);
      const std::unique_ptr<Process> ended = std::move(open_.front().process);
      open_.pop_front();
      ended->finish();
    }
    if (open_.size() == Reading::kMaxOpenRuns) {
      throw InputError(
          fmt::format("more than the limit of {} processes in one log; the rest was not read",
                      Reading::kMaxOpenRuns));
    }
    open_.push_front({std::move(key), ++opened_, make()});
    if (keys_ != Keys::kShared) by_key_[latest_key()] = open_.begin();
    return *latest();
  }

  // Null for a repeat. A record that can follow on no open process starts another.
  Process* writer_of(const Sighting& record, std::string_view key, StreamLink& link,
                     const auto& make) {
    Process* writer = keys_ == Keys::kShared ? find_by_ids(record) : find(key);
    const Step step = writer == nullptr ? Step::kBack : writer->progress.step_to(record);
    if (link.is_repeat(record, step)) return nullptr;
    if (step == Step::kBack) writer = &open(std::string(key), make);
    if (step == Step::kSkipsIds) writer->skip(*record.id - writer->progress.id() - 1);
    writer->progress.move_to(record);
    return writer;
  }

  // In the order they began.
  void finish() {
    by_key_.clear();
    open_.sort([](const Entry& a, const Entry& b) { return a.number < b.number; });
    for (; !empty(); open_.pop_front()) latest()->finish();
  }

 private:
  struct Entry {
    std::string key;
    Count number = 0;
    std::unique_ptr<Process> process;
  };
  using Place = typename std::list<Entry>::iterator;

  Process* make_latest(Place entry) {
    open_.splice(open_.begin(), open_, entry);
    return latest();
  }
  Process* find_by_ids(const Sighting& record) {
    for (const Step step : {Step::kOn, Step::kSkipsIds}) {
      const auto takes_step = [&](const Process& process) {
        return process.progress.step_to(record) == step;
      };
      if (Process* found = find_if(takes_step)) return found;
    }
    return nullptr;
  }

  Keys keys_;
  std::list<Entry> open_;  // the latest first
  std::unordered_map<std::string_view, Place> by_key_;
  Count opened_ = 0;
};

}  // namespace gcconv
