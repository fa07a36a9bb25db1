// Quantities in a sentence or a table for people: three digits or so, and a unit.
#pragma once

#include <string>
#include <string_view>

#include "model/records/value.h"

namespace gcconv {

std::string number_text(double number);
std::string percent_text(double percent);
std::string size_text(double bytes);
std::string seconds_text(double seconds);

inline std::string size_text(Bytes bytes) { return size_text(static_cast<double>(bytes)); }
inline std::string span_text(Nanos span) { return seconds_text(to_seconds(span)); }

// "2026-03-14 03:11:58.123"
std::string date_text(WallTime time);

// Any value, as a quantity of `unit` if it is a number. "-" for unknown. Text is not escaped.
std::string value_text(Unit unit, const Value& value);

// "at least ", "at most ", "about " or nothing
std::string_view bound_text(Bound bound);
// "at least 63.7 ms"
std::string figure_text(Unit unit, const Figure& figure);

// "1 pause", "3 pauses", and "once" for one "time"
std::string count_text(Count count, std::string_view noun);

}  // namespace gcconv
