// The tables of `convert`: one kind of record each, a row as it arrives.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emitters/table/row_format.h"
#include "model/records/sink.h"

namespace gcconv {

// Rows are written into `out`, unless there is a `take` to hand them to.
struct RowOutput {
  const RowFormat& format;
  Buffer& out;
  std::function<void(std::span<const Value>)> take;
};

struct RecordTable {
  std::string_view name;
  Wants wants;
  std::vector<std::string_view> (*columns)();
  std::unique_ptr<RunSink> (*open)(const Run& run, RowOutput output);
};

std::span<const RecordTable> record_tables();

}  // namespace gcconv
