// The rows of an export in CSV, where a quoted cell can span lines.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/units.h"
#include "parsers/fields/csv_cells.h"

namespace gcconv {

// A title, a code fence or a spreadsheet's "sep=;" may stand above an export.
inline constexpr Count kMostTitleLines = 6;

struct CsvShape {
  char delimiter = ',';
  Count title_lines = 0;  // above the header
};

// For a file that starts with a header and rows that fit it. Otherwise empty.
std::optional<CsvShape> find_csv_shape(std::string_view start);

class CsvRows {
 public:
  explicit CsvRows(char delimiter) : splitter_(delimiter) {}

  // Takes the next line, and returns whether it ends a row. Blank rows and code fences are passed
  // over.
  bool add_line(std::string_view text);
  bool is_inside_row() const { return !open_row_.empty(); }
  bool has_swallowed_lines() const { return open_row_.find('\n') != std::string::npos; }
  // Valid for as long as that line is.
  std::span<const Field> cells() const { return cells_; }

 private:
  CsvCells splitter_;
  std::vector<Field> cells_;
  std::string open_row_;
  std::string whole_row_;
};

}  // namespace gcconv
