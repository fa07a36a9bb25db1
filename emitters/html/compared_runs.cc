#include "emitters/html/compared_runs.h"

#include <ranges>

#include "emitters/text/comparison_text.h"
#include "model/analysis/compare/comparison.h"

namespace gcconv {

void ComparedRuns::add(const MetricRow& metrics, ReportSide side) {
  runs_of(side).metrics.push_back(metrics);
  runs_of(side).sites.emplace_back();
}

void ComparedRuns::add(const ReportedRun& reported) {
  Runs& runs = runs_of(reported.side);
  runs.metrics.push_back(reported.metrics);
  runs.sites.push_back(
      site_weights(reported.analyses.get<AllocationProfile>(), *reported.run.runtime));
  ++runs.diagnosed;
  for (const Finding& finding : reported.diagnosis.findings)
    ++findings_[word_for(finding.rule)][reported.side == ReportSide::kBase ? 0 : 1];
}

void ComparedRuns::write_changes(JsonWriter& json) const {
  const auto write_spread = [&](const std::optional<SideFigure>& spread) {
    spread ? json.row({spread->least, spread->median, spread->most, word_for(spread->bound)})
           : json.value({});
  };
  for (const std::string_view name : kHeadlineMetrics) {
    const Change change = compare_metric(all_metrics()[all_metrics().find(name).value()],
                                         base_.metrics, new_.metrics);
    if (!change.base && !change.candidate) continue;
    json.object([&] {
      json.key("metric").value(name);
      json.key("base");
      write_spread(change.base);
      json.key("new");
      write_spread(change.candidate);
      json.key("percent").value(value_of(change.percent()));
      json.key("trend").value(value_of(change.trend()));
    });
  }
}

void ComparedRuns::write(JsonWriter& json) const {
  if (base_.metrics.empty() || new_.metrics.empty()) return;
  const auto write_side = [&](std::string_view name, const Runs& runs) {
    constexpr std::size_t kMostCurves = 30;
    json.key(name).object([&] {
      json.key("runs").value(value_of(runs.metrics.size()));
      json.key("diagnosed").value(runs.diagnosed);
      json.key("pauseRanks")
          .each(runs.metrics | std::views::take(kMostCurves), [&](const MetricRow& run) {
            json.row({run["pause_p50_ms"], run["pause_p90_ms"], run["pause_p99_ms"],
                      run["pause_p999_ms"], run["pause_max_ms"]});
          });
    });
  };
  json.key("comparison").object([&] {
    write_side("base", base_);
    write_side("new", new_);
    json.key("changes").array([&] { write_changes(json); });
    json.key("warnings").texts(unlikeness_texts(find_unlikeness(base_.metrics, new_.metrics)));
    json.key("findings").each(findings_, [&](const auto& rule) {
      json.row({rule.first, rule.second[0], rule.second[1]});
    });
    json.key("grownSites")
        .each(sites_that_grew(base_.sites, new_.sites),
              [&](const SiteGrowth& site) { json.row({site.site, site.base, site.candidate}); });
  });
}

}  // namespace gcconv
