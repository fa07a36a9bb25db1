#include "parsers/text/repair/line_order.h"

#include <utility>

#include "model/time/dates.h"
#include "parsers/text/cursor.h"

namespace gcconv {

std::optional<OrderVote::Position> OrderVote::position_of(std::string_view text) {
  constexpr std::size_t kSearched = 200;
  Cursor in(text.substr(0, kSearched));
  while (true) {
    const std::string_view before = in.take_while([](char c) { return !is_digit(c); });
    if (in.done()) return std::nullopt;
    if (const std::optional<DateTime> date = scan_date_time(in.rest())) {
      return Position{Clock::kDate, date->time.time_since_epoch().count()};
    }
    // "[5.012s]", "[5012ms]", "5.012: " or "GC(7)"
    Decimal number;
    Nanos uptime{};
    if (!in.decimal(number)) {
      in.take_while(is_digit);
    } else if (before.ends_with('[') && in.at("ms]")) {
      return Position{Clock::kUptime, number.whole};
    } else if (number.places == 3 && (in.at("s]") || in.at(": ")) &&
               number.to_span<std::chrono::seconds>(uptime)) {
      return Position{Clock::kUptime, uptime / std::chrono::milliseconds(1)};
    } else if (before.ends_with("GC(") && in.at(")")) {
      return Position{Clock::kId, number.whole};
    }
  }
}

void OrderVote::add_line(std::string_view text) {
  if (const std::optional<Position> position = position_of(text)) add(*position);
}

void OrderVote::add(Position position) {
  const std::optional<Position> previous = std::exchange(previous_, position);
  if (!previous || previous->clock != position.clock) return;
  if (position.value > previous->value) ++rises_;
  if (position.value < previous->value) ++falls_;
}

bool starts_newest_first(std::string_view start) {
  OrderVote vote;
  for (Cursor in(start); !vote.says_oldest_first();) {
    std::string_view line;
    if (!in.until('\n', line)) break;
    if (!line.starts_with("{\"")) vote.add_line(line);
  }
  return vote.says_newest_first();
}

}  // namespace gcconv
