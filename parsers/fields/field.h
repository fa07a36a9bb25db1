// One part of a line of CSV, JSON or words.
#pragma once

#include <cstddef>
#include <string_view>

namespace gcconv {

inline constexpr std::size_t kMaxFields = 2000;  // of a line; later ones are left out

struct Field {
  std::string_view name;  // a column's title or a key; empty if it has only a position
  std::string_view value;
};

}  // namespace gcconv
