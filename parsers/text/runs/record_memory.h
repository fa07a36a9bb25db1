// What a stream's records were, so that one which comes again can be told from a new one.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <unordered_set>

#include "model/records/units.h"

namespace gcconv {

// A hash of all that a record's line says. Two real records hardly ever have the same.
using Fingerprint = std::uint64_t;

inline Fingerprint fingerprint_of(std::initializer_list<std::int64_t> figures,
                                  Fingerprint hash = 0) {
  for (const std::int64_t figure : figures)
    hash = (hash + static_cast<std::uint64_t>(figure)) * 0x9e3779b97f4a7c15 + (hash >> 32);
  return hash;
}
inline Fingerprint fingerprint_of(std::string_view text) {
  return std::hash<std::string_view>()(text);
}

// What a parser knows of a record before it decides whose it is.
struct Sighting {
  Fingerprint fingerprint = 0;
  std::optional<GcId> id;      // where a process numbers its records one by one
  std::optional<Count> order;  // any other figure that never falls in a process, such as its clock
  bool can_be_equal = false;   // to its neighbour, as two short safepoints in one millisecond can

  // Whether the same again is good evidence of a repeat.
  bool is_telling() const { return !can_be_equal || id || order; }
};

// How a record follows the latest of a process.
enum class Step : std::uint8_t { kOn, kSkipsIds, kStill, kBack, kUnknown };

// How far a process has got.
class Progress {
 public:
  Step step_to(const Sighting& record) const {
    if (record.order && record.order < order_) return Step::kBack;
    if (record.id && id_) {
      return record.id <= id_ ? Step::kBack : *record.id == *id_ + 1 ? Step::kOn : Step::kSkipsIds;
    }
    if (!record.order) return record.id ? Step::kOn : Step::kUnknown;
    if (record.order != order_) return Step::kOn;
    return record.fingerprint == latest_ && !record.can_be_equal ? Step::kBack : Step::kStill;
  }
  void move_to(const Sighting& record) {
    keep_max(id_, record.id);
    keep_max(order_, record.order);
    latest_ = record.fingerprint;
  }
  std::optional<GcId> id() const { return id_; }

 private:
  std::optional<GcId> id_;
  std::optional<Count> order_;
  Fingerprint latest_ = 0;
};

// Identical records are a repeat, and never a restart. Looking up every record would slow a clean
// log, so one is looked up only where its Step leaves room for doubt.
class RecordMemory {
 public:
  // Past this many, the older half is forgotten. Each takes 8 bytes, and 40 more once there was
  // doubt.
  static constexpr std::size_t kMaxRecords = std::size_t{1} << 20;

  // Whether `record` came before. If not, it is remembered.
  bool is_repeat(const Sighting& record, Step step) {
    if ((step != Step::kOn || is_in_repeat_) && is_doubtful(record, step) && recalls(record))
      return true;
    add(record);
    return false;
  }
  void add(const Sighting& record) {
    if (!record.is_telling()) return;
    if (records_.size() == kMaxRecords) forget_older_half();
    records_.push_back(record.fingerprint);
    is_in_repeat_ = false;
  }
  // Looks it up in any case.
  bool recalls(const Sighting& record);

  // Whether the last record was a repeat, and later ones are known that have not come again yet.
  bool is_in_repeat() const { return is_in_repeat_; }
  // From now on, equal neighbours are copies even where they could be real.
  void expect_copies() { has_copies_ = true; }
  bool empty() const { return records_.empty(); }

 private:
  bool is_doubtful(const Sighting& record, Step step) const;
  void forget_older_half();

  std::deque<Fingerprint> records_;
  std::unordered_set<Fingerprint> index_;  // of the first `indexed_` of them
  std::size_t indexed_ = 0;
  bool is_in_repeat_ = false;
  bool has_copies_ = false;
};

inline constexpr std::string_view kRepeatWarning = "part of the log stands twice; it counts once";

}  // namespace gcconv
