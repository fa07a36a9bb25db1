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
  // A `live` one writes each row as it is added. Otherwise a run's rows wait for its last, or until
  // there are too many to hold. The rest of the run then gets a table of its own.
  IntervalTable(Buffer& out, TextStyle style, bool header, Nanos length, bool live);

  void add(const MetricRow& metrics, const Run& interval);
  void finish() { write_held_runs(); }

 private:
  struct Row {
    std::vector<TextTable::Cell> cells;
    std::string remark;
    std::optional<double> paused_pct;
  };
  // Which columns a table has.
  struct Layout {
    bool shows_process = false;
    bool shows_allocation = true;
    std::size_t bar_width = 0;

    bool shows(std::string_view metric) const;
  };
  struct RunRows {
    Layout layout;
    std::string title;
    std::string about;
    std::vector<Row> rows;
  };

  Layout layout_for(const Run& run) const;
  Row row_of(const MetricRow& metrics, const Run& interval, const Layout& layout) const;
  TextTable new_table(const Layout& layout) const;
  void write_held_runs();
  void write_live(const MetricRow& metrics, const Run& interval);
  void write_run(RunRows& run);

  Buffer& out_;
  TextStyle style_;
  bool header_;
  bool with_millis_;
  bool live_;
  std::size_t rows_held_ = 0;
  bool has_written_ = false;
  std::vector<RunRows> runs_;
  std::map<std::pair<std::string_view, Count>, std::size_t>
      places_;  // in runs_, by source and number
  std::optional<TextTable> live_table_;
  Layout live_layout_;
};

}  // namespace gcconv
