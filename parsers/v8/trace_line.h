// One collection, as either kind of V8's trace gives it.
#pragma once

#include <optional>
#include <string_view>

#include "model/runtimes/v8/profile.h"
#include "parsers/text/cursor.h"

namespace gcconv::v8 {

// "[7315:0x55f851b25000]      870 ms: "
struct Prefix {
  Count pid = 0;
  std::string_view isolate;  // its address; empty in Node 0.12

  std::string_view key;  // the text of both
  Nanos uptime{};        // at the end of the pause
};
bool scan_prefix(Cursor& in, Prefix& prefix);

struct TraceLine {
  Name name;
  CycleKind kind = CycleKind::kYoung;
  std::string_view cause;
  Nanos pause{};
  Occupancy heap;
  std::optional<Bytes> allocated;
  std::optional<Bytes> promoted;
  bool reduces = false;
  std::optional<Nanos> external;
  std::optional<double> utilization_pct;
  // Of incremental marking.
  Nanos marking{};
  Nanos longest_step{};
  Nanos since_marking_began{};
};

enum class Scanned : std::uint8_t { kNoCollection, kDamaged, kWhole };

// Each takes what follows the prefix. A trace line that is cut after its pause is whole.
Scanned scan_trace(Cursor in, TraceLine& gc);
Scanned scan_nvp(Cursor in, TraceLine& gc);

}  // namespace gcconv::v8
