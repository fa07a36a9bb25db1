// Fits the columns of a table into a terminal. Nothing is cut off or left out.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace gcconv {

inline constexpr std::size_t kColumnGap = 2;

// The widths that a column can have.
struct ColumnRange {
  std::size_t least = 0;  // with its title and its text on several lines
  std::size_t full = 0;   // with each on one
  bool is_text = false;   // else only its title can be broken, which costs one line in all
};

struct PlacedColumn {
  std::size_t index = 0;
  std::size_t width = 0;
};
using TableLayout = std::vector<PlacedColumn>;

TableLayout at_full_width(std::span<const ColumnRange> columns);

// All columns, narrowed as far as is needed: first those of numbers, then the widest text. Nothing
// if they do not fit even so.
std::optional<TableLayout> narrowed_to(std::size_t width, std::span<const ColumnRange> columns);

// Several tables, to stand below each other. Each begins with the first column, which names the
// row.
std::vector<TableLayout> split_to(std::size_t width, std::span<const ColumnRange> columns);

}  // namespace gcconv
