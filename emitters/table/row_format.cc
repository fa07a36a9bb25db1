#include "emitters/table/row_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/records/fields.h"

namespace gcconv {

RowFormat::RowFormat(const TableShape& shape, std::string_view key, std::string_view preamble)
    : format_(shape.format),
      shown_(shape.shown),
      shows_all_(shown_.size() == shape.names.size() &&
                 std::ranges::adjacent_find(shown_, std::greater_equal<>()) == shown_.end()) {
  const bool in_array = format_ == OutputFormat::kJson;
  if (in_array || format_ == OutputFormat::kJsonl) {
    for (const std::size_t column : shown_) {
      keys_.push_back(fmt::format("{}\"{}\":",
                                  !keys_.empty() ? ","
                                  : in_array     ? ",\n{"
                                                 : "{",
                                  shape.names[column]));
    }
    row_end_ = in_array ? "}" : "}\n";
    if (in_array) opening_ = fmt::format(R"({{"schema":{},{}"{}":[)", kSchema, preamble, key);
  } else if (shape.header) {
    Buffer header;
    write_row(header, std::vector<Value>(shape.names.begin(), shape.names.end()));
    opening_ = header.view();
  }
}

void RowFormat::write_row(Buffer& out, std::span<const Value> row) const {
  // Readers skip an empty line, so a row of one empty cell is quoted.
  if (format_ == OutputFormat::kCsv && shown_.size() == 1 && !is_known(row[shown_[0]])) {
    out << "\"\"";
  }
  for (std::size_t i = 0; i < shown_.size(); ++i) write_cell(out, i, row[shown_[i]]);
  end_row(out);
}

}  // namespace gcconv
