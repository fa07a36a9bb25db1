#include "parsers/requests/field_values.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "model/time/dates.h"
#include "model/time/durations.h"
#include "parsers/text/cursor.h"

namespace gcconv::requests {
namespace {

using namespace std::chrono_literals;

// Takes "e-05", and returns the power of ten.
std::optional<double> take_exponent(Cursor& in) {
  if (!in.skip("e") && !in.skip("E")) return 1.0;
  const bool is_negative = in.skip("-");
  in.skip("+");
  std::int64_t power = 0;
  if (!in.integer(power)) return std::nullopt;
  return std::pow(10.0, static_cast<double>(is_negative ? -power : power));
}

}  // namespace

std::optional<LoggedTime> scan_logged_time(std::string_view text) {
  const std::optional<WrittenDate> counted = scan_epoch_time(text);
  const std::optional<WrittenDate> date = counted ? counted : scan_written_date(text);
  if (!date || date->length != text.size() || date->parts != WrittenDate::Parts::kAll ||
      !plausible(date->time))
    return std::nullopt;
  return LoggedTime{date->time, date->zone, counted.has_value(), date->resolution < 1s};
}

std::optional<Nanos> unit_of_duration_key(std::string_view key) {
  static const RE2 kKey(R"((?i:duration|latency|elapsed)(?:[_. ]\(?([mun]?s)\)?|([MUN])[sS])$)",
                        RE2::Latin1);
  std::string unit;
  std::string capital;
  if (!key.ends_with('s') && !key.ends_with('S') && !key.ends_with(')')) return std::nullopt;
  if (!RE2::PartialMatch({key.data(), key.size()}, kKey, &unit, &capital)) return std::nullopt;
  if (!capital.empty()) unit = {static_cast<char>(capital[0] - 'A' + 'a'), 's'};
  return duration_unit_named(unit);
}

std::optional<Nanos> DurationScanner::scan(std::string_view text) {
  Cursor in(text);
  Decimal number;
  if (!in.decimal(number)) return std::nullopt;
  // Of HAProxy's "0/0/0/202/202", the last is the whole time.
  if (in.at("/") && std::ranges::count(text, '/') == 4)
    return scan(text.substr(text.rfind('/') + 1));
  // A version or an address in another message has two marks too, but not around three digits.
  if (number.places == 3 && number.whole < 1000 && (in.at(".") || in.at(",")) &&
      is_digit(in.peek(1)) && std::ranges::count(text, '.') < 3) {
    ++grouped_;
    return std::nullopt;
  }
  const std::size_t length = text.size() - in.left();
  const std::optional<double> scale = take_exponent(in);
  in.blanks();
  const std::optional<Nanos> unit = in.done() ? unit_ : duration_unit_named(in.rest());
  if (!scale || !unit) return std::nullopt;
  const double nanos = number.value() * *scale * static_cast<double>(unit->count());
  if (!(nanos <= static_cast<double>(kMaxElapsed.count()))) return std::nullopt;

  if (number.places == 0) {
    ++whole_;
  } else {
    Marks& marks = marks_[text.substr(0, length).find(',') == std::string_view::npos ? 0 : 1];
    const bool fits_thousands = number.places == 3 && number.whole > 0 && number.whole < 1000;
    ++(fits_thousands && in.done() ? marks.either : marks.decimal);
  }
  return Nanos(std::llround(nanos));
}

// A program that writes three decimals writes them always. A spreadsheet drops zeros at the end,
// which leaves some numbers with one or two.
bool DurationScanner::may_have_thousands() const {
  const auto is_in_doubt = [](const Marks& marks) {
    return marks.either > 0 && marks.decimal == 0;
  };
  const auto& [points, commas] = marks_;
  if (whole_ > 0 && (is_in_doubt(points) || is_in_doubt(commas))) return true;
  // Few requests take under a thousand microseconds.
  return grouped_ > 0 || (is_in_doubt(commas) && unit_ < 1ms);
}

bool DurationScanner::has_only_whole_seconds() const {
  return unit_ == 1s && std::ranges::all_of(marks_, [](const Marks& marks) {
           return marks.decimal + marks.either == 0;
         });
}

}  // namespace gcconv::requests
