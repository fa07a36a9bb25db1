// What the work of a run would do in heaps of other sizes. Each runtime's profile works it out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/liveset/live_trend.h"
#include "model/records/flag.h"
#include "model/records/units.h"
#include "model/records/words.h"

namespace gcconv {

enum class Outlook : std::uint8_t { kTooSmall, kTight, kFits };
template <>
inline constexpr auto kWords<Outlook> = words("too-small", "tight", "fits");

struct HeapForecast {
  Bytes heap = 0;
  Outlook outlook = Outlook::kFits;
  // Unknown where the work may not finish at all.
  std::optional<Count> cycles;
  std::optional<Count> cycles_low;
  std::optional<Count> cycles_high;
  std::optional<Nanos> pause_total;
  bool recommended = false;
  Flags flags;  // the options that give this heap
  std::optional<Bytes> container_limit;
};

struct Sizing {
  std::vector<HeapForecast> heaps;  // from the smallest; none if the run cannot be sized
  std::vector<std::string> notes;   // sentences on what it rests on, or on why there are none
  // Set where the heaps hold for no longer a run than this one, to say why.
  std::string_view warning;
  bool lists_flags = false;                  // for people: a heap's size does not tell its options
  Bound container_bound = Bound::kEstimate;  // of every container_limit
};

inline std::string_view warning_on(const LiveTrend& live) {
  if (live.is_rising())
    return "The live set was still growing, so no heap fits a longer run; see gcconv diagnose.";
  if (live.heap_growth)
    return "The heap after collections was still rising, so a longer run may need more; see gcconv "
           "diagnose.";
  return {};
}

}  // namespace gcconv
