// The tables of `convert`: one kind of record each, a row as it arrives. Only the floors come at
// the end of their run.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "model/records/column.h"
#include "model/records/sink.h"

namespace gcconv {

// Takes a value for every column.
using TakeRow = std::function<void(std::span<const Value>)>;

struct RecordTable {
  std::string_view name;
  Wants wants;
  std::vector<Column> (*columns)();
  std::unique_ptr<RunSink> (*open)(const Run& run, TakeRow take);
  bool has_lines = true;  // else as text it is a table, as its rows are no records of the input
};

std::span<const RecordTable> record_tables();

}  // namespace gcconv
