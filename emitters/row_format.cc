#include "emitters/row_format.h"

#include <fmt/core.h>

#include "emitters/escape.h"
#include "emitters/plain_value.h"
#include "model/record_fields.h"

namespace gcconv {

RowFormat::RowFormat(const TableShape& shape, std::string_view key, std::string_view preamble)
    : format_(shape.format), shown_(shape.shown) {
  for (const std::size_t column : shown_) {
    keys_.push_back(fmt::format("{}\"{}\":", keys_.empty() ? '{' : ',', shape.names[column]));
  }
  if (format_ == OutputFormat::kJson) {
    opening_ = fmt::format(R"({{"schema":{},{}"{}":[)", kSchema, preamble, key);
  } else if (format_ != OutputFormat::kJsonl && shape.header) {
    Buffer header;
    write_separated(header, std::vector<Value>(shape.names.begin(), shape.names.end()));
    opening_ = header.view();
  }
}

void RowFormat::write_row(Buffer& out, std::span<const Value> row) const {
  if (format_ == OutputFormat::kJson || format_ == OutputFormat::kJsonl) {
    if (format_ == OutputFormat::kJson) out << ",\n";
    for (std::size_t i = 0; i < shown_.size(); ++i) write_json(out << keys_[i], row[shown_[i]]);
    out << (format_ == OutputFormat::kJson ? "}" : "}\n");
  } else {
    write_separated(out, row);
  }
  out.end_record();
}

void RowFormat::write_separated(Buffer& out, std::span<const Value> row) const {
  const bool csv = format_ == OutputFormat::kCsv;
  // Readers skip an empty line, so a row of one empty cell is quoted.
  if (csv && shown_.size() == 1 && !is_known(row[shown_[0]])) out << "\"\"";
  for (std::size_t i = 0; i < shown_.size(); ++i) {
    if (i > 0) out << (csv ? ',' : '\t');
    const Value& value = row[shown_[i]];
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      csv ? write_csv_text(out, *text) : write_tsv_text(out, *text);
    } else if (is_known(value)) {
      write_plain(out, value);
    }
  }
  out << '\n';
}

}  // namespace gcconv
