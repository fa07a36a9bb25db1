// The table of `summary --every`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emitters/text/text_table.h"
#include "model/registry/catalog.h"

namespace gcconv {

class IntervalTable {
 public:
  // A `live` one writes each row as it is added. Otherwise a run's rows wait for its last.
  IntervalTable(Buffer& out, TextStyle style, bool header, Nanos length, bool live)
      : out_(out),
        style_(style),
        header_(header),
        with_millis_(length % std::chrono::seconds(1) != Nanos{}),
        live_(live) {}

  void add(const MetricRow& metrics, const Run& interval);
  void finish();

 private:
  struct Row {
    std::vector<TextTable::Cell> cells;
    std::string remark;
    std::optional<double> paused_pct;
  };
  struct RunRows {
    std::string title;
    std::string about;
    std::vector<Row> rows;
  };

  void write_live(Row row, const Run& interval);
  void write_run(RunRows& run);

  Buffer& out_;
  TextStyle style_;
  bool header_;
  bool with_millis_;
  bool live_;
  std::vector<RunRows> runs_;
  std::map<std::pair<std::string_view, Count>, std::size_t>
      places_;  // in runs_, by source and number
  std::optional<TextTable> live_table_;
};

}  // namespace gcconv
