#include "parsers/hotspot/unified/decorators.h"

#include <algorithm>

#include "model/time/dates.h"
#include "parsers/text/cursor.h"

namespace gcconv::hotspot {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxLength = 600;  // twelve decorators, one of them a long host name

// A lone "Nms" past this is milliseconds since 1970; as an uptime it would be over 15 years.
constexpr std::int64_t kLeastEpochMillis = 500'000'000'000;

bool is_level(std::string_view text) {
  return text == "info" || text == "debug" || text == "trace" || text == "warning" ||
         text == "error";
}

bool is_tag_list(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_lower(c) || is_digit(c) || c == ','; });
}

bool is_host_name(std::string_view text) {
  return std::ranges::all_of(
      text, [](char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '_'; });
}

template <typename Unit>
void read_span(std::string_view text, std::optional<Nanos>& into) {
  if (Nanos span{}; Cursor(text).span<Unit>(span)) into = span;
}

// A stray byte among the digits leaves a small number, which is no date.
std::optional<WallTime> epoch_millis_in(std::string_view text) {
  std::int64_t millis = 0;
  if (!Cursor(text).integer(millis) || millis < kLeastEpochMillis ||
      millis >= kMaxWallTime.time_since_epoch() / 1ms) {
    return std::nullopt;
  }
  return WallTime(std::chrono::milliseconds(millis));
}

// System.nanoTime() can have 19 digits, of which only the differences matter.
std::optional<Nanos> monotonic_in(std::string_view text) {
  const std::string_view digits = Cursor(text).take_while(is_digit);
  std::int64_t value = 0;
  if (!Cursor(digits.substr(digits.size() > 18 ? digits.size() - 18 : 0)).integer(value)) {
    return std::nullopt;
  }
  return Nanos(value);
}

}  // namespace

// "2026-12-25T10:24:50.436+0000", "0.008s", "1798194290436ms", "7ms", "597855496269ns"
bool Layout::add_clock(Field field, std::string_view text) {
  if (const auto date = scan_date_time(text);
      date && date->zone.known() && date->length == text.size()) {
    if (!date_) date_ = field;  // `time` comes before `utctime`, and tells the zone
    return true;
  }
  Cursor in(text);
  const std::string_view digits = in.take_while(is_digit);
  if (digits.empty()) return false;
  if (in.rest() == "ms") {
    std::int64_t value = 0;
    if (!Cursor(digits).integer(value)) return false;
    (value >= kLeastEpochMillis ? epoch_millis_ : uptime_millis_) = field;
  } else if (in.rest() == "ns") {
    (nanos_ ? uptime_nanos_ : nanos_) = field;
  } else if ((in.skip(".") || in.skip(",")) && !in.take_while(is_digit).empty() &&
             in.rest() == "s") {
    uptime_ = field;
  } else {
    return false;
  }
  return true;
}

// The order is fixed: clocks, host name, pid, tid, level, tags.
bool Layout::add(Field field, std::string_view text, bool is_last) {
  if (is_last && (level_ || text.empty())) {
    tags_ = field;
    return is_tag_list(text);
  }
  if (level_ || text.empty()) return false;
  if (is_level(text)) {
    level_ = field;
  } else if (std::ranges::all_of(text, is_digit) && text.size() <= 10) {
    has_tid_ = static_cast<bool>(number_);
    if (!number_) number_ = field;
  } else if (!host_ && !number_ && add_clock(field, text)) {
    return true;
  } else if (is_last && is_tag_list(text) &&
             (host_ || number_ || text == "gc" || text == "safepoint" || contains(text, ","))) {
    tags_ = field;
  } else if (!host_ && !number_ && is_host_name(text)) {
    host_ = field;
  } else {
    return false;
  }
  return true;
}

std::optional<Layout> Layout::of(std::string_view line) {
  Layout layout;
  line = line.substr(0, kMaxLength);
  std::size_t at = 0;
  while (at < line.size() && line[at] == '[') {
    const std::size_t close = line.find(']', at);
    if (close == std::string_view::npos) return std::nullopt;
    const Field field{static_cast<std::uint16_t>(at + 1),
                      static_cast<std::uint16_t>(close - at - 1)};
    const bool is_last = close + 1 == line.size() || line[close + 1] != '[';
    if (!layout.add(field, trim_end(field.in(line)), is_last)) return std::nullopt;
    layout.last_open_ = static_cast<std::uint16_t>(at);
    at = close + 1;
  }
  if (at == 0 || (at < line.size() && line[at] != ' ')) return std::nullopt;
  layout.length_ = static_cast<std::uint16_t>(at);

  const Field first = layout.host_ ? layout.host_ : layout.number_;
  const Field last = layout.number_ ? layout.number_ : layout.host_;
  layout.identity_ = {first.at, static_cast<std::uint16_t>(last.at + last.size - first.at)};
  return layout;
}

LineTime Layout::uptime(std::string_view line) const {
  LineTime time;
  if (uptime_nanos_) {
    read_span<Nanos>(uptime_nanos_.in(line), time.uptime);
  } else if (uptime_) {
    read_span<std::chrono::seconds>(uptime_.in(line), time.uptime);
  } else if (uptime_millis_) {
    read_span<std::chrono::milliseconds>(uptime_millis_.in(line), time.uptime);
  } else if (nanos_) {
    // A lone "Nns" is the machine's clock or the JVM's uptime; RunClock tells which.
    time.relative = monotonic_in(nanos_.in(line));
  }
  return time;
}

LineTime Layout::time(std::string_view line) const {
  LineTime time = uptime(line);
  if (date_) {
    if (const auto date = scan_date_time(date_.in(line)); date && date->zone.known()) {
      time.wall = date->time;
      time.zone = date->zone;
    }
  } else if (epoch_millis_) {
    time.wall = epoch_millis_in(epoch_millis_.in(line));
  }
  return time;
}

}  // namespace gcconv::hotspot
