#include "emitters/table/table_writer.h"

#include <utility>

#include "emitters/text/human.h"

namespace gcconv {

TableWriter::TableWriter(Buffer& out, TableShape shape, TextStyle style, std::string_view key,
                         std::string_view preamble)
    : out_(out), shape_(std::move(shape)), style_(style), numeric_(shape_.shown.size()) {
  if (shape_.format == OutputFormat::kText || shape_.format == OutputFormat::kMarkdown) return;
  rows_.emplace(shape_, key, preamble);
  out_ << rows_->opening();
}

void TableWriter::add(std::span<const Value> row, Tone tone) {
  const bool is_first = std::exchange(empty_, false);
  if (rows_) {
    row_.clear();
    rows_->write_row(row_, row);
    out_ << row_.view().substr(is_first ? rows_->separator_size() : 0);
    return out_.end_record();
  }
  std::vector<TextTable::Cell> cells;
  for (const std::size_t column : shape_.shown) {
    if (number_in(row[column])) numeric_[cells.size()] = true;
    cells.push_back({human(shape_.names[column], row[column]), tone});
  }
  text_.add_row(std::move(cells));
}

void TableWriter::finish() {
  if (rows_) {
    out_ << rows_->closing();
  } else if (!empty_) {
    for (std::size_t i = 0; i < shape_.shown.size(); ++i) {
      text_.add_column(shape_.names[shape_.shown[i]],
                       numeric_[i] ? TextTable::Align::kRight : TextTable::Align::kLeft);
    }
    text_.write(out_, style_, shape_.header);
  }
}

}  // namespace gcconv
