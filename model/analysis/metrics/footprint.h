// Telling whether two runs are views of one process, such as its log and its flight recording.
//
// Two processes hardly ever pause at the same moments, so the runs are one if they have about as
// many pauses, and most of those start within a few milliseconds of each other. Without dates, all
// runs start at an uptime of zero, where a few or crowded pauses coincide by chance; it then takes
// more pauses, or ones further apart. Runs with no clock are never matched, and so count twice.
#pragma once

#include <optional>
#include <vector>

#include "model/analysis/core/pause_log.h"

namespace gcconv {

class Footprint {
 public:
  // `pauses` must stay where it is for as long as matches() is called.
  Footprint(const Run& run, const PauseLog& pauses);

  Format format() const { return format_; }
  // Whether the two paused at the same moments, for as long as both were recorded.
  bool matches(Footprint& other);

 private:
  // What to add to `other`'s times to have them on this run's clock.
  std::optional<Nanos> shift_from(const Footprint& other) const;

  // Sorted. Most runs are never compared this far, so the list is made when it is first needed.
  const std::vector<Nanos>& pause_starts();

  const PauseLog& pauses_;
  Format format_;
  Collector collector_;
  std::optional<Count> pid_;
  std::optional<Nanos> first_;
  std::optional<Nanos> last_;
  std::optional<WallTime> origin_;  // when its clock was at zero
  bool clock_is_uptime_;
  std::vector<Nanos> pause_starts_;
};

}  // namespace gcconv
