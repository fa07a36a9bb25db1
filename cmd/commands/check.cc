#include <fmt/format.h>

#include <array>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/options/typed_conditions.h"
#include "cmd/output/ranked_table.h"
#include "emitters/plain_value.h"
#include "emitters/text/doubt_text.h"
#include "model/analysis/compare/condition.h"
#include "model/records/quantities.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

struct CheckSettings {
  void add_options(Options& options) {
    options.push_back({.name = "fail-if",
                       .value = "EXPR",
                       .help = "A condition; can be repeated",
                       .store =
                           [this](const std::string& text) {
                             conditions.push_back(parse_condition(text, false));
                           },
                       .takes = Option::Takes::kRepeated});
    table.add_options(options);
    inputs.add_options(options);
  }

  std::vector<Condition> conditions;
  TableSettings table;
  InputSettings inputs;
};

constexpr Column kCheckColumns[] = {text_column("source"),
                                    {"run"},
                                    text_column("condition"),
                                    text_column("metric"),
                                    {"value", ColumnType::kNumberOrText},
                                    {"limit", ColumnType::kNumberOrText},
                                    {"held", ColumnType::kFlag},
                                    text_column("result"),
                                    text_column("bound")};

struct Checked {
  Value source;
  Value run;
  const Condition* condition;
  Figure figure;
  std::optional<bool> held;
  std::string why_unknown;   // if `held` is
  bool is_in_doubt = false;  // records are missing, or the figure is a bound

  std::string_view metric() const { return condition->metric->name; }
  std::string_view result() const { return !held ? "unknown" : *held ? "fail" : "pass"; }
  std::string run_name() const {
    return number_in(run) > 1 ? fmt::format("{} #{}", plain_text(source), plain_text(run))
                              : plain_text(source);
  }
};

void write_for_people(const CheckSettings& settings, const Context& context,
                      const std::vector<Checked>& results) {
  if (results.empty()) return;
  TextTable table;
  table.add_column("result");
  table.add_column("fail if");
  table.add_column("value", TextTable::Align::kRight);
  table.add_column("source");
  for (const Checked& checked : results) {
    const Tone tone = !checked.held ? Tone::kWarning : *checked.held ? Tone::kBad : Tone::kGood;
    table.add_row({{std::string(checked.result()), tone},
                   {checked.condition->text},
                   {figure_text(unit_of(checked.metric()), checked.figure)},
                   {checked.run_name()}});
  }
  table.write(context.output.buffer(), context.style(settings.table.format),
              !settings.table.no_header);
}

void write_rows(RankedTable table, const std::vector<Checked>& results) {
  for (const Checked& checked : results) {
    const Condition& condition = *checked.condition;
    const Value limit =
        !condition.metric->is_number() ? value_of(condition.word) : value_of(condition.limit);
    table.add(std::array{checked.source, checked.run, value_of(condition.text),
                         value_of(checked.metric()), checked.figure.value, limit,
                         value_of(checked.held), value_of(checked.result()),
                         value_of(checked.figure.bound)});
  }
  table.finish();
}

Exit run_check(const CheckSettings& settings, const Context& context) {
  if (settings.conditions.empty()) {
    throw UsageError("check needs a condition, such as --fail-if 'pause_p99_ms>200'");
  }
  const TableShape shape = shape_table(
      settings.table, {std::begin(kCheckColumns), std::end(kCheckColumns)}, {"conditions"});

  std::vector<Checked> results;
  const auto check = [&](const MetricRow& row, const std::string& doubts) {
    for (const Condition& condition : settings.conditions) {
      const Figure figure = row.figure(condition.metric->name);
      const std::optional<bool> held = condition.holds_in(row);
      results.push_back({row["source"], row["run"], &condition, figure, held,
                         held ? "" : why_inexact(row, condition.metric->name, doubts),
                         is_known(figure.value) || !doubts.empty()});
    }
  };
  const auto digest = [&](Analyses& analyses, const Run& /*run*/) {
    return std::bind_front(check, MetricRow(all_metrics(), analyses),
                           doubts_text(summary_of(analyses)));
  };
  const EachRun each{kWantsForMetrics, add_metric_analyses, digest,
                     [&](const MetricRow& saved) { check(saved, doubts_text(saved)); }};
  Inputs inputs = find_inputs(context, settings.inputs);
  inputs.must_read_all = true;
  Outcome outcome = each.read(context, std::move(inputs));

  require_runs(context, outcome);
  for (const Checked& checked : results) {
    outcome.condition_held |= checked.held.value_or(false);
    if (checked.held) continue;
    (checked.is_in_doubt ? outcome.cannot_tell : outcome.failed) = true;
    context.console.error(fmt::format("{}: '{}' cannot be checked, as {}", checked.run_name(),
                                      checked.condition->text, checked.why_unknown));
  }
  context.output.set_status_if_closed(outcome.status());
  if (settings.table.wants_table()) {
    write_rows({context, settings.table, shape}, results);
  } else {
    write_for_people(settings, context, results);
  }
  return conclude(context, outcome);
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .purpose = "Exit with 1 if a run is past your limits",
      .operands = "--fail-if EXPR [INPUT...]",
      .description =
          "A condition is a metric, one of > >= < <= == !=, and a number, which may carry a unit "
          "(2GiB, 1.5s). Each is printed with its value, for each run. An unknown value, an empty "
          "input, or a bound that leaves the answer open is exit status 2, never a pass.",
      .examples = {{"gcconv check gc.log --fail-if 'pause_p99_ms>200' --fail-if 'cycles_full>0'",
                    "Two limits"},
                   {"gcconv check gc.log --since +1m --fail-if 'heap_after_max_bytes>2GiB'",
                    "Past the warm-up"}},
      .invoke = invocation_of<CheckSettings, run_check>};
}

}  // namespace gcconv
