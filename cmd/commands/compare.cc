#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/options/typed_conditions.h"
#include "cmd/output/ranked_table.h"
#include "emitters/json_writer.h"
#include "emitters/text/comparison_text.h"
#include "emitters/text/doubt_text.h"
#include "model/allocations/allocation_profile.h"
#include "model/analysis/compare/comparison.h"
#include "model/analysis/metrics/process_views.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

struct CompareSettings {
  void add_options(Options& options) {
    sides.add_options(options);
    options.push_back(
        {.name = "fail-if",
         .value = "EXPR",
         .help = "A condition on the new value or, with a sign, on the change; can be repeated",
         .store =
             [this](const std::string& text) { conditions.push_back(parse_condition(text, true)); },
         .takes = Option::Takes::kRepeated});
    table.add_options(options);
    inputs.add_options(options);
  }

  SideSettings sides;
  std::vector<Condition> conditions;
  TableSettings table;
  InputSettings inputs;
};

constexpr Column kChangeColumns[] = {text_column("metric"),
                                     {"base"},
                                     {"base_min"},
                                     {"base_max"},
                                     {"new"},
                                     {"new_min"},
                                     {"new_max"},
                                     {"change_pct"},
                                     text_column("verdict"),
                                     text_column("condition"),
                                     {"failed", ColumnType::kFlag},
                                     text_column("base_bound"),
                                     text_column("new_bound")};

// Between identical runs on a busy machine, only this metric stays steady enough to gate on.
constexpr std::string_view kDefaultCondition = "allocated_bytes>+10%";

struct Side {
  std::vector<MetricRow> runs;
  std::vector<SiteWeights> sites;
  std::vector<std::string> doubts;  // of each run
};

Side read_side(const Context& context, Inputs inputs, std::string_view name, Outcome& both) {
  Side all;
  ProcessViews views;
  inputs.must_read_all = true;
  const auto take = [&](const MetricRow& row, const SiteWeights& sites, const std::string& doubts) {
    all.doubts.push_back(doubts);
    all.runs.push_back(row);
    all.sites.push_back(sites);
  };
  const auto add_analyses = [](Analyses& analyses, const Run& run) {
    add_metric_analyses(analyses, run);
    analyses.add<AllocationProfile>();
  };
  const auto digest = [&](Analyses& analyses, const Run& run) {
    const MetricRow row(all_metrics(), analyses);
    return
        [&take, &views, row, sites = site_weights(analyses.get<AllocationProfile>(), *run.runtime),
         summary = std::make_shared<Summary>(std::move(analyses.modify<Summarizer>().summary()))] {
          take(row, sites, doubts_text(*summary));
          views.add(*summary, std::move(summary->pause_log));
        };
  };
  const auto take_saved = [&](const MetricRow& row) {
    take(row, {}, doubts_text(row));
    views.add_saved();
  };
  EachRun each{kWantsForMetrics, add_analyses, digest, take_saved};
  each.wants.allocations = true;
  Outcome outcome = each.read(context, std::move(inputs));
  require_runs(context, outcome);
  both.add(outcome);
  if (views.second_views() > 0) context.console.warn(second_views_text(name, views.second_views()));
  return {views.counted(std::move(all.runs)), sites_of_processes(all.sites, views),
          views.counted(std::move(all.doubts))};
}

// Returns whether it could be told.
bool apply(const Condition& condition, ComparedMetric& row, Outcome& outcome) {
  row.conditions += (row.conditions.empty() ? "" : " ") + condition.text;
  const std::optional<bool> held = row.change.meets(condition);
  if (held != false && row.failed != true) row.failed = held;
  outcome.condition_held |= held.value_or(false);
  return held.has_value();
}

// With conditions of the user's to go by, a default one that cannot be checked is only a warning.
void report_doubt(const Context& context, const Condition& condition, bool required,
                  std::initializer_list<const Side*> sides, Outcome& outcome) {
  const std::string_view metric = condition.metric->name;
  std::string why;
  bool is_unknown = false;
  Bytes most_unseen = 0;
  for (const Side* side : sides) {
    for (std::size_t i = 0; i < side->runs.size() && why.empty(); ++i) {
      const MetricRow& run = side->runs[i];
      const Figure figure = run.figure(metric);
      const std::string& doubts = side->doubts[i];
      is_unknown = !is_known(figure.value) && doubts.empty();
      if (is_unknown) {
        why = fmt::format("{} is unknown for {}; choose another metric with --fail-if", metric,
                          plain_text(run["source"]));
      } else if (!doubts.empty() || figure.bound == Bound::kAtLeast ||
                 figure.bound == Bound::kAtMost) {
        why = fmt::format("in {}, {}", plain_text(run["source"]), why_inexact(run, metric, doubts));
      }
      most_unseen =
          std::max(most_unseen,
                   static_cast<Bytes>(number_in(run["allocated_unseen_max_bytes"]).value_or(0)));
    }
  }
  if (why.empty()) {
    why = fmt::format(
        "up to {} may have been allocated after the last collection or sample of a run, which "
        "could change the answer; record longer runs, or log the heap at exit",
        size_text(most_unseen));
  }
  const std::string message = fmt::format("'{}' cannot be checked, as {}", condition.text, why);
  if (!required) return context.console.warn(message);
  context.console.error(message);
  (is_unknown ? outcome.failed : outcome.cannot_tell) = true;
}

