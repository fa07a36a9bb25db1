// What the work of a run would do in heaps of other sizes. Each runtime's profile works it out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  bool is_live_set_growing = false;

  // To be said before any heap is recommended, or empty.
  std::string_view warning() const {
    return is_live_set_growing ? "The live set was still growing, so no heap fits a longer run; "
                                 "see gcconv diagnose."
                               : "";
  }
};

}  // namespace gcconv
