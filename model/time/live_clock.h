// The present moment of a followed log, which has no line to tell it while nothing happens.
#pragma once

#include <chrono>
#include <optional>

#include "model/records/units.h"

namespace gcconv {

// It runs on from the log's latest time. This machine's date is not used, as the log may be from
// another, or have no dates. So it can lag, by as long as the log was quiet before it was opened.
class LiveClock {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  // `latest` is the log's latest time, on any of its clocks.
  Nanos present(Nanos latest, Instant now) {
    if (latest != latest_) {
      latest_ = latest;
      seen_at_ = now;
    }
    return latest + (now - seen_at_);
  }

 private:
  std::optional<Nanos> latest_;
  Instant seen_at_;
};

}  // namespace gcconv
