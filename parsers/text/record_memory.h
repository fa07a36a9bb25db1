// What a stream's latest records were, so that one which comes again can be told from a new one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "model/records/units.h"

namespace gcconv {

// A hash of the time and the figures of a pause or a safepoint, as its line has them.
using Fingerprint = std::uint64_t;

inline Fingerprint fingerprint_of(std::initializer_list<std::int64_t> figures) {
  Fingerprint hash = 0;
  for (const std::int64_t figure : figures)
    hash = (hash + static_cast<std::uint64_t>(figure)) * 0x9e3779b97f4a7c15 + (hash >> 32);
  return hash;
}

class RecordMemory {
 public:
  static constexpr std::size_t kMaxRecords = 16384;

  void add(Fingerprint record) {
    latest_ = record;
    lately_[added_ % lately_.size()] = short_form(record);
    if (records_.size() < kMaxRecords) {
      records_.push_back(record);
    } else {
      records_[next_] = record;
      next_ = (next_ + 1) % kMaxRecords;
    }
    ++added_;
  }
  bool has(Fingerprint record) const {
    return std::find(records_.begin(), records_.end(), record) != records_.end();
  }
  // The same among the latest few, which is quick enough to ask whenever the clock stands still.
  bool had_lately(Fingerprint record) const {
    return std::count(lately_.begin(), lately_.end(), short_form(record)) != 0 && has(record);
  }
  // A new run begins.
  void clear() {
    records_.clear();
    next_ = 0;
  }

  bool empty() const { return records_.empty(); }
  Count added() const { return added_; }
  Fingerprint latest() const { return latest_; }

  // A parser calls this at a line whose time or id goes back. It may start a repeated stretch, or
  // another process. If the answer is true, the parser must refuse the line. Its stream then finds
  // out which it is, and offers the line again unless it is a repeat.
  bool holds_back_line() { return held_back_ = !trusting && !empty(); }
  bool has_held_back_line() const { return held_back_; }
  bool take_held_back_line() { return std::exchange(held_back_, false); }

  bool trusting = false;  // no line is held back
  std::optional<WallTime> previous_run_start;
  bool saw_repeat = false;  // a parser was given one record twice

 private:
  static std::uint32_t short_form(Fingerprint record) {
    return static_cast<std::uint32_t>(record >> 32);
  }

  std::array<std::uint32_t, 32> lately_{};
  std::vector<Fingerprint> records_;  // a ring, once it is full
  std::size_t next_ = 0;
  Count added_ = 0;
  Fingerprint latest_ = 0;
  bool held_back_ = false;
};

}  // namespace gcconv
