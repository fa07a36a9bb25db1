#include "emitters/table/table_writer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "emitters/table/row_encoder.h"
#include "emitters/text/human.h"
#include "model/analysis/metrics/metric_row.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

class StreamedTable final : public TableWriter {
 public:
  StreamedTable(Buffer& out, const TableShape& shape)
      : out_(out), encoder_(make_row_encoder(shape)), to_drop_(encoder_->separator_size()) {
    out_ << encoder_->opening();
  }

  void add(std::span<const Value> row, Tone /*tone*/) override {
    row_.clear();
    encoder_->write_row(row_, row);
    (out_ << row_.view().substr(std::exchange(to_drop_, 0))).end_record();
  }
  void finish() override { out_ << encoder_->closing(); }

 private:
  Buffer& out_;
  std::unique_ptr<RowEncoder> encoder_;
  std::size_t to_drop_;  // from the start of the next row
  Buffer row_;
};

class AlignedTable final : public TableWriter {
 public:
  AlignedTable(Buffer& out, TableShape shape, TextStyle style)
      : out_(out), shape_(std::move(shape)), style_(style), has_number_(shape_.shown.size()) {}

  void add(std::span<const Value> row, Tone tone) override {
    const auto bounds = std::ranges::find(shape_.columns, ColumnType::kBounds, &Column::type);
    std::vector<TextTable::Cell> cells;
    for (const std::size_t column : shape_.shown) {
      if (number_in(row[column])) has_number_[cells.size()] = true;
      const Column& about = shape_.columns[column];
      const Bound bound = bounds == shape_.columns.end()
                              ? Bound::kExact
                              : bound_in(row[bounds - shape_.columns.begin()], about.name);
      cells.push_back({std::string(bound_text(bound)) + human(about, row[column]), tone});
    }
    text_.add_row(std::move(cells));
    if (!shape_.live && text_.size() < kMostRowsHeld) return;
    const bool is_first = add_columns_once();
    text_.write_and_clear(out_, style_, is_first && shape_.header);
  }
  void finish() override {
    if (text_.empty()) return;
    add_columns_once() ? text_.write(out_, style_, shape_.header)
                       : text_.write_and_clear(out_, style_, false);
  }

 private:
  // Rows wait so that the columns fit them all. Past this many, a later row may widen a column.
  static constexpr std::size_t kMostRowsHeld = 10'000;

  // Returns whether it did so now.
  bool add_columns_once() {
    if (std::exchange(has_columns_, true)) return false;
    for (std::size_t i = 0; i < shape_.shown.size(); ++i) {
      const Column& column = shape_.columns[shape_.shown[i]];
      const bool is_number = has_number_[i] || (shape_.live && column.type == ColumnType::kNumber);
      text_.add_column(column.name, is_number ? TextTable::Align::kRight : TextTable::Align::kLeft);
    }
    return true;
  }

  Buffer& out_;
  TableShape shape_;
  TextStyle style_;
  TextTable text_;
  bool has_columns_ = false;
  std::vector<bool> has_number_;  // of each column that is shown
};

}  // namespace

std::unique_ptr<TableWriter> make_table_writer(Buffer& out, TableShape shape, TextStyle style) {
  if (!is_for_people(shape.format)) return std::make_unique<StreamedTable>(out, shape);
  return std::make_unique<AlignedTable>(out, std::move(shape), style);
}

}  // namespace gcconv
