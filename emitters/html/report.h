// One HTML file that works offline. The scripts in page/ draw it from the JSON that is written
// here.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "emitters/buffer.h"
#include "emitters/html/compared_runs.h"
#include "emitters/html/reported_run.h"
#include "model/rules/need.h"

namespace gcconv {

// Adds the analyses that a report needs for `run`.
void add_report_analyses(Analyses& analyses, const Run& run, const Goal& goal = {});
inline constexpr Wants kWantsForReport{.allocations = true};

class HtmlReport {
 public:
  // Past this number, only the runs in most need have a page. Every run has a row in the table of
  // runs.
  static constexpr std::size_t kMostPages = 100;

  void add(std::shared_ptr<ReportedRun> reported);
  void add_saved(const MetricRow& metrics, ReportSide side) { compared_.add(metrics, side); }
  // Some input could not be read, and no run shows that as a loss.
  void note_unread_input() { has_unread_input_ = true; }

  // These come after the last run. `latencies` must outlive write().
  const JudgedChange& judge(const ChangeConditions& conditions) {
    return compared_.judge(conditions);
  }
  void add_requests(const RequestLog& log, std::span<const Latency> latencies);

  void write(Buffer& out);

 private:
  // Of the table of runs.
  struct Row {
    Need need;
    std::string json;
  };

  void add_row(const ReportedRun& reported);
  void write_rows(JsonWriter& json);
  void fit_records();
  void write_pages(JsonWriter& json, Buffer& out);
  void write_shared_stops(JsonWriter& json) const;

  std::vector<Row> rows_;
  RunTally tally_;
  bool has_unread_input_ = false;
  std::vector<std::shared_ptr<ReportedRun>> pages_;  // in the order of the runs
  ComparedRuns compared_;
};

}  // namespace gcconv
