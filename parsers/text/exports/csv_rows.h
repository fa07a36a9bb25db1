// Rows of CSV, as RFC 4180 has them, with commas, semicolons or tabs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcconv {

class CsvRows {
 public:
  explicit CsvRows(char delimiter) : delimiter_(delimiter) {}

  // For a file that starts with a header and rows that fit it. Otherwise empty.
  static std::optional<char> find_delimiter(std::string_view start);

  // A blank line, or the code fence of a ticket.
  static bool is_filler(std::string_view line);

  // Takes the next line, and returns whether it ends a row. A quoted cell can span lines.
  bool add_line(std::string_view text);
  bool is_inside_row() const { return in_quotes_; }
  const std::vector<std::string>& cells() const { return cells_; }

 private:
  char delimiter_;
  std::vector<std::string> cells_;
  bool in_quotes_ = false;
};

}  // namespace gcconv
