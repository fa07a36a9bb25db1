// One cell of output: a metric, or a column of a record.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include "model/records/kinds.h"
#include "model/records/name.h"
#include "model/records/stacks.h"
#include "model/records/terms.h"
#include "model/records/units.h"
#include "model/records/words.h"
#include "model/records/zone.h"

namespace gcconv {

// Exact spans, which are written in the unit that they are named for.
struct Millis {
  Nanos span;
};
struct Seconds {
  Nanos span;
};

// A date in an unknown zone.
struct LocalTime {
  WallTime as_if_utc;
};

// The first alternative is "unknown". Text is not owned.
using Value = std::variant<std::monostate, std::int64_t, double, bool, std::string_view, WallTime,
                           Millis, Seconds, LocalTime>;

struct NamedValue {
  std::string_view name;
  Value value;
};

inline bool is_known(const Value& value) { return value.index() != 0; }

inline Value value_of(std::string_view text) { return text.empty() ? Value() : Value(text); }
inline Value value_of(Name name) { return value_of(name.view()); }
inline Value value_of(Symbol symbol) { return value_of(symbol.view()); }
inline Value value_of(Nanos span) { return Millis{span}; }
inline Value value_of(WallTime time) { return time; }
template <typename T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
Value value_of(T plain) {
  if constexpr (std::is_enum_v<T>) {
    return value_of(word_for(plain));
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return static_cast<std::int64_t>(plain);
  } else {
    return plain;
  }
}
template <typename Info>
Value value_of(Term<Info> term) {
  return value_of(term->name);
}
template <typename T>
Value value_of(const std::optional<T>& maybe) {
  return maybe ? value_of(*maybe) : Value();
}
// A value, and how far it can be trusted.
struct Figure {
  // Implicit, as most values are exact.
  Figure(const Value& exact = {}) : value(exact) {}
  Figure(const Value& seen, Bound trust)
      : value(seen), bound(is_known(seen) ? trust : Bound::kExact) {}

  Value value;
  Bound bound = Bound::kExact;
};

inline Value date_of(const std::optional<WallTime>& time, Zone zone) {
  return time && !zone.known() ? Value(LocalTime{*time}) : value_of(time);
}

inline Value seconds_of(std::optional<Nanos> span) {
  return span ? Value(Seconds{*span}) : Value();
}

// The value as a number in its own unit. Empty for unknown, text and times.
inline std::optional<double> number_in(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* millis = std::get_if<Millis>(&value)) return to_millis(millis->span);
  if (const auto* seconds = std::get_if<Seconds>(&value)) return to_seconds(seconds->span);
  return std::nullopt;
}

enum class Unit : std::uint8_t {
  kNone,
  kNanos,
  kMillis,
  kSeconds,
  kBytes,
  kBytesPerSecond,
  kPercent
};
template <>
inline constexpr auto kWords<Unit> = words("", "ns", "ms", "s", "bytes", "bytes/s", "%");

// The unit that ends the name of a metric, a column or a sample.
constexpr Unit unit_of(std::string_view name) {
  if (name.ends_with("_per_op")) name.remove_suffix(std::string_view("_per_op").size());
  if (name.ends_with("_bytes_per_s")) return Unit::kBytesPerSecond;
  if (name.ends_with("_bytes") || name == "bytes") return Unit::kBytes;
  if (name.ends_with("_ns")) return Unit::kNanos;
  if (name.ends_with("_ms")) return Unit::kMillis;
  if (name.ends_with("_s")) return Unit::kSeconds;
  return name.ends_with("_pct") ? Unit::kPercent : Unit::kNone;
}

}  // namespace gcconv
