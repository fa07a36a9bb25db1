// What is missing from a run, and what that leaves of its figures.
//
// A missing record could have had any value. So a count, total or maximum is a lower bound, a least
// value is an upper bound, and anything typical is an estimate. Only what a reader noticed is a
// loss: a log with no ids does not show a deleted pause, and no log shows that its first or last
// ones are gone.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/records/records.h"
#include "model/records/value.h"

namespace gcconv {

// How a figure depends on the records, and so on those that are missing.
enum class Basis : std::uint8_t {
  kTotal,      // a count, a sum or a maximum, which more records can only raise
  kLeast,      // a minimum
  kRate,       // a total over the run's time
  kShareLeft,  // what is left of the run's time after a total
  kTypical,    // a last value, a mean or a fit, which the rest could move either way
  kStated,     // the input states it, or it is about the input itself
};

// The kinds of doubt that a run's figures are under.
struct Doubts {
  bool lacks_records = false;  // of a time that counts as running time
  bool lacks_time = false;     // so figures are of a part of the run

  bool any() const { return lacks_records || lacks_time; }
  // For a figure that would otherwise be exact.
  Bound bound_on(Basis basis) const;
};

// `figure`, under one more bound. It is unknown if the two point opposite ways.
Figure loosened(const Figure& figure, Bound more);
// The bound of a sum of two figures.
constexpr Bound joined(Bound one, Bound other) {
  if (one == Bound::kExact || one == other) return other;
  return other == Bound::kExact ? one : Bound::kEstimate;
}

class Losses {
 public:
  // On the clock of Stamp::elapsed.
  struct Span {
    Nanos from;
    Nanos to;
  };

  void add(const Loss& loss);
  // Takes over those of another run. The times of the result mean nothing.
  void absorb(const Losses& other);

  Count count() const { return count_; }
  const std::optional<Loss>& first() const { return first_; }
  bool has(LossKind kind) const { return by_kind_[static_cast<std::size_t>(kind)] > 0; }
  // Those that may hide any number of pauses.
  Count unsized() const { return unsized_; }
  // The most that the others can hide.
  Count most_pauses(Count pauses_per_collection) const;
  std::optional<Nanos> time_in_gaps() const { return gaps_.value_or_zero(); }
  Doubts doubts() const;
  // The longest part of `whole` in which nothing is missing, if there is one.
  std::optional<Span> longest_whole_part(Span whole) const;

 private:
  Count count_ = 0;
  Count unsized_ = 0;
  std::array<Count, kWords<LossKind>.size()> by_kind_{};
  Total<Count> collections_;
  Total<Count> pauses_;
  Total<Nanos> gaps_;
  std::optional<Loss> first_;
  bool all_timed_ = true;
  std::vector<Span> spans_;
};

}  // namespace gcconv
