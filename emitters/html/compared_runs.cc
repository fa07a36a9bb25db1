#include "emitters/html/compared_runs.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "emitters/text/comparison_text.h"
#include "model/analysis/compare/comparison.h"

namespace gcconv {
namespace {

void write_headline_changes(JsonWriter& json, const std::vector<MetricRow>& base,
                            const std::vector<MetricRow>& candidate) {
  const auto write_spread = [&](const std::optional<SideFigure>& spread) {
    spread ? json.row({spread->least, spread->median, spread->most, word_for(spread->bound)})
           : json.value({});
  };
  for (const std::string_view name : kHeadlineMetrics) {
    const Change change =
        compare_metric(all_metrics()[all_metrics().find(name).value()], base, candidate);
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

}  // namespace

void ComparedRuns::add(const MetricRow& metrics, ReportSide side) {
  Runs& runs = runs_of(side);
  runs.metrics.push_back(metrics);
  runs.sites.emplace_back();
  runs.rules.emplace_back();
  runs.views.add_saved();
}

void ComparedRuns::add(const ReportedRun& reported) {
  Runs& runs = runs_of(reported.side);
  runs.metrics.push_back(reported.metrics);
  runs.sites.push_back(
      site_weights(reported.analyses.get<AllocationProfile>(), *reported.run.runtime));
  std::vector<RuleId>& rules = runs.rules.emplace_back().emplace();
  for (const Finding& finding : reported.diagnosis.findings) rules.push_back(finding.rule);
  runs.views.add(reported.summary, reported.summary.pause_log);
}

// For each rule, how many runs of each side have a finding.
void ComparedRuns::write_findings(JsonWriter& json) const {
  std::map<std::string_view, std::array<Count, 2>> counts;
  for (const Runs* runs : {&base_, &new_}) {
    for (const RulesFound& rules : runs->views.counted(runs->rules)) {
      if (!rules) continue;
      for (const RuleId rule : *rules) ++counts[word_for(rule)][runs == &base_ ? 0 : 1];
    }
  }
  json.key("findings").each(counts, [&](const auto& rule) {
    json.row({rule.first, rule.second[0], rule.second[1]});
  });
}

void ComparedRuns::write(JsonWriter& json) const {
  if (base_.metrics.empty() || new_.metrics.empty()) return;
  const std::vector<MetricRow> base = base_.views.counted(base_.metrics);
  const std::vector<MetricRow> candidate = new_.views.counted(new_.metrics);
  std::vector<std::string> warnings = unlikeness_texts(find_unlikeness(base, candidate));
  const auto write_side = [&](std::string_view name, const Runs& runs,
                              const std::vector<MetricRow>& counted) {
    constexpr std::size_t kMostCurves = 30;
    if (runs.views.second_views() > 0)
      warnings.push_back(second_views_text(name, runs.views.second_views()));
    const Count saved = std::ranges::count(runs.rules, RulesFound());
    json.key(name).object([&] {
      json.key("runs").value(value_of(counted.size()));
      json.key("diagnosed").value(Count{std::ssize(counted) - saved});
      json.key("pauseRanks")
          .each(counted | std::views::take(kMostCurves), [&](const MetricRow& run) {
            json.row({run["pause_p50_ms"], run["pause_p90_ms"], run["pause_p99_ms"],
                      run["pause_p999_ms"], run["pause_max_ms"]});
          });
    });
  };
  json.key("comparison").object([&] {
    write_side("base", base_, base);
    write_side("new", new_, candidate);
    json.key("changes").array([&] { write_headline_changes(json, base, candidate); });
    json.key("warnings").texts(warnings);
    write_findings(json);
    json.key("grownSites")
        .each(sites_that_grew(sites_of_processes(base_.sites, base_.views),
                              sites_of_processes(new_.sites, new_.views)),
              [&](const SiteGrowth& site) { json.row({site.site, site.base, site.candidate}); });
  });
}

}  // namespace gcconv
