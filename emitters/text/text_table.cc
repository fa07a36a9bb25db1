#include "emitters/text/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "emitters/escape.h"
#include "emitters/text/display_width.h"

namespace gcconv {
namespace {

// Text in a cell or a paragraph is not broken into lines that are shorter than this.
constexpr std::size_t kNarrowestText = 20;

std::size_t width_of(std::string_view text, Tone tone, const TextStyle& style) {
  return display_width(TextStyle{.markdown = style.markdown}.paint(text, tone));
}

// A title can be broken at a blank, or after an underscore.
std::size_t least_width_of_title(std::string_view title) {
  std::size_t longest = 0;
  while (!title.empty()) {
    const std::size_t end = std::min(title.find_first_of(" _"), title.size() - 1);
    longest = std::max(longest, title[end] == ' ' ? end : end + 1);
    title.remove_prefix(end + 1);
  }
  return longest;
}

void write_within(std::size_t width, Buffer& out, std::string_view text, std::size_t indent,
                  const TextStyle& style, Tone tone) {
  const std::string escaped = terminal_text(text);
  const std::size_t room = std::max(width, indent + kNarrowestText) - indent;
  std::string margin;
  for (const std::string_view line : broken_into_lines(escaped, room, LongWords::kOverflow)) {
    out << margin << style.paint(line, tone) << '\n';
    margin.assign(indent, ' ');
  }
}

}  // namespace

std::string TextStyle::paint(std::string_view text, Tone tone) const {
  if (markdown) {
    Buffer escaped;
    write_markdown_text(escaped, text);
    return tone == Tone::kBad && !text.empty() ? fmt::format("**{}**", escaped.view())
                                               : std::string(escaped.view());
  }
  constexpr std::array<std::string_view, 6> kCodes{"", "1", "2", "32", "33", "1;31"};
  if (!colour || tone == Tone::kPlain || text.empty()) return terminal_text(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(tone)],
                     terminal_text(text));
}

void TextTable::add_column(std::string_view title, Align align, std::size_t least_width) {
  titles_.push_back({std::string(title), Tone::kHeading});
  aligns_.push_back(align);
  ranges_.push_back({least_width, least_width, align == Align::kLeft});
}

bool TextTable::shows_header(const TextStyle& style, bool header) const {
  const auto has_text = [](const Cell& title) { return !title.text.empty(); };
  return header && (style.markdown || std::ranges::any_of(titles_, has_text));
}

std::vector<ColumnRange> TextTable::measure(const TextStyle& style, bool header) const {
  constexpr std::size_t kLeastInMarkdown = 3;
  std::vector<ColumnRange> ranges = ranges_;
  const auto widen = [&](std::size_t column, std::size_t least, std::size_t full) {
    ColumnRange& range = ranges[column];
    range.least = std::max(range.least, least);
    range.full = std::max({range.full, full, style.markdown ? kLeastInMarkdown : 0});
  };
  for (std::size_t i = 0; header && i < titles_.size(); ++i) {
    const Cell& title = titles_[i];
    widen(i, least_width_of_title(title.text), width_of(title.text, title.tone, style));
  }
  for (const std::vector<Cell>& cells : rows_) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t width = width_of(cells[i].text, cells[i].tone, style);
      widen(i, ranges[i].is_text ? std::min(width, kNarrowestText) : width, width);
    }
  }
  return ranges;
}

void TextTable::write_row(Buffer& out, const std::vector<Cell>& cells, const TableLayout& layout,
                          const TextStyle& style) const {
  std::vector<std::string> lines;
  std::size_t start = 0;  // of the column
  for (const PlacedColumn& column : layout) {
    const std::size_t width = column.width;
    const Cell& cell = cells[column.index];
    const auto append = [&](std::size_t line, std::string_view text, std::size_t used) {
      if (line == lines.size()) lines.emplace_back(start, ' ');
      const std::string padding(width - std::min(used, width), ' ');
      const std::string painted = style.paint(text, cell.tone);
      lines[line] += aligns_[column.index] == Align::kRight ? padding + painted : painted + padding;
      lines[line] += style.markdown ? " | " : "  ";
    };
    std::size_t line = 0;
    if (const std::size_t used = width_of(cell.text, cell.tone, style); used <= width) {
      append(line++, cell.text, used);
    } else {
      const std::string escaped = terminal_text(cell.text);
      for (const std::string_view part : broken_into_lines(escaped, width, LongWords::kBreak))
        append(line++, part, display_width(part));
    }
    while (line < lines.size()) append(line++, "", 0);
    start += width + kColumnGap;
  }
  for (std::string& line : lines) {
    line.erase(line.find_last_not_of(' ') + 1);
    out << (style.markdown ? "| " : "") << line << '\n';
  }
  out.end_record();
}

void TextTable::write_columns(Buffer& out, const TableLayout& layout, const TextStyle& style,
                              bool header) const {
  if (header) write_row(out, titles_, layout, style);
  if (header && style.markdown) {
    for (const auto& [index, width] : layout)
      out << "| " << std::string(width - 1, '-') << (aligns_[index] == Align::kRight ? ": " : "- ");
    out << "|\n";
  }
  for (const std::vector<Cell>& cells : rows_) write_row(out, cells, layout, style);
}

void TextTable::write(Buffer& out, const TextStyle& style, bool header) const {
  header = shows_header(style, header);
  const std::vector<ColumnRange> ranges = measure(style, header);
  if (!style.terminal_width) return write_columns(out, at_full_width(ranges), style, header);
  if (const std::optional<TableLayout> layout = narrowed_to(*style.terminal_width, ranges))
    return write_columns(out, *layout, style, header);
  std::string_view separator;
  for (const TableLayout& part : split_to(*style.terminal_width, ranges))
    write_columns(out << std::exchange(separator, "\n"), part, style, header);
}

void TextTable::write_and_clear(Buffer& out, const TextStyle& style, bool header) {
  header = shows_header(style, header);
  ranges_ = measure(style, header);
  std::optional<TableLayout> layout;
  if (style.terminal_width) layout = narrowed_to(*style.terminal_width, ranges_);
  write_columns(out, layout.value_or(at_full_width(ranges_)), style, header);
  rows_.clear();
}

void write_wrapped(Buffer& out, std::string_view text, std::size_t indent, const TextStyle& style,
                   Tone tone) {
  constexpr std::size_t kLineWidth = 100;  // longer lines are hard to read
  if (style.markdown) return write_line(out, text, indent, style, tone);
  write_within(std::min(style.terminal_width.value_or(kLineWidth), kLineWidth), out, text, indent,
               style, tone);
}

void write_line(Buffer& out, std::string_view text, std::size_t indent, const TextStyle& style,
                Tone tone) {
  if (style.terminal_width)
    return write_within(*style.terminal_width, out, text, indent, style, tone);
  out << style.paint(text, tone) << '\n';
}

}  // namespace gcconv
