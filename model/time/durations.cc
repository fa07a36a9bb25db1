#include "model/time/durations.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "model/records/real_number.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

struct DurationUnit {
  std::string_view name;
  Nanos length;
};
constexpr DurationUnit kDurationUnits[] = {{"ms", 1ms},   {"s", 1s},   {"us", 1us},
                                           {"µs", 1us},   {"ns", 1ns}, {"m", 1min},
                                           {"min", 1min}, {"h", 1h},   {"d", 24h}};

}  // namespace

std::optional<Nanos> duration_unit_named(std::string_view name) {
  const auto* unit = std::ranges::find(kDurationUnits, name, &DurationUnit::name);
  return unit == std::end(kDurationUnits) ? std::nullopt : std::optional(unit->length);
}

std::optional<WrittenDuration> scan_duration(std::string_view text) {
  constexpr std::string_view kOfNumbers = "0123456789.";
  double total = 0;
  Nanos resolution{};
  do {
    std::string_view number = text;
    const std::optional<double> count = take_real_number(text);
    number.remove_suffix(text.size());
    std::string name(text.substr(0, text.find_first_of(kOfNumbers)));
    text.remove_prefix(name.size());
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const std::optional<Nanos> unit = duration_unit_named(name);
    if (!(count >= 0) || !unit) return std::nullopt;
    total += *count * static_cast<double>(unit->count());
    resolution = *unit;
    for (std::size_t at = std::min(number.find('.'), number.size()) + 1; at < number.size(); ++at)
      resolution /= 10;
  } while (!text.empty());
  if (total > static_cast<double>(kMaxElapsed.count())) return std::nullopt;
  return WrittenDuration{Nanos(std::llround(total)), resolution};
}

}  // namespace gcconv
