// What a running command works with, and the settings that its shared options stand for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cmd/arguments.h"
#include "cmd/console.h"
#include "cmd/output.h"
#include "emitters/table_writer.h"
#include "model/selection.h"

namespace gcconv {

// The methods throw UsageError.
struct Context {
  const Arguments& arguments;
  Console& console;
  Output& output;

  OutputFormat format() const;
  bool for_people() const {
    return format() == OutputFormat::kText || format() == OutputFormat::kMarkdown;
  }
  TextStyle style() const;

  // The table that has the columns `names`. Without --columns it shows `usual`, or else all.
  TableShape shape(std::vector<std::string_view> names,
                   const std::vector<std::string_view>& usual = {}) const;
  // `usual` is for people only, since programs get every column.
  TableWriter table(std::string_view key, std::vector<std::string_view> names,
                    const std::vector<std::string_view>& usual = {},
                    std::string_view preamble = {}) const;

  Selection selection() const;
};

// The index of `name` in `names`. Throws UsageError with the nearest one.
std::size_t column_index(std::string_view name, const std::vector<std::string_view>& names);

}  // namespace gcconv
