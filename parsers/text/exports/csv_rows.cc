#include "parsers/text/exports/csv_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "parsers/text/cursor.h"
#include "parsers/text/lines.h"

namespace gcconv {
namespace {

// "_raw", "@timestamp", "kubernetes.pod.name" or "Time (UTC)"
bool is_column_name(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  const std::size_t blank = text.rfind(' ');
  if (blank != std::string_view::npos && (text.ends_with(')') || text.ends_with(']')) &&
      contains("([", text.substr(blank + 1, 1))) {
    text = text.substr(0, blank);
  }
  return text.size() <= kLongest && (text.empty() || !is_digit(text.front())) &&
         std::ranges::all_of(text, [](char c) {
           return is_letter(c) || is_digit(c) || contains("_@.-/:{} ", {&c, 1});
         });
}

bool rows_fit_header(std::string_view start, char delimiter) {
  constexpr int kRowsToCheck = 20;
  CsvRows rows(delimiter);
  Cursor in(start);
  std::string_view line;
  if (!in.until('\n', line)) return false;
  rows.add_line(line.substr(0, line.find('\r')));
  const std::size_t columns = rows.cells().size();
  if (rows.is_inside_row() || !std::ranges::all_of(rows.cells(), is_column_name)) return false;

  int checked = 0;
  bool any_quoted = false;
  while (checked < kRowsToCheck && in.until('\n', line)) {
    line = line.substr(0, line.find('\r'));
    any_quoted |= line.starts_with('"');
    if ((CsvRows::is_filler(line) && !rows.is_inside_row()) || !rows.add_line(line)) continue;
    if (rows.cells().size() != columns) return false;
    ++checked;
  }
  // Any text is one column, so that takes quotes.
  return checked > 0 && (columns > 1 || (any_quoted && delimiter == ','));
}

}  // namespace

std::optional<char> CsvRows::find_delimiter(std::string_view start) {
  if (start.empty() || start.front() == '[' || is_digit(start.front())) return std::nullopt;
  for (const char delimiter : {',', ';', '\t'}) {
    if (rows_fit_header(start, delimiter)) return delimiter;
  }
  return std::nullopt;
}

bool CsvRows::is_filler(std::string_view line) {
  return trim_end(line).empty() || line.starts_with("```");
}

bool CsvRows::add_line(std::string_view text) {
  if (in_quotes_) {
    cells_.back() += '\n';
  } else {
    cells_.assign(1, {});
  }
  for (Cursor in(text); !in.done();) {
    std::string& cell = cells_.back();
    if (in_quotes_) {
      cell += in.take_while([](char c) { return c != '"'; });
      if (in.skip("\"\"")) {
        cell += '"';
      } else if (in.skip("\"")) {
        in_quotes_ = false;
      }
    } else if (cell.empty() && in.skip("\"")) {
      in_quotes_ = true;
    } else {
      cell += in.take_while([&](char c) { return c != delimiter_; });
      if (in.done()) break;
      in.advance();
      cells_.emplace_back();
    }
  }
  if (cells_.back().size() > kMaxLineLength) {
    throw InputError(
        fmt::format("a quoted cell is longer than the limit of {} MiB; the rest was not read",
                    kMaxLineLength / kMiB));
  }
  return !in_quotes_;
}

}  // namespace gcconv
