// Joins the events of each safepoint by their id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

#include "parsers/jfr/clock.h"
#include "parsers/jfr/event.h"
#include "parsers/jfr/timeline.h"

namespace gcconv::jfr {

// Each event has a threshold of its own, so any of a safepoint's events can be missing.
class SafepointJoiner {
 public:
  void add(const Event& event);

  // Moves the safepoints that began before `frontier` to the timeline.
  void release(Nanos frontier, const Clock& clock, Timeline& timeline);

  std::size_t size() const { return parts_.size(); }

  // Whether some are missing between those released. JSON gives no other sign of a threshold.
  bool skips_ids() const { return skips_ids_; }

 private:
  struct Parts {
    Nanos start = Nanos::max();
    Nanos end{};
    std::optional<Nanos> begun;         // the end of SafepointBegin
    std::optional<Nanos> synchronized;  // when the last thread stopped
    Name operation;
  };

  std::map<std::int64_t, Parts> parts_;
  std::optional<std::int64_t> last_id_;
  bool skips_ids_ = false;
};

}  // namespace gcconv::jfr
