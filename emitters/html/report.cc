#include "emitters/html/report.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "emitters/html/assets.h"
#include "emitters/html/packed_tables.h"
#include "emitters/html/run_json.h"
#include "emitters/text/human.h"
#include "model/allocations/allocation_profile.h"
#include "model/analysis/core/latest_statistics.h"
#include "model/analysis/pauses/shared_stops.h"

namespace gcconv {
namespace {

// Those of the table of runs, in the order that page/run_table.js has them in.
constexpr auto kRowMetrics =
    words("collector", "duration_s", "throughput_pct", "stopped_pct", "pauses", "pause_p99_ms",
          "pause_max_ms", "cycles_full", "allocation_rate_bytes_per_s", "live_bytes",
          "live_growth_bytes_per_s");

// Greater is worse: by the leading finding, then by the share of time paused, then the longest
// pause.
auto how_bad(const std::shared_ptr<ReportedRun>& reported) {
  const std::vector<Finding>& findings = reported->diagnosis.findings;
  const Summary& summary = reported->summary;
  return std::tuple(findings.empty() ? -1 : static_cast<int>(findings.front().severity),
                    -running_pct(summary.paused_within(), summary.duration).value_or(100),
                    summary.pause_max());
}

RunWithStops long_stops_of(const ReportedRun& reported) {
  const Run& run = reported.run;
  RunWithStops found{.life = {*run.first.wall, *run.last.wall}};
  for (const StopRows* list : {&reported.records.pauses, &reported.records.safepoints}) {
    found.complete_from = std::max(found.complete_from, list->longest_dropped());
    for (const StopRow& row : list->rows()) {
      if (row.stop_goes_on || row.stop_duration < kLeastSharedStop || !row.start()) continue;
      const WallTime start = *run.first.wall + (*row.start() - *run.first.elapsed);
      found.stops.push_back({start, start + row.stop_duration});
    }
  }
  std::ranges::sort(found.stops, {}, &WallSpan::start);
  return found;
}

}  // namespace

void add_report_analyses(Analyses& analyses, const Run& run, const Goal& goal) {
  add_rule_analyses(analyses, run, goal);
  analyses.ensure<AllocationProfile>(run);
  analyses.ensure<LatestStatistics>(run);
  analyses.add<PageRecords>(*run.runtime);
  analyses.add<PageSeries>(*run.runtime);
}

void HtmlReport::add_row(const ReportedRun& reported) {
  const std::vector<Finding>& findings = reported.diagnosis.findings;
  JsonWriter json(rows_ << (runs_ == 0 ? "" : ","));
  json.array([&] {
    json.value(human_run_name(reported.run));
    json.value(word_for(reported.side));
    json.value(findings.empty() ? Value() : value_of(findings.front().severity));
    json.value(findings.empty() ? Value() : value_of(findings.front().rule));
    write_bounds(json, reported.metrics, kRowMetrics);
    for (const std::string_view name : kRowMetrics) json.value(reported.metrics[name]);
  });
}

void HtmlReport::add(std::shared_ptr<ReportedRun> reported) {
  add_row(*reported);
  if (reported->side != ReportSide::kNeither) compared_.add(*reported);
  reported->index = runs_++;
  if (pages_.size() == kMostPages) {
    // From the end, so that the earlier of two equal runs stays.
    const auto mildest = std::ranges::min_element(pages_.rbegin(), pages_.rend(), {}, how_bad);
    if (how_bad(reported) <= how_bad(*mildest)) return;
    pages_.erase(std::next(mildest).base());
  }
  pages_.push_back(std::move(reported));
  fit_records();
}

void HtmlReport::fit_records() {
  std::vector<PageRecords*> records;
  records.reserve(pages_.size());
  for (const auto& page : pages_) records.push_back(&page->records);
  fit_on_page(records);
}

void HtmlReport::add_requests(const RequestLog& log, std::span<const Latency> latencies) {
  constexpr std::size_t kMostRequestsOnPage = 20'000;
  for (const auto& page : pages_) {
    const auto latency = std::ranges::find_if(latencies, [&](const Latency& other) {
      const Run& run = other.of->run;
      return run.id.source == page->run.id.source && run.id.number == page->run.id.number;
    });
    if (latency == latencies.end()) continue;
    page->latency = &*latency;
    page->requests = longest_requests(log, *latency, kMostRequestsOnPage / pages_.size());
  }
}

void HtmlReport::write_pages(JsonWriter& json, Buffer& out) {
  // Records that are this many would not fit in 3 MB with every digit.
  constexpr std::size_t kMostExactRows = 100'000;
  constexpr std::size_t kPointsForAllRuns = 6000;  // of each series
  std::size_t rows = 0;
  for (const auto& page : pages_) {
    const PageRecords& records = page->records;
    rows += records.pauses.rows().size() + records.safepoints.rows().size() +
            records.stalls.rows().size() + records.cycles.size();
    for (auto& [name, series] : page->series.samples)
      series.limit_to(kPointsForAllRuns / pages_.size());
  }
  json.key("pages").each(pages_, [&](const auto& page) {
    json.object([&] {
      write_run_facts(json, *page);
      write_run_records(json, *page, rows > kMostExactRows);
      write_run_answers(json, *page);
    });
    out.end_record();
  });
}

void HtmlReport::write_shared_stops(JsonWriter& json) const {
  std::vector<RunWithStops> dated;
  std::vector<std::size_t> indexes;
  for (const auto& page : pages_) {
    if (pages_.size() == 1 || !page->run.first.wall || !page->run.last.wall ||
        !page->run.first.zone.known())
      continue;
    dated.push_back(long_stops_of(*page));
    indexes.push_back(page->index);
  }
  json.key("sharedStops").each(find_shared_stops(dated), [&](const SharedStop& shared) {
    json.object([&] {
      json.key("date").value(value_of(shared.span.start.time_since_epoch()));
      json.key("duration").value(shared.span.length().count());
      json.key("shortest").value(shared.shortest.count());
      json.key("running").value(shared.running);
      json.key("runs").each(shared.runs,
                            [&](std::size_t run) { json.value(value_of(indexes[run])); });
    });
  });
}

void HtmlReport::write(Buffer& out) {
  constexpr std::string_view kMark = "{{report}}";
  const std::size_t mark = assets::kPage.find(kMark);
  JsonWriter json(out << assets::kPage.substr(0, mark));
  json.object([&] {
    json.key("runs").value(value_of(runs_));
    json.key("rows").value(packed_text(fmt::format("[{}]", rows_.view())));
    write_pages(json, out);
    write_shared_stops(json);
    compared_.write(json);
  });
  out << assets::kPage.substr(mark + kMark.size());
}

}  // namespace gcconv
