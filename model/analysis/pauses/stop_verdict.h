// Whether a run's stops explain a spike in latency. Stops that cover half of a delay count as its
// cause.
#pragma once

#include <optional>

#include "model/analysis/pauses/longest_stops.h"

namespace gcconv {

enum class VerdictKind : std::uint8_t { kExplains, kMayExplain, kDoesNotExplain, kCannotTell };
template <>
inline constexpr auto kWords<VerdictKind> =
    words("explains", "may-explain", "does-not-explain", "cannot-tell");

// What most of a stop's time went to.
enum class StopWork : std::uint8_t {
  kPause,
  kStall,
  kGcOperation,  // a safepoint that is the collector's by its name
  kReachingSafepoint,
  kBesidesItsPause,  // a safepoint with a short pause in it
  kOtherOperation,
  kUnknown,  // a safepoint with no name, in an input with no pauses
};
StopWork work_in(const ListedStop& stop, const LongestStops& stops);

// Why an input would not show every stop.
enum class BlindSpot : std::uint8_t {
  kNone,
  kNoRun,
  kFragment,
  kNoPauses,
  kSampled,
  kLostRecords,
  kOpenPause,
  kOutsideRun,  // the delay is not wholly within a run
  kNoSafepoints,
  kPacing,
};

struct StopVerdict {
  // What it rests on.
  enum class Ground : std::uint8_t { kNothingFound, kOneStop, kSeveralPauses, kStalls };

  VerdictKind kind = VerdictKind::kCannotTell;
  Ground ground = Ground::kNothingFound;
  BlindSpot blind_spot = BlindSpot::kNone;
  Delay delay;
  bool is_at_a_time = false;  // else it is about any delay of that length

  std::optional<ListedStop> stop;  // the one stop; or, with nothing found, the longest
  StopWork work = StopWork::kUnknown;
  bool fits_if_start = false;  // that stop, if the time given is the delay's start or its end
  bool fits_if_end = false;
  Tally several;         // those pauses or stalls
  Nanos most_covered{};  // of the delay, by any one stop
  bool has_long_stop_nearby = false;
};

// Of a delay at the time of --around.
StopVerdict verdict_on_delay(LongestStops& stops, Delay delay);
// Where no time is given: whether there are stops that could be the cause of such a spike.
StopVerdict verdict_on_spike(LongestStops& stops, Nanos spike);

}  // namespace gcconv
