// What a stream's records were, so that one which comes again can be told from a new one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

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
  const std::hash<std::string_view> hash;
  if (sizeof hash(text) == sizeof(Fingerprint) || text.empty()) return hash(text);
  // In WebAssembly a hash has 32 bits, and two lines of a long log would share one.
  return Fingerprint{hash(text)} << 32 | hash(text.substr(1));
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
  // `slack` is how far a record's order can lie behind the latest, as threads write at once.
  explicit Progress(Count slack = 0) : slack_(slack) {}

  Step step_to(const Sighting& record) const {
    if (record.order && *record.order < order_)
      return *record.order + slack_ < order_ ? Step::kBack : Step::kStill;
    if (record.id && id_ != kNone)
      return *record.id <= id_ ? Step::kBack : *record.id == id_ + 1 ? Step::kOn : Step::kSkipsIds;
    if (!record.order) return record.id ? Step::kOn : Step::kUnknown;
    if (*record.order != order_) return Step::kOn;
    return record.fingerprint == latest_ && !record.can_be_equal ? Step::kBack : Step::kStill;
  }
  void move_to(const Sighting& record) {
    id_ = std::max(id_, record.id.value_or(kNone));
    order_ = std::max(order_, record.order.value_or(kNone));
    latest_ = record.fingerprint;
  }
  GcId id() const { return id_; }

 private:
  static constexpr Count kNone = std::numeric_limits<Count>::min();

  Count slack_;
  GcId id_ = kNone;
  Count order_ = kNone;
  Fingerprint latest_ = 0;
};

// Identical records are a repeat, and never a restart. Looking up every record would slow a clean
// log, so one is looked up only where its Step leaves room for doubt.
class RecordMemory {
 public:
  // Past this many, the older half is forgotten. Each takes 8 bytes, and 40 more in a log with many
  // repeats or restarts.
  static constexpr std::size_t kMaxRecords = std::size_t{1} << 20;

  // Whether `record` came before. If not, it is remembered.
  [[gnu::always_inline]] bool is_repeat(const Sighting& record, Step step) {
    const bool is_plain =
        step == Step::kOn || (step == Step::kStill && record.can_be_equal && !has_copies_);
    if ((!is_plain || is_in_repeat_) && record.is_telling() &&
        is_doubtful(record.fingerprint, record.can_be_equal, step) && recalls(record.fingerprint))
      return true;
    add(record);
    return false;
  }
  void add(const Sighting& record) {
    if (!record.is_telling()) return;
    if (records_.size() == records_.capacity()) make_room();
    records_.push_back(Fingerprint{record.fingerprint});
    is_in_repeat_ = false;
  }
  // Looks it up in any case.
  bool recalls(Fingerprint record);

  // Whether the last record was a repeat, and later ones are known that have not come again yet.
  bool is_in_repeat() const { return is_in_repeat_; }
  // From now on, equal neighbours are copies even where they could be real.
  void expect_copies() { has_copies_ = true; }
  bool expects_copies() const { return has_copies_; }
  bool empty() const { return records_.empty(); }

 private:
  bool is_doubtful(Fingerprint record, bool can_be_equal, Step step) const;
  void make_room();

  std::vector<Fingerprint> records_;
  std::size_t scans_ = 0;                  // of them all, before there was an index
  std::unordered_set<Fingerprint> index_;  // of the first `indexed_` of them
  std::size_t indexed_ = 0;
  bool is_in_repeat_ = false;
  bool has_copies_ = false;
};

inline constexpr std::string_view kRepeatWarning = "part of the log stands twice; it counts once";

}  // namespace gcconv
