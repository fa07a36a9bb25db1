// The cells of a row of CSV, as RFC 4180 has them, with commas, semicolons or tabs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/fields/field.h"

namespace gcconv {

class CsvCells {
 public:
  explicit CsvCells(char delimiter) : delimiter_(delimiter) {}

  // Fills `cells`, which point into `row` or are valid until the next call. Returns false if a
  // quote is left open. Its cell then has the rest of the row.
  bool split(std::string_view row, std::vector<Field>& cells);

 private:
  std::string_view take_quoted(std::string_view& rest, bool& is_closed);

  char delimiter_;
  std::string unquoted_;  // the cells that had a quote in them
};

// How many of `cells` name a column. Zero if any looks like data.
std::size_t count_titles(std::span<const Field> cells);

}  // namespace gcconv
