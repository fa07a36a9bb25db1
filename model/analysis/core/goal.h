// What matters to the user, which no input shows. Rules and sizing go by it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "model/analysis/core/threshold.h"
#include "model/records/units.h"
#include "model/records/words.h"

namespace gcconv {

enum class Aim : std::uint8_t { kLatency, kThroughput, kFootprint };
template <>
inline constexpr auto kWords<Aim> = words("latency", "throughput", "footprint");

struct Goal {
  Aim aim = Aim::kLatency;
  std::optional<Nanos> pause;

  // The longest stop that does no harm. Empty where the run or its runtime is to say.
  std::optional<Nanos> harmless_stop() const {
    // A batch job minds a stop only once its heartbeats or connections time out.
    constexpr Nanos kForBatchJob = std::chrono::seconds(10);
    return pause || aim != Aim::kThroughput ? pause : kForBatchJob;
  }
  // `felt` is the length from which a stop matters to most services.
  Threshold for_stop(const Threshold& felt) const {
    return harmless_stop() ? felt.at(*harmless_stop()) : felt;
  }
  // `usual` is a share of time that goes to GC. Memory buys that down.
  Threshold for_overhead(const Threshold& usual) const {
    return usual.at(aim == Aim::kThroughput  ? usual.value / 2
                    : aim == Aim::kFootprint ? usual.value * 2
                                             : usual.value);
  }
};

}  // namespace gcconv
