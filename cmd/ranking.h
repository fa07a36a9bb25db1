// --sort and --limit, between a command's rows and its table.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cmd/context.h"

namespace gcconv {

class RankedTable {
 public:
  // `names` are the columns of `table`. Throws UsageError.
  RankedTable(const Context& context, TableWriter& table,
              const std::vector<std::string_view>& names);

  bool sorts() const { return column_.has_value(); }
  void add(std::span<const Value> row, Tone tone = Tone::kPlain);
  // Writes the rows that were held back. The table can take more after them.
  void flush();

 private:
  struct Row {
    std::vector<Value> values;
    std::vector<char> text;  // what the values point into
    Tone tone;
  };
  void sort_and_cut();

  TableWriter& table_;
  std::optional<std::size_t> column_;
  bool ascending_ = false;
  std::size_t limit_;
  std::size_t written_ = 0;
  std::vector<Row> held_;
};

// The column that --sort names, if it is given.
std::optional<std::string> sort_column(const Arguments& arguments);

}  // namespace gcconv
