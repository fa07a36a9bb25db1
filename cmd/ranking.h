// A command's table, with --sort and --limit applied.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cmd/options/arguments.h"
#include "emitters/table/table_writer.h"

namespace gcconv {

class RankedTable {
 public:
  // `names` are the columns of `table`. Throws UsageError.
  RankedTable(const Arguments& arguments, TableWriter table,
              const std::vector<std::string_view>& names);

  void add(std::span<const Value> row);
  // `total` goes last, whatever the order and the limit.
  void finish(std::span<const Value> total = {});

 private:
  struct Row {
    std::vector<Value> values;
    std::vector<char> text;  // what the values point into
  };
  void sort_and_cut();

  TableWriter table_;
  std::optional<std::size_t> column_;
  bool ascending_ = false;
  std::size_t limit_;
  std::size_t written_ = 0;
  std::vector<Row> held_;
};

// The column that --sort names, if it is given.
std::optional<std::string> sort_column(const Arguments& arguments);

// The index of `name` in `names`. Throws UsageError with the nearest one.
std::size_t column_index(std::string_view name, const std::vector<std::string_view>& names);

}  // namespace gcconv
