#include "parsers/fields/csv_cells.h"

#include <algorithm>

#include "parsers/text/cursor.h"

namespace gcconv {

namespace {

// "_raw", "@timestamp", "kubernetes.pod.name", "DNS+dialup" or "Time (UTC)"
bool may_be_title(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  if (text.size() > kLongest || contains(text, ": ")) return false;
  // A unit may follow in brackets.
  if (text.ends_with(']')) text = text.substr(0, text.rfind(" ["));
  Cursor in(text);
  return in.blanks() && !is_digit(in.peek()) &&
         text.find_first_of("[]=>\"") == std::string_view::npos;
}

}  // namespace

bool CsvCells::split(std::string_view row, std::vector<Field>& cells) {
  cells.clear();
  unquoted_.clear();
  unquoted_.reserve(row.size());  // so that no cell moves
  bool is_closed = true;
  while (true) {
    std::size_t start = 0;
    while (start < row.size() && row[start] == ' ') ++start;
    const bool is_quoted = start < row.size() && row[start] == '"';
    std::string_view quoted;
    if (is_quoted) {
      row.remove_prefix(start + 1);
      quoted = take_quoted(row, is_closed);
    }
    std::size_t end = 0;
    while (end < row.size() && row[end] != delimiter_) ++end;
    if (cells.size() < kMaxFields) cells.push_back({{}, is_quoted ? quoted : row.substr(0, end)});
    if (end == row.size()) return is_closed;
    row.remove_prefix(end + 1);
  }
}

// `rest` starts after the opening quote. A quote inside the cell is written twice.
std::string_view CsvCells::take_quoted(std::string_view& rest, bool& is_closed) {
  const std::size_t start = unquoted_.size();
  while (true) {
    const std::string_view piece = rest.substr(0, rest.find('"'));
    is_closed = piece.size() < rest.size();
    rest.remove_prefix(piece.size() + (is_closed ? 1 : 0));
    const bool goes_on = rest.starts_with('"');
    if (!goes_on && unquoted_.size() == start) return piece;
    unquoted_ += piece;
    if (!goes_on) return std::string_view(unquoted_).substr(start);
    unquoted_ += '"';
    rest.remove_prefix(1);
  }
}

std::size_t count_titles(std::span<const Field> cells) {
  const auto is_data = [](const Field& cell) { return !may_be_title(trim_end(cell.value)); };
  if (std::ranges::any_of(cells, is_data)) return 0;
  return std::ranges::count_if(cells,
                               [](const Field& cell) { return !trim_end(cell.value).empty(); });
}

}  // namespace gcconv
