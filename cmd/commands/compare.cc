#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/ranked_table.h"
#include "emitters/escape.h"
#include "emitters/text/allocation_text.h"
#include "model/analysis/comparison.h"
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
             [this](const std::string& text) {
               conditions.push_back(Condition::parse(text, true));
             },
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
                                     {"failed", ColumnType::kFlag}};

// Between identical runs on a busy machine, only this metric stays steady enough to gate on.
constexpr std::string_view kDefaultCondition = "allocated_bytes>+10%";

struct ComparedMetric {
  Change change;
  std::string conditions;  // on this metric
  bool failed = false;

  std::string_view name() const { return all_metrics()[change.metric].name; }
};

struct Side {
  std::vector<MetricRow> runs;
  std::vector<SiteWeights> sites;  // of each
};

Side read_side(const Context& context, Inputs inputs, Outcome& both) {
  Side side;
  inputs.must_read_all = true;
  const auto take = [&](const MetricRow& row, const SiteWeights& sites) {
    side.runs.push_back(row);
    side.sites.push_back(sites);
  };
  const auto add_analyses = [](Analyses& analyses, const Run& run) {
    add_metric_analyses(analyses, run);
    analyses.add<AllocationProfile>();
  };
  const auto digest = [&](Analyses& analyses, const Run& run) {
    return std::bind_front(take, MetricRow(analyses),
                           site_weights(analyses.get<AllocationProfile>(), *run.runtime));
  };
  EachRun each{kWantsForMetrics, add_analyses, digest,
               [&](const MetricRow& row) { take(row, {}); }};
  each.wants.allocations = true;
  Outcome outcome = each.read(context, std::move(inputs));
  require_runs(context, outcome);
  both.add(outcome);
  return side;
}

// With conditions of the user's to go by, a default one that cannot be checked is only a warning.
void apply(const Context& context, const Condition& condition, bool required, ComparedMetric& row,
           Outcome& outcome) {
  row.conditions += (row.conditions.empty() ? "" : " ") + condition.text;
  const std::optional<bool> held = row.change.meets(condition);
  row.failed |= held.value_or(false);
  outcome.condition_held |= row.failed;
  if (held) return;
  const std::string message = fmt::format("{} is unknown for some run, so '{}' cannot be checked",
                                          row.name(), condition.text);
  required ? context.console.error(message + "; choose another metric with --fail-if")
           : context.console.warn(message);
  outcome.failed |= required;
}

void write_rows(RankedTable table, const std::vector<ComparedMetric>& rows) {
  const auto part = [](const std::optional<Spread>& side, double Spread::* figure) {
    return side ? Value((*side).*figure) : Value();
  };
  for (const ComparedMetric& row : rows) {
    const Change& c = row.change;
    table.add(std::array{value_of(row.name()), part(c.base, &Spread::median),
                         part(c.base, &Spread::least), part(c.base, &Spread::most),
                         part(c.candidate, &Spread::median), part(c.candidate, &Spread::least),
                         part(c.candidate, &Spread::most), value_of(c.percent()),
                         value_of(c.trend()), value_of(row.conditions), value_of(row.failed)});
  }
  table.finish();
}

std::vector<TextTable::Cell> cells_for(const ComparedMetric& row, bool with_spread) {
  const Change& c = row.change;
  const auto text = [&](double number) {
    return unit_of(row.name()) == Unit::kNone ? fmt::format("{}", number)
                                              : value_text(unit_of(row.name()), number);
  };
  const Trend trend = c.trend();
  const Tone tone = row.failed                ? Tone::kBad
                    : trend == Trend::kWorse  ? Tone::kWarning
                    : trend == Trend::kBetter ? Tone::kGood
                                              : Tone::kQuiet;
  std::vector<TextTable::Cell> cells{{std::string(row.name())},
                                     {c.base ? text(c.base->median) : "-"}};
  if (with_spread) {
    cells.push_back(
        {c.base ? fmt::format("{} to {}", text(c.base->least), text(c.base->most)) : "-",
         Tone::kQuiet});
  }
  cells.push_back({c.candidate ? text(c.candidate->median) : "-"});
  cells.push_back({c.percent() ? fmt::format("{:+.1f}%", *c.percent()) : "-"});
  cells.push_back({fmt::format("{}{}", word_for(trend), row.failed ? ", FAILS" : ""), tone});
  return cells;
}

std::string grown_sites_json(const std::vector<SiteGrowth>& sites) {
  Buffer out;
  out << R"("sites":[)";
  for (const SiteGrowth& site : sites) {
    write_json_text(out << (&site == sites.data() ? "" : ",") << R"({"site":)", site.site);
    out << fmt::format(R"(,"base_bytes":{},"new_bytes":{}}})", site.base, site.candidate);
  }
  return std::string((out << "],").view());
}

