#include "parsers/text/exports/csv_rows.h"

#include <algorithm>
#include <utility>

#include "parsers/text/cursor.h"
#include "parsers/text/lines.h"

namespace gcconv {
namespace {

bool rows_have_columns(Cursor in, char delimiter, std::size_t columns) {
  constexpr int kRowsToCheck = 20;
  CsvRows rows(delimiter);
  int checked = 0;
  bool any_quoted = false;
  for (std::string_view line; checked < kRowsToCheck && in.until('\n', line);) {
    any_quoted |= line.starts_with('"');
    if (!rows.add_line(line.substr(0, line.find('\r')))) continue;
    if (rows.cells().size() != columns) return false;
    ++checked;
  }
  // Any text is one column, so that takes quotes.
  return checked > 0 && (columns > 1 || (any_quoted && delimiter == ','));
}

}  // namespace

// A spreadsheet gives its title rows as many cells as the rest, so the header is the row with the
// most names.
std::optional<CsvShape> find_csv_shape(std::string_view start) {
  std::optional<CsvShape> best;
  std::size_t most_titles = 0;
  std::vector<Field> cells;
  for (const char delimiter : {',', ';', '\t'}) {
    CsvCells splitter(delimiter);
    Cursor in(start);
    std::string_view line;
    for (Count above = 0; above <= kMostTitleLines && !in.at("[") && in.until('\n', line);
         ++above) {
      const std::size_t titles =
          splitter.split(line.substr(0, line.find('\r')), cells) ? count_titles(cells) : 0;
      if (titles <= most_titles || !rows_have_columns(in, delimiter, cells.size())) continue;
      best = {delimiter, above};
      most_titles = titles;
    }
  }
  return best;
}

bool CsvRows::add_line(std::string_view text) {
  if (!is_inside_row()) {
    if (text.starts_with("```")) return false;
    if (!splitter_.split(text, cells_)) open_row_ = text;
  } else {
    open_row_.append("\n").append(text);
    if (open_row_.size() > kMaxLineLength) {
      throw InputError(
          fmt::format("a quoted cell is longer than the limit of {} MiB; the rest was not read",
                      kMaxLineLength / kMiB));
    }
    // Only the new line is looked at until it closes the quotes.
    if (splitter_.split("\"" + std::string(text), cells_))
      splitter_.split(whole_row_ = std::exchange(open_row_, {}), cells_);
  }
  return !is_inside_row() && std::ranges::any_of(cells_, [](const Field& cell) {
    return !trim_end(cell.value).empty();
  });
}

}  // namespace gcconv
