// A limit that a judgement turns on, with its reason.
#pragma once

#include <string_view>
#include <type_traits>

#include "model/records/value.h"

namespace gcconv {

enum class Past : std::uint8_t { kOver, kFrom, kUnder };
template <>
inline constexpr auto kWords<Past> = words("over", "from", "under");

struct Threshold {
  std::string_view name;  // of what is measured; it ends in its unit
  Past past = Past::kOver;
  double value = 0;
  std::string_view why;

  // In the threshold's unit.
  template <typename T>
  constexpr double amount_of(T measured) const {
    if constexpr (std::is_same_v<T, Nanos>) {
      return name.ends_with("_ms") ? to_millis(measured) : to_seconds(measured);
    } else {
      return static_cast<double>(measured);
    }
  }
  constexpr bool passed_by(auto measured) const {
    const double amount = amount_of(measured);
    return past == Past::kOver   ? amount > value
           : past == Past::kFrom ? amount >= value
                                 : amount < value;
  }
  // The same, with a limit that the run itself gives.
  constexpr Threshold at(auto limit) const { return {name, past, amount_of(limit), why}; }
};

// `part` as a percentage of `whole`, or 0 of nothing.
template <typename T>
constexpr double percent_of(T part, std::type_identity_t<T> whole) {
  if constexpr (std::is_same_v<T, Nanos>) {
    return percent_of(part.count(), whole.count());
  } else {
    return whole > 0 ? 100 * static_cast<double>(part) / static_cast<double>(whole) : 0;
  }
}

}  // namespace gcconv
