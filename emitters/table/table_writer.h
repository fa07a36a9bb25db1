// One table in any --format.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "emitters/table/row_format.h"
#include "emitters/text/text_table.h"

namespace gcconv {

// Rows for programs are written at once. Text and Markdown are in human units, and wait for
// finish().
class TableWriter {
 public:
  // `key` and `preamble` are as for RowFormat.
  TableWriter(Buffer& out, TableShape shape, TextStyle style, std::string_view key,
              std::string_view preamble = {});

  bool for_people() const { return !rows_; }
  void add(std::span<const Value> row, Tone tone = Tone::kPlain);
  void finish();

 private:
  Buffer& out_;
  TableShape shape_;
  TextStyle style_;
  std::optional<RowFormat> rows_;
  Buffer row_;
  bool empty_ = true;
  TextTable text_;
  std::vector<bool> numeric_;
};

}  // namespace gcconv
