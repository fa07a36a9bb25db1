// The names that users can ask for: metrics, and the samples that are not also metrics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emitters/text/text_table.h"

namespace gcconv {

struct ListedName {
  std::string_view name;
  std::string_view group;
  std::string meaning;
  std::string_view
      kind;  // "metric", "sample", "both", or "iterations" for a column of that command
};

std::vector<ListedName> listed_names();

// Under a heading for each group.
void write_metric_list(Buffer& out, const TextStyle& style);
// In Markdown. This is docs/reference/metric-list.md.
void write_metric_page(Buffer& out);

}  // namespace gcconv