void write_for_people(const CompareSettings& settings, const Context& context,
                      const std::vector<ComparedMetric>& rows, const std::vector<SiteGrowth>& sites,
                      Count base_runs, Count new_runs) {
  std::vector<const ComparedMetric*> shown;
  shown.reserve(rows.size());
  std::vector<std::string_view> failed;
  std::vector<std::string_view> passed;
  for (const std::string_view name : kHeadlineMetrics) {
    shown.push_back(&*std::ranges::find(rows, name, &ComparedMetric::name));
  }
  for (const ComparedMetric& row : rows) {
    if (row.conditions.empty()) continue;
    if (row.change.trend() != Trend::kUnknown) {
      (row.failed ? failed : passed).push_back(row.conditions);
    }
    if (std::ranges::find(shown, &row) == shown.end()) shown.push_back(&row);
  }

  TextTable table;
  table.add_column("metric");
  table.add_column("base", TextTable::Align::kRight);
  if (base_runs > 1) table.add_column("base spread", TextTable::Align::kRight);
  table.add_column("new", TextTable::Align::kRight);
  table.add_column("change", TextTable::Align::kRight);
  table.add_column("verdict");
  for (const ComparedMetric* row : shown) {
    if (row->change.base || row->change.candidate) table.add_row(cells_for(*row, base_runs > 1));
  }
  Buffer& out = context.output.buffer();
  const TextStyle style = context.style(settings.table.format);
  table.write(out, style, !settings.table.no_header);
  write_grown_sites(out, sites, style);
  write_wrapped(
      out << '\n',
      fmt::format("Medians of {} and {}. {}", count_text(base_runs, "base run"),
                  count_text(new_runs, "new run"),
                  base_runs > 1
                      ? "A change within the base's own spread is inconclusive."
                      : "One base run has no spread, so noise cannot be told from change."),
      0, style, Tone::kQuiet);
  if (style.markdown) out << '\n';
  if (!failed.empty()) {
    out << style.paint(fmt::format("Regression: {}", fmt::join(failed, " ")), Tone::kBad) << '\n';
  } else if (!passed.empty()) {
    out << style.paint(fmt::format("No regression by {}", fmt::join(passed, " ")), Tone::kGood)
        << '\n';
  }
}

Exit run_compare(const CompareSettings& settings, const Context& context) {
  settings.sides.require_both("compare", settings.inputs);
  const std::vector<Condition>& conditions = settings.conditions;
  TableShape shape = shape_table(
      settings.table, {std::begin(kChangeColumns), std::end(kChangeColumns)}, {"changes"});
  Inputs base_inputs = find_inputs(context, settings.inputs, settings.sides.base);
  Inputs new_inputs = find_inputs(context, settings.inputs, settings.sides.candidate);

  Outcome outcome;
  const auto [base, base_sites] = read_side(context, std::move(base_inputs), outcome);
  const auto [candidate, new_sites] = read_side(context, std::move(new_inputs), outcome);
  if (base.empty() || candidate.empty()) return Exit::kError;
  for (const std::string& sentence : unlike_conditions(base, candidate)) {
    context.console.warn(sentence);
  }

  const Condition by_default = Condition::parse(kDefaultCondition, true);
  std::vector<ComparedMetric> rows;
  for (std::size_t metric = 0; metric < all_metrics().size(); ++metric) {
    if (!all_metrics()[metric].is_number()) continue;
    ComparedMetric& row =
        rows.emplace_back(ComparedMetric{compare_metric(metric, base, candidate)});
    for (const Condition& condition : conditions) {
      if (condition.metric == metric) apply(context, condition, true, row, outcome);
    }
    if (metric == by_default.metric && row.conditions.empty()) {
      apply(context, by_default, conditions.empty(), row, outcome);
    }
    if ((row.name() == "run" || row.name() == "pid") && row.conditions.empty()) rows.pop_back();
  }

  const std::vector<SiteGrowth> sites = sites_that_grew(base_sites, new_sites);
  if (!settings.table.wants_table()) {
    write_for_people(settings, context, rows, sites, std::ssize(base), std::ssize(candidate));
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
              "condition holds. A condition on allocated_bytes replaces that default.",
          .examples = {{"gcconv compare --base base*.log --new new*.log", "Several runs a side"},
                       {"gcconv compare --base main.json --new gc.log --fail-if "
                        "'pause_p99_ms>+10%' --format markdown",
                        "For a pull request"}},
          .invoke = invocation_of<CompareSettings, run_compare>};
}

}  // namespace gcconv
