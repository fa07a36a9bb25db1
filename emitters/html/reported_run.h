// One run, with all that its page is made from.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "emitters/html/page_records.h"
#include "emitters/html/page_series.h"
#include "model/registry/catalog.h"
#include "model/requests/latency.h"
#include "model/rules/diagnose.h"

namespace gcconv {

// Of a change, in a report on before and after.
enum class ReportSide : std::uint8_t { kNeither, kBase, kNew };
template <>
inline constexpr auto kWords<ReportSide> = words("", "base", "new");

// What to give a command, so that it reads a run again.
struct RunInput {
  std::vector<Name> paths;  // of its file, the files of its rotated set, or the archive it is in
  std::vector<std::string> options;
  bool has_window = false;  // whether the report is on a part of its time
};

struct ReportedRun {
  // From those of add_report_analyses(), once the run has ended.
  ReportedRun(Analyses finished, RunInput from, ReportSide of_side)
      : analyses(std::move(finished)),
        metrics(all_metrics(), analyses),
        diagnosis(diagnose(analyses)),
        records(analyses.modify<PageRecords>()),
        series(analyses.modify<PageSeries>()),
        summary(analyses.modify<Summarizer>().summary()),
        run(summary.run),
        input(std::move(from)),
        side(of_side) {}

  // Times on the page count from here, as the offsets of --since do.
  Nanos origin() const { return run.first.elapsed.value_or(Nanos{}) - run.cut_from_start; }

  Analyses analyses;
  MetricRow metrics;
  Diagnosis diagnosis;
  PageRecords& records;
  PageSeries& series;
  Summary& summary;
  const Run& run;
  RunInput input;
  ReportSide side;

  // Set by the report.
  std::size_t index = 0;           // among all its runs
  std::vector<ValuePoint> floors;  // what was live at each
  const Latency* latency = nullptr;
  std::vector<PlacedRequest> requests;
};

}  // namespace gcconv
