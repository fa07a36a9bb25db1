#include "emitters/html/compared_runs.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "emitters/text/comparison_text.h"

namespace gcconv {
namespace {

void write_change(JsonWriter& json, const ComparedMetric& row) {
  const auto write_spread = [&](std::string_view name, const std::optional<SideFigure>& spread) {
    json.key(name);
    spread ? json.row({spread->least, spread->median, spread->most, word_for(spread->bound)})
           : json.value({});
  };
  json.object([&] {
    json.key("metric").value(row.name());
    write_spread("base", row.change.base);
    write_spread("new", row.change.candidate);
    json.key("percent").value(value_of(row.change.percent()));
    json.key("trend").value(value_of(row.change.trend()));
    json.key("conditions").value(row.conditions);
    json.key("failed").value(value_of(row.failed));
  });
}

}  // namespace

void ComparedRuns::add(const MetricRow& metrics, ReportSide side) {
  runs_of(side).add_saved(metrics);
  runs_of(side).rules.emplace_back();
}

void ComparedRuns::add(const ReportedRun& reported) {
  Runs& runs = runs_of(reported.side);
  runs.add(reported.metrics, reported.summary, reported.summary.pause_log,
           site_weights(reported.analyses.get<AllocationProfile>(), *reported.run.runtime));
  std::vector<RuleId>& rules = runs.rules.emplace_back().emplace();
  for (const Finding& finding : reported.diagnosis.findings) rules.push_back(finding.rule);
}

const JudgedChange& ComparedRuns::judge(const ChangeConditions& conditions) {
  return judged_.emplace(judge_change(conditions, base_, new_));
}

void ComparedRuns::write_side(JsonWriter& json, const Runs& side,
                              const std::vector<MetricRow>& counted) {
  constexpr std::size_t kMostCurves = 30;
  const Count saved = std::ranges::count(side.rules, RulesFound());
  json.object([&] {
    json.key("runs").value(value_of(counted.size()));
    json.key("diagnosed").value(Count{std::ssize(counted) - saved});
    json.key("pauseRanks").each(counted | std::views::take(kMostCurves), [&](const MetricRow& run) {
      json.row({run["pause_p50_ms"], run["pause_p90_ms"], run["pause_p99_ms"], run["pause_p999_ms"],
                run["pause_max_ms"]});
    });
    json.key("incomplete").array([&] {
      for (std::size_t i = 0; i < side.runs.size(); ++i) {
        if (side.views.counts(i) && !side.doubts[i].empty())
          json.row({side.runs[i]["source"], side.doubts[i]});
      }
    });
  });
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
  if (!judged_) return;
  json.key("comparison").object([&] {
    write_side(json.key("base"), base_, judged_->base);
    write_side(json.key("new"), new_, judged_->candidate);
    json.key("conclusions").each(conclusions_of(judged_->gate), [&](const Conclusion& conclusion) {
      json.row({value_of(conclusion.failed), conclusion.text});
    });
    json.key("unchecked").each(judged_->doubts, [&](const JudgedChange::Doubt& doubt) {
      json.value(doubt.text);
    });
    json.key("changes").each(shown_metrics(judged_->gate),
                             [&](const ComparedMetric* row) { write_change(json, *row); });
    json.key("warnings").texts(judged_->warnings);
    json.key("differsInLength").value(judged_->differs_in_length);
    write_findings(json);
    json.key("grownSites").each(judged_->sites, [&](const SiteGrowth& site) {
      json.row({site.site, site.base, site.candidate});
    });
  });
}

}  // namespace gcconv
