// What the cells of a table's column hold.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/records/value.h"

namespace gcconv {

// Any cell may also be unknown.
enum class ColumnType : std::uint8_t {
  kNumber,
  kFlag,
  kText,
  kTime,
  kFlags,         // options that gcconv wrote, with a space between them; JSON has an array
  kBounds,        // "name=bound name=bound", of the row's other columns; JSON has an object
  kJson,          // text that is JSON already in the formats that are
  kNumberOrText,  // the value of whichever metric the row is about
};

struct Column {
  std::string_view name;
  ColumnType type = ColumnType::kNumber;
  Unit unit = unit_of(name);
  // For text that does not sort by its letters: its words from the least to the greatest.
  std::span<const std::string_view> order;
};

constexpr Column text_column(std::string_view name) { return {name, ColumnType::kText}; }

}  // namespace gcconv
