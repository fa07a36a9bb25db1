// Tables of whole numbers, packed for the page. page/unpack.js reads them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emitters/json_writer.h"

namespace gcconv {

// Gzipped, in base64.
std::string packed_text(std::string_view bytes);

// Writes the members "tables", which describes each column, and "data", which has their bytes.
//
// A column is stored as small numbers: each value less the least, divided by what they all have in
// common, and as the difference from the one before where that is smaller still. All the lowest
// bytes come first, then the next lowest and so on, as like bytes compress best side by side.
class PackedTables {
 public:
  using Cell = std::optional<std::int64_t>;

  explicit PackedTables(JsonWriter& json) : json_(json) {}

  // `add_tables` calls add_table().
  void write(const auto& add_tables) {
    json_.key("tables").object(add_tables);
    json_.key("data").value(packed_text(bytes_));
  }

  // `add_columns` is given a function to call with each column's name and its cell for a row.
  void add_table(std::string_view name, const auto& rows, const auto& add_columns) {
    cells_.resize(rows.size());
    const auto add_column = [&](std::string_view column, auto cell_of) {
      Cell* next = cells_.data();
      for (const auto& row : rows) *next++ = cell_of(row);
      write_column(column);
    };
    json_.key(name).object([&] {
      json_.key("rows").value(value_of(rows.size()));
      json_.key("columns").array([&] { add_columns(add_column); });
    });
  }

 private:
  void write_column(std::string_view name);

  JsonWriter& json_;
  std::vector<Cell> cells_;  // of the column at hand
  std::string bytes_;
};

}  // namespace gcconv
