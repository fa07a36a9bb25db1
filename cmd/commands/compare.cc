#include <array>

#include "cmd/batch/change_gate.h"
#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "emitters/json_writer.h"
#include "emitters/text/comparison_text.h"
#include "model/allocations/allocation_profile.h"

namespace gcconv {
namespace {

struct CompareSettings {
  void add_options(Options& options) {
    sides.add_options(options);
    table.add_options(options);
    inputs.add_options(options);
  }

  SideSettings sides;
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

ComparedSide read_side(const Context& context, Inputs inputs, Outcome& both) {
  ComparedSide side;
  inputs.must_read_all = true;
  const auto add_analyses = [](Analyses& analyses, const Run& run) {
    add_metric_analyses(analyses, run);
    analyses.add<AllocationProfile>();
  };
  const auto digest = [&](Analyses& analyses, const Run& run) {
    const MetricRow row(all_metrics(), analyses);
    return
        [&side, row, sites = site_weights(analyses.get<AllocationProfile>(), *run.runtime),
         summary = std::make_shared<Summary>(std::move(analyses.modify<Summarizer>().summary()))] {
          side.add(row, *summary, std::move(summary->pause_log), sites);
        };
  };
  const auto take_saved = [&](const MetricRow& row) { side.add_saved(row); };
  EachRun each{kWantsForMetrics, add_analyses, digest, take_saved};
  each.wants.allocations = true;
  Outcome outcome = each.read(context, std::move(inputs));
  require_runs(context, outcome);
  both.add(outcome);
  return side;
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
  TableShape shape = shape_table(
      settings.table, {std::begin(kChangeColumns), std::end(kChangeColumns)}, {"changes"});
  Inputs base_inputs = find_inputs(context, settings.inputs, settings.sides.base);
  Inputs new_inputs = find_inputs(context, settings.inputs, settings.sides.candidate);

  Outcome outcome;
  const ComparedSide base = read_side(context, std::move(base_inputs), outcome);
  const ComparedSide candidate = read_side(context, std::move(new_inputs), outcome);
  if (base.runs.empty() || candidate.runs.empty()) return Exit::kError;
  const JudgedChange change = judge_change(settings.sides.all_conditions(), base, candidate);
  apply_verdict(context, change, outcome);

  if (!settings.table.wants_table()) {
    write_comparison(context.output.buffer(), change, !settings.table.no_header,
                     context.style(settings.table.format));
  } else {
    shape.frame.preamble = grown_sites_json(change.sites);
    write_rows({context, settings.table, shape}, change.gate.rows);
  }
  return conclude(context, outcome);
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .purpose = "Show whether a change made GC worse",
      .operands = "--base INPUT... --new INPUT...",
      .description =
          "Sets the medians of two sets of runs side by side; either can be a saved JSON "
          "summary. A change within the baseline's own spread is inconclusive, and never "
          "fails. The exit status is 1 if allocated_bytes rose by over 10%, only the new side "
          "died, or a --fail-if condition holds. A condition on allocated_bytes replaces the first "
          "of those. It is 2 if what the inputs do not show could change the answer.",
      .examples = {{"gcconv compare --base base*.log --new new*.log", "Several runs a side"},
                   {"gcconv compare --base main.json --new gc.log --fail-if "
                    "'pause_p99_ms>+10%' --format markdown",
                    "For a pull request"}},
      .invoke = invocation_of<CompareSettings, run_compare>};
}

}  // namespace gcconv
