// Aligned tables and styled text, for a terminal or for Markdown.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emitters/buffer.h"
#include "emitters/text/table_layout.h"

namespace gcconv {

enum class Tone : std::uint8_t { kPlain, kHeading, kQuiet, kGood, kWarning, kBad };

// How text for people is written.
struct TextStyle {
  bool colour = false;
  bool markdown = false;
  std::optional<std::size_t> terminal_width;  // in columns, where the text goes to one

  // Escapes `text`, and colours it where that is on.
  std::string paint(std::string_view text, Tone tone = Tone::kPlain) const;
};

class TextTable {
 public:
  struct Cell {
    std::string text;
    Tone tone = Tone::kPlain;
  };
  enum class Align : std::uint8_t { kLeft, kRight };

  // A column's title can be empty. With no titles at all, a terminal gets no header line.
  void add_column(std::string_view title, Align align = Align::kLeft, std::size_t least_width = 0);
  // A short row is filled with empty cells.
  void add_row(std::vector<Cell> cells) {
    if (cells.size() < aligns_.size()) cells.resize(aligns_.size());
    rows_.push_back(std::move(cells));
  }
  bool empty() const { return rows_.empty(); }
  std::size_t size() const { return rows_.size(); }

  // If it is too wide for the terminal, titles and text go on several lines, or else some columns
  // go into a further table.
  void write(Buffer& out, const TextStyle& style, bool header = true) const;
  // For a table that is written as its rows come. It is never split, and its columns get narrower
  // only for the terminal's sake.
  void write_and_clear(Buffer& out, const TextStyle& style, bool header);

 private:
  bool shows_header(const TextStyle& style, bool header) const;
  std::vector<ColumnRange> measure(const TextStyle& style, bool header) const;
  void write_row(Buffer& out, const std::vector<Cell>& cells, const TableLayout& layout,
                 const TextStyle& style) const;
  void write_columns(Buffer& out, const TableLayout& layout, const TextStyle& style,
                     bool header) const;

  std::vector<Cell> titles_;
  std::vector<ColumnRange> ranges_;  // without the rows that are held
  std::vector<Align> aligns_;
  std::vector<std::vector<Cell>> rows_;
};

// `text` broken at blanks into lines of at most 100 columns, or of the terminal's width if that is
// less. The first line is taken to be indented already, and the later ones are indented like it.
void write_wrapped(Buffer& out, std::string_view text, std::size_t indent, const TextStyle& style,
                   Tone tone = Tone::kPlain);

// The same for text that stays on one line, unless it is too wide for the terminal.
void write_line(Buffer& out, std::string_view text, std::size_t indent, const TextStyle& style,
                Tone tone = Tone::kPlain);

}  // namespace gcconv
