#include "parsers/hotspot/jdk8/prefix.h"

#include <cstring>

namespace gcconv::hotspot::jdk8 {
namespace {

// "2022-08-01T17:16:33.170+0000". The ": " is a write of its own, so another thread's text can
// come before it. A blank in its place marks an envelope's date.
bool scan_date(Cursor& in, JvmDate& latest) {
  constexpr std::size_t kLength = JvmDate::kLength;
  if (in.left() < kLength || in.peek(4) != '-' || in.peek(kLength) == ' ' ||
      !latest.read(in.rest().substr(0, kLength)))
    return false;
  in.advance(kLength);
  in.skip(": ");
  return true;
}

// "0.169", always with three decimals, whatever follows them.
inline bool scan_millis(Cursor& in, Nanos& uptime) {
  Cursor c = in;
  Decimal number{.places = 3};
  if (!c.integer(number.whole) || !(c.skip(".") || c.skip(","))) return false;
  for (int place = 0; place < number.places; ++place, c.advance()) {
    if (!is_digit(c.peek())) return false;
    number.fraction = number.fraction * 10 + (c.peek() - '0');
  }
  if (!number.to_span<std::chrono::seconds>(uptime)) return false;
  in = c;
  return true;
}

// A colon may end the line, where blanks were trimmed.
bool skip_separator(Cursor& in) { return in.skip(": ") || (in.left() == 1 && in.skip(":")); }

// "0.169: ". Of "132.743132.743: ", where two threads wrote their numbers before either wrote its
// ": ", it takes the first.
bool scan_uptime(Cursor& in, bool at_boundary, Nanos& uptime) {
  Cursor c = in;
  if (!scan_millis(c, uptime)) return false;
  if (!skip_separator(c)) {
    Cursor second = c;
    Nanos other{};
    if (!(at_boundary && scan_millis(second, other) && skip_separator(second) &&
          std::chrono::abs(other - uptime) < std::chrono::seconds(1))) {
      return false;
    }
  }
  in = c;
  return true;
}

bool skip_same_again(Cursor& in, const DateAndUptime& latest) {
  // Two comparisons of a fixed size, which overlap, are much quicker than one of any size.
  constexpr std::size_t kHead = DateAndUptime::kLeastLength;
  constexpr std::size_t kTail = std::tuple_size_v<decltype(latest.text)> - kHead;
  const char* const text = in.rest().data();
  const std::size_t tail = latest.length - kTail;
  const bool is_same = latest.length > 0 && in.left() >= latest.length &&
                       std::memcmp(text + tail, &latest.text[tail], kTail) == 0 &&
                       std::memcmp(text, latest.text.data(), kHead) == 0;
  if (is_same) in.advance(latest.length);
  return is_same;
}

void remember(std::string_view text, Nanos uptime, DateAndUptime& latest) {
  if (text.size() < DateAndUptime::kLeastLength || text.size() > latest.text.size() ||
      !text.ends_with(": "))
    return;
  latest.length = text.copy(latest.text.data(), text.size());
  latest.uptime = uptime;
}

// "#0: "
bool scan_id(Cursor& in, GcId& id) {
  Cursor c = in;
  if (!c.skip("#") || !c.integer(id) || !c.skip(": ")) return false;
  in = c;
  return true;
}

}  // namespace

// The parts are written in place: copying a Prefix that was just filled stalls the processor.
bool scan_prefix(Cursor& in, bool at_boundary, Prefix& prefix) {
  Nanos uptime = prefix.latest_both.uptime;
  bool dated = true;
  bool timed = true;
  if (const std::string_view text = in.rest(); !skip_same_again(in, prefix.latest_both)) {
    prefix.latest_both.length = 0;
    dated = scan_date(in, prefix.latest_date);
    timed = scan_uptime(in, dated || at_boundary, uptime);
    if (dated && timed)
      remember(text.substr(0, text.size() - in.left()), uptime, prefix.latest_both);
  }
  GcId id = 0;
  const bool numbered = scan_id(in, id);
  if (!dated && !timed && !numbered) return false;

  const bool shared = prefix.time.known() && !prefix.taken;
  prefix.clear();
  if (dated) {
    prefix.time.wall = prefix.latest_date.wall();
    prefix.time.zone = prefix.latest_date.zone();
  }
  if (timed) prefix.time.uptime = uptime;
  if (numbered) prefix.id = id;
  prefix.sure = dated || at_boundary;
  prefix.takers = shared ? 2 : 1;
  prefix.taken = false;
  return true;
}

}  // namespace gcconv::hotspot::jdk8
