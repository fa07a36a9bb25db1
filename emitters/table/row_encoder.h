// Rows in the formats for programs, which are written as they come.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "emitters/buffer.h"
#include "emitters/table/table_shape.h"

namespace gcconv {

// It never changes, so threads can write rows of one table into buffers of their own.
class RowEncoder {
 public:
  virtual ~RowEncoder() = default;

  virtual std::string opening() const { return {}; }
  // `row` has a value for every column, shown or not.
  virtual void write_row(Buffer& out, std::span<const Value> row) const = 0;
  virtual std::string_view closing() const { return {}; }

  // Where rows need a separator between them, each starts with it, since a thread cannot know
  // whether its row will be the first. Whoever joins them drops this many bytes from the first.
  virtual std::size_t separator_size() const { return 0; }
};

// The format must not be one for people.
std::unique_ptr<RowEncoder> make_row_encoder(const TableShape& shape);

}  // namespace gcconv
