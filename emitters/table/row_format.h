// Rows in the formats that are written as they come.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emitters/buffer.h"
#include "emitters/escape.h"
#include "emitters/plain_value.h"

namespace gcconv {

enum class OutputFormat : std::uint8_t { kText, kJson, kJsonl, kCsv, kTsv, kMarkdown };
template <>
inline constexpr auto kWords<OutputFormat> =
    words("text", "json", "jsonl", "csv", "tsv", "markdown");

// What the user chose about a table.
struct TableShape {
  OutputFormat format = OutputFormat::kText;
  std::vector<std::string_view> names;  // of all columns that a row has
  std::vector<std::size_t> shown;       // indexes into them
  bool header = true;
};

// Has no state, so that threads can write rows of one table into buffers of their own.
class RowFormat {
 public:
  // In JSON the rows are the array `key`, after the members in `preamble`. Text is not for here.
  RowFormat(const TableShape& shape, std::string_view key, std::string_view preamble = {});

  std::string_view opening() const { return opening_; }
  void write_row(Buffer& out, std::span<const Value> row) const;
  // When every column is shown in its own order, a row can be written a cell at a time instead.
  bool shows_all() const { return shows_all_; }
  void write_cell(Buffer& out, std::size_t position, const Value& value) const {
    if (!keys_.empty()) return write_json(out << keys_[position], value);
    if (position > 0) out << (format_ == OutputFormat::kCsv ? ',' : '\t');
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      format_ == OutputFormat::kCsv ? write_csv_text(out, *text) : write_tsv_text(out, *text);
    } else if (is_known(value)) {
      write_plain(out, value);
    }
  }
  void end_row(Buffer& out) const { (out << row_end_).end_record(); }
  std::string_view closing() const { return format_ == OutputFormat::kJson ? "\n]}\n" : ""; }

  // Each JSON row starts with a comma. This many bytes must be dropped from the first of a table.
  std::size_t separator_size() const { return format_ == OutputFormat::kJson ? 1 : 0; }

 private:
  OutputFormat format_;
  std::vector<std::size_t> shown_;
  std::vector<std::string> keys_;  // in JSON, what comes before each value
  std::string_view row_end_ = "\n";
  std::string opening_;
  bool shows_all_;
};

}  // namespace gcconv
