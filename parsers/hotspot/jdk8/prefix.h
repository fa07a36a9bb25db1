// The stamps in front of a record: "2022-08-01T17:16:33.170+0000: 0.169: #0: ".
#pragma once

#include <optional>

#include "model/calendar.h"
#include "parsers/io/cursor.h"
#include "parsers/io/line_time.h"

namespace gcconv::hotspot::jdk8 {

// Each part has a flag of its own, so any may be missing.
struct Prefix {
  LineTime time;
  std::optional<GcId> id;
  // False where other text runs into the uptime, whose first digits may then be that text's.
  bool sure = false;
  // The pieces that have yet to take it. Two threads can stamp before either writes its record.
  int takers = 0;
  bool taken = false;

  void take() {
    taken = true;
    if (--takers <= 0) *this = {};
  }
};

// "2022-08-01T17:16:33.170+0000". The ": " is a write of its own, so another thread's text can
// come before it.
inline bool scan_date(Cursor& in, LineTime& time) {
  constexpr std::size_t kLength = sizeof "2022-08-01T17:16:33.170+0000" - 1;
  if (in.peek(4) != '-' || in.peek(10) != 'T') return false;
  const std::optional<DateTime> date = scan_date_time(in.rest().substr(0, kLength));
  if (!date || date->length != kLength || !date->zone || !is_digit(in.peek(kLength - 3)) ||
      in.peek(kLength) == ' ') {
    return false;
  }
  time.wall = date->time;
  time.zone = *date->zone;
  in.advance(kLength);
  in.skip(": ");
  return true;
}

// "0.169: ", always with three decimals.
inline bool scan_uptime(Cursor& in, LineTime& time) {
  Cursor c = in;
  Decimal number;
  Nanos uptime{};
  if (!c.decimal(number) || number.places != 3 || !c.skip(":") || !(c.skip(" ") || c.done()) ||
      !number.to_span<std::chrono::seconds>(uptime)) {
    return false;
  }
  time.uptime = uptime;
  in = c;
  return true;
}

// "132.743132.743: ": each thread wrote its number before either wrote the ": ". Takes the first.
inline bool scan_doubled_uptime(Cursor& in, LineTime& time) {
  Cursor c = in;
  c.take_while(is_digit);
  if ((c.peek() != '.' && c.peek() != ',') || c.left() <= sizeof ".743") return false;
  c.advance(sizeof ".743" - 1);
  Cursor first(in.rest().substr(0, in.left() - c.left()));
  Nanos uptime{};
  LineTime second;
  if (Cursor rest = c; !first.seconds(uptime) || !first.done() || !scan_uptime(rest, second) ||
                       std::chrono::abs(*second.uptime - uptime) > std::chrono::seconds(1)) {
    return false;
  }
  time.uptime = uptime;
  in = c;
  return true;
}

// "#0: "
inline bool scan_id(Cursor& in, std::optional<GcId>& id) {
  Cursor c = in;
  GcId number = 0;
  if (!c.skip("#") || !c.integer(number) || !c.skip(": ")) return false;
  id = number;
  in = c;
  return true;
}

// `at_boundary` tells that the cursor is at the start of a line or just after GC text.
inline bool scan_prefix(Cursor& in, bool at_boundary, Prefix& prefix) {
  LineTime time;
  std::optional<GcId> id;
  const bool dated = scan_date(in, time);
  const bool timed =
      scan_uptime(in, time) || ((dated || at_boundary) && scan_doubled_uptime(in, time));
  if (!scan_id(in, id) && !dated && !timed) return false;
  const bool shared = prefix.time.known() && !prefix.taken;
  prefix = {.time = time, .id = id, .sure = dated || at_boundary, .takers = shared ? 2 : 1};
  return true;
}

}  // namespace gcconv::hotspot::jdk8
