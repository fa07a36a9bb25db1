#include "emitters/html/report.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "emitters/html/assets.h"
#include "emitters/html/packed_tables.h"
#include "emitters/html/run_json.h"
#include "emitters/text/findings_text.h"
#include "emitters/text/human.h"
#include "model/allocations/allocation_profile.h"
#include "model/analysis/core/latest_statistics.h"
#include "model/analysis/liveset/live_set.h"
#include "model/analysis/pauses/shared_stops.h"
#include "model/records/sorting.h"

namespace gcconv {
namespace {

// Those of the table of runs, in the order that page/run_table.js has them in.
constexpr auto kRowMetrics =
    words("collector", "duration_s", "throughput_pct", "stopped_pct", "pauses", "pause_p99_ms",
          "pause_max_ms", "cycles_full", "allocation_rate_bytes_per_s", "live_bytes",
          "live_growth_bytes_per_s");

// Of several that are close in time, the lowest.
std::vector<ValuePoint> floors_of(const ReportedRun& reported, std::size_t most) {
  const HeapHistory& history = reported.analyses.get<LiveSet>().history();
  TimeSeries<ValuePoint, KeepLeast<&ValuePoint::value>> floors(most);
  for (const Floor& floor : history.true_floors())
    floors.add({floor.time, static_cast<double>(history.live_at(floor))});
  return floors.points();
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
  const Need need = need_of(reported.diagnosis);
  Buffer out;
  JsonWriter json(out);
  json.array([&] {
    json.value(value_of(reported.index));
    json.value(human_run_name(reported.run));
    json.value(word_for(reported.side));
    json.value(word_for(need.plight));
    json.value(!reported.diagnosis.rules_some_out());
    json.each(reported.diagnosis.findings, [&](const Finding& finding) {
      json.row({value_of(finding.rule), value_of(finding.severity), !finding.caused_by,
                Count{static_cast<int>(plight_of(finding))}});
    });
    write_bounds(json, reported.metrics, kRowMetrics);
    for (const std::string_view name : kRowMetrics) json.value(reported.metrics[name]);
  });
  rows_.push_back({need, std::string(out.view())});
  tally_.add(reported.diagnosis);
}

void HtmlReport::write_rows(JsonWriter& json) {
  sort_stably(rows_, std::greater<>(), &Row::need);
  Buffer list;
  for (const Row& row : rows_) list << (list.view().empty() ? "" : ",") << row.json;
  json.key("runs").value(tally_.runs);
  json.key("tally").value(tally_text(tally_));
  json.key("rows").value(packed_text(fmt::format("[{}]", list.view())));
}

void HtmlReport::add(std::shared_ptr<ReportedRun> reported) {
  reported->index = rows_.size();
  add_row(*reported);
  if (reported->side != ReportSide::kNeither) compared_.add(*reported);
  if (pages_.size() == kMostPages) {
    const auto need_in = [&](const auto& page) { return rows_[page->index].need; };
    // From the end, so that the earlier of two equal runs stays.
    const auto mildest = std::ranges::min_element(pages_.rbegin(), pages_.rend(), {}, need_in);
    if (need_in(reported) <= need_in(*mildest)) return;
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
    page->floors = floors_of(*page, kPointsForAllRuns / pages_.size());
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
    write_rows(json);
    json.key("hasUnreadInput").value(has_unread_input_);
    write_pages(json, out);
    write_shared_stops(json);
    compared_.write(json);
  });
  out << assets::kPage.substr(mark + kMark.size());
}

}  // namespace gcconv
