#include "emitters/text/table_layout.h"

#include <algorithm>
#include <utility>

namespace gcconv {
namespace {

// Empty columns at the end take no room, as lines end without blanks.
std::size_t line_width_of(const TableLayout& layout) {
  std::size_t start = 0;
  std::size_t end = 0;
  for (const PlacedColumn& column : layout) {
    if (column.width > 0) end = start + column.width;
    start += column.width + kColumnGap;
  }
  return end;
}

// Returns whether the layout then fits.
bool narrow_layout(TableLayout& layout, std::size_t width, std::span<const ColumnRange> columns) {
  const auto slack = [&](const PlacedColumn& one) { return one.width - columns[one.index].least; };
  const auto readiness = [&](const PlacedColumn& one) {
    return std::pair(slack(one) > 0 && !columns[one.index].is_text, slack(one));
  };
  while (line_width_of(layout) > width) {
    PlacedColumn& loosest = *std::ranges::max_element(layout, {}, readiness);
    if (slack(loosest) == 0) return false;
    --loosest.width;
  }
  return true;
}

}  // namespace

TableLayout at_full_width(std::span<const ColumnRange> columns) {
  TableLayout layout;
  for (const ColumnRange& column : columns) layout.push_back({layout.size(), column.full});
  return layout;
}

std::optional<TableLayout> narrowed_to(std::size_t width, std::span<const ColumnRange> columns) {
  TableLayout layout = at_full_width(columns);
  return narrow_layout(layout, width, columns) ? std::optional(layout) : std::nullopt;
}

std::vector<TableLayout> split_to(std::size_t width, std::span<const ColumnRange> columns) {
  // There is no need to crowd them now, but long text must leave room for others.
  const auto placed = [&](std::size_t index) {
    return PlacedColumn{index, std::clamp(width / 2, columns[index].least, columns[index].full)};
  };
  std::vector<TableLayout> tables{{placed(0)}};
  for (std::size_t index = 1; index < columns.size(); ++index) {
    if (columns[index].full == 0) continue;
    const bool fits = line_width_of(tables.back()) + kColumnGap + placed(index).width <= width;
    if (!fits && tables.back().size() > 1) tables.push_back({placed(0)});
    tables.back().push_back(placed(index));
  }
  for (TableLayout& table : tables) {
    for (PlacedColumn& column : table) column.width = columns[column.index].full;
    narrow_layout(table, width, columns);
  }
  return tables;
}

}  // namespace gcconv
