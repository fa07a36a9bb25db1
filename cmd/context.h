// What a running command works with, and the settings that its shared options stand for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cmd/console.h"
#include "cmd/options/arguments.h"
#include "cmd/output.h"
#include "cmd/ranking.h"
#include "model/analysis/selection.h"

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
  // Whether a command's own layout for people gives way to a plain table.
  bool wants_table() const { return !for_people() || arguments.has("columns") || ranks(); }
  bool ranks() const { return arguments.has("sort") || arguments.has("limit"); }
  TextStyle style() const;

  // The table that has the columns `names`. Without --columns it shows `usual`, or else all.
  TableShape shape(std::vector<std::string_view> names,
                   const std::vector<std::string_view>& usual = {}) const;
  // `usual` is for people only, since programs get every column.
  RankedTable table(std::string_view key, const std::vector<std::string_view>& names,
                    const std::vector<std::string_view>& usual = {},
                    std::string_view preamble = {}) const;

  Selection selection() const;
};

}  // namespace gcconv
