// The last table of statistics that the collector printed. Each covers the whole run so far.
#pragma once

#include <vector>

#include "model/records/sink.h"

namespace gcconv {

struct LatestStatistics final : RunSink {
  static constexpr std::size_t kMaxRows = 1000;

  void on_statistic(const Statistic& row) override {
    if (rows.empty() || rows.back().table != row.table) {
      ++tables;
      rows.clear();
    }
    if (rows.size() < kMaxRows) rows.push_back(row);
  }

  std::vector<Statistic> rows;
  Count tables = 0;
};

}  // namespace gcconv
