// The tables of `convert`: one kind of record each, a row as it arrives.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emitters/row_format.h"
#include "model/sink.h"

namespace gcconv {

struct RecordTable {
  std::string_view name;
  Wants wants;
  std::vector<std::string_view> (*columns)();
  // The sink writes rows of `run` into `out`.
  std::unique_ptr<RunSink> (*open)(const Run& run, const RowFormat& format, Buffer& out);
};

std::span<const RecordTable> record_tables();

}  // namespace gcconv