void write_rows(RankedTable table, const std::vector<ComparedMetric>& rows) {
  const auto part = [](const std::optional<SideFigure>& side, double Spread::* figure) {
    return side ? Value((*side).*figure) : Value();
  };
  for (const ComparedMetric& row : rows) {
    const Change& c = row.change;
    table.add(std::array{value_of(row.name()), part(c.base, &Spread::median),
                         part(c.base, &Spread::least), part(c.base, &Spread::most),
                         part(c.candidate, &Spread::median), part(c.candidate, &Spread::least),
                         part(c.candidate, &Spread::most), value_of(c.percent()),
                         value_of(c.trend()), value_of(row.conditions), value_of(row.failed),
                         c.base ? value_of(c.base->bound) : Value(),
                         c.candidate ? value_of(c.candidate->bound) : Value()});
  }
  table.finish();
}

std::string grown_sites_json(const std::vector<SiteGrowth>& sites) {
  return json_members([&](JsonWriter& json) {
    json.key("sites").each(sites, [&](const SiteGrowth& site) {
      json.object([&] {
        json.key("site").value(site.site);
        json.key("base_bytes").value(site.base);
        json.key("new_bytes").value(site.candidate);
      });
    });
  });
}

Exit run_compare(const CompareSettings& settings, const Context& context) {
  settings.sides.require_both("compare", settings.inputs);
  const std::vector<Condition>& conditions = settings.conditions;
  TableShape shape = shape_table(
      settings.table, {std::begin(kChangeColumns), std::end(kChangeColumns)}, {"changes"});
  Inputs base_inputs = find_inputs(context, settings.inputs, settings.sides.base);
  Inputs new_inputs = find_inputs(context, settings.inputs, settings.sides.candidate);

  Outcome outcome;
  const Side base = read_side(context, std::move(base_inputs), "base", outcome);
  const Side candidate = read_side(context, std::move(new_inputs), "new", outcome);
  if (base.runs.empty() || candidate.runs.empty()) return Exit::kError;
  for (const std::string& sentence : unlikeness_texts(find_unlikeness(base.runs, candidate.runs))) {
    context.console.warn(sentence);
  }

  const Condition by_default = parse_condition(kDefaultCondition, true);
  std::vector<ComparedMetric> rows;
  for (const Metric& metric : all_metrics()) {
    if (!metric.is_number()) continue;
    ComparedMetric& row =
        rows.emplace_back(ComparedMetric{compare_metric(metric, base.runs, candidate.runs)});
    const auto gate = [&](const Condition& condition, bool required) {
      if (!apply(condition, row, outcome))
        report_doubt(context, condition, required, {&candidate, &base}, outcome);
    };
    for (const Condition& condition : conditions) {
      if (condition.metric == &metric) gate(condition, true);
    }
    if (&metric == by_default.metric && row.conditions.empty())
      gate(by_default, conditions.empty());
    if ((row.name() == "run" || row.name() == "pid") && row.conditions.empty()) rows.pop_back();
  }

  const std::vector<SiteGrowth> sites = sites_that_grew(base.sites, candidate.sites);
  if (!settings.table.wants_table()) {
    write_comparison(
        context.output.buffer(),
        {rows, sites, std::ssize(base.runs), std::ssize(candidate.runs), !settings.table.no_header},
        context.style(settings.table.format));
  } else {
    shape.frame.preamble = grown_sites_json(sites);
    write_rows({context, settings.table, shape}, rows);
  }
  return conclude(context, outcome);
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .purpose = "Show whether a change made GC worse",
          .operands = "--base INPUT... --new INPUT...",
          .description =
              "Sets the medians of two sets of runs side by side; either can be a saved JSON "
              "summary. A change within the baseline's own spread is inconclusive, and never "
              "fails. The exit status is 1 if allocated_bytes rose by over 10%, or a --fail-if "
              "condition holds. A condition on allocated_bytes replaces that default. It is 2 if "
              "what the inputs do not show could change the answer.",
          .examples = {{"gcconv compare --base base*.log --new new*.log", "Several runs a side"},
                       {"gcconv compare --base main.json --new gc.log --fail-if "
                        "'pause_p99_ms>+10%' --format markdown",
                        "For a pull request"}},
          .invoke = invocation_of<CompareSettings, run_compare>};
}

}  // namespace gcconv
