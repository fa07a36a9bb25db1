// A command's table, with --sort and --limit applied.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cmd/context.h"
#include "emitters/table/table_writer.h"

namespace gcconv {

// The table that has `columns`. Without --columns it shows people the `usual` ones, where any are
// named, and programs all. Throws UsageError if --columns or --sort names a column that it lacks.
TableShape shape_table(const TableSettings& settings, std::vector<Column> columns,
                       JsonFrame frame = {}, const std::vector<std::string_view>& usual = {});

class RankedTable {
 public:
  RankedTable(const Context& context, const TableSettings& settings, const TableShape& shape);

  void add(std::span<const Value> row);
  // Whether no further row can be among those that are written.
  bool is_full() const { return !column_ && written_ >= limit_; }
  // `total` goes last, whatever the order and the limit.
  void finish(std::span<const Value> total = {});

 private:
  struct Row {
    std::vector<Value> values;
    std::vector<char> text;  // what the values point into
  };
  void sort_and_cut();

  std::unique_ptr<TableWriter> table_;
  std::optional<std::size_t> column_;  // to sort by
  std::span<const std::string_view> word_order_;
  bool ascending_ = false;
  std::size_t limit_;
  std::size_t written_ = 0;
  std::vector<Row> held_;
};

// The index of the column `name`. Throws UsageError with the nearest one.
std::size_t column_index(std::string_view name, const std::vector<Column>& columns);

}  // namespace gcconv
