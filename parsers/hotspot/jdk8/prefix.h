// The stamps in front of a record: "2022-08-01T17:16:33.170+0000: 0.169: #0: ".
#pragma once

#include <array>
#include <optional>

#include "parsers/hotspot/jvm_date.h"
#include "parsers/text/cursor.h"
#include "parsers/text/line_time.h"

namespace gcconv::hotspot::jdk8 {

// "2022-08-01T17:16:33.170+0000: 0.169: "
struct DateAndUptime {
  static constexpr std::size_t kLeastLength = 32;

  std::array<char, kLeastLength + 16> text{};
  std::size_t length = 0;
  Nanos uptime{};
};

// Each part has a flag of its own, so any may be missing.
struct Prefix {
  LineTime time;
  std::optional<GcId> id;
  // False where other text runs into the uptime, whose first digits may then be that text's.
  bool sure = false;
  // The pieces that have yet to take it. Two threads can stamp before either writes its record.
  int takers = 0;
  bool taken = false;
  // Kept because the brackets inside a record, and the safepoint after it, mostly repeat them.
  JvmDate latest_date;
  DateAndUptime latest_both;  // if it has a length, its date is `latest_date`

  void take() {
    taken = true;
    if (--takers <= 0) clear();
  }
  void clear() {
    time.uptime.reset();
    time.wall.reset();
    time.zone = {};
    id.reset();
    takers = 0;
  }
};

// A cheap test that most sizes and counts fail.
inline bool may_be_prefix(Cursor in) {
  if (in.take_while(is_digit).empty()) return in.at("#");
  return in.peek() == '-' || in.peek() == '.' || in.peek() == ',';
}

// `at_boundary` tells that the cursor is at the start of a line or just after GC text.
bool scan_prefix(Cursor& in, bool at_boundary, Prefix& prefix);

}  // namespace gcconv::hotspot::jdk8
