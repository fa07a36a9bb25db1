// How far a run's dates have moved against the runtime's own clock.
#pragma once

#include <chrono>
#include <optional>

#include "model/records/records.h"

namespace gcconv {

// Dates leave that clock in two ways. If the machine slept, or its clock was set, they step once
// and are right from then on. If a shipper dates lines in batches, they stand still and then leap,
// and are never right. This follows the first kind, until it has seen the second. A shipper whose
// batches are minutes apart, and have one record each, is taken for the first.
class DateSteps {
 public:
  // The stamps must come in the order of their elapsed times.
  void add(const Stamp& stamp) {
    if (!stamp.wall || are_batched_) return;
    const Reading now{*stamp.elapsed, *stamp.wall};
    if (!first_) first_ = compared_ = now;
    if (const Nanos passed = now.elapsed - compared_.elapsed; passed >= kLeastCompared) {
      are_batched_ = std::chrono::abs(now.date - compared_.date) < passed / 2;
      compared_ = now;
    }
    const Nanos lead = (now.date - first_->date) - (now.elapsed - first_->elapsed);
    if (!are_batched_ && std::chrono::abs(lead - step_) >= kLeastStep) step_ = lead;
  }

  // What to add to a date that was worked out from the first one.
  Nanos step() const { return step_; }

 private:
  // Less is drift, or a shipper's delay.
  static constexpr Nanos kLeastStep = std::chrono::minutes(1);
  // Dates in whole seconds seem to stand still over less.
  static constexpr Nanos kLeastCompared = std::chrono::seconds(3);

  struct Reading {
    Nanos elapsed{};
    WallTime date;
  };

  std::optional<Reading> first_;
  Reading compared_;
  bool are_batched_ = false;
  Nanos step_{};
};

}  // namespace gcconv
