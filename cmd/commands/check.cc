#include <fmt/format.h>

#include <array>

#include "cmd/batch/each_run.h"
#include "emitters/plain_value.h"
#include "emitters/text/human.h"
#include "model/analysis/condition.h"

namespace gcconv {
namespace {

struct Checked {
  Value source;
  Value run;
  const Condition* condition;
  Value value;
  std::optional<bool> held;

  std::string_view metric() const { return all_metrics()[condition->metric].name; }
  std::string_view result() const { return !held ? "unknown" : *held ? "fail" : "pass"; }
  std::string run_name() const {
    return number_in(run) > 1 ? fmt::format("{} #{}", plain_text(source), plain_text(run))
                              : plain_text(source);
  }
};

void write_for_people(const Context& context, const std::vector<Checked>& results) {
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
                   {human(checked.metric(), checked.value)},
                   {checked.run_name()}});
  }
  table.write(context.output.buffer(), context.style(), !context.arguments.has("no-header"));
}

void write_rows(const Context& context, const std::vector<Checked>& results) {
  RankedTable table = context.table(
      "conditions", {"source", "run", "condition", "metric", "value", "limit", "held", "result"});
  for (const Checked& checked : results) {
    const Condition& condition = *checked.condition;
    const Value limit = all_metrics()[condition.metric].is_text ? value_of(condition.word)
                                                                : value_of(condition.limit);
    table.add(std::array{checked.source, checked.run, value_of(condition.text),
                         value_of(checked.metric()), checked.value, limit, value_of(checked.held),
                         value_of(checked.result())});
  }
  table.finish();
}

Exit run_check(Context& context) {
  std::vector<Condition> conditions;
  for (const std::string& text : context.arguments.all("fail-if")) {
    conditions.push_back(Condition::parse(text, false));
  }
  if (conditions.empty()) {
    throw UsageError("check needs a condition, such as --fail-if 'pause_p99_ms>200'");
  }

  std::vector<Checked> results;
  const auto check = [&](const MetricRow& row) {
    for (const Condition& condition : conditions) {
      results.push_back({row["source"], row["run"], &condition, row[condition.metric],
                         condition.holds_for(row[condition.metric])});
    }
  };
  const EachRun<MetricCollector> each{.take = [&](const Run&, MetricRow& row) { check(row); },
                                      .take_saved = check};
  Outcome outcome = each.read(context, find_inputs(context));

  require_runs(context, outcome);
  for (const Checked& checked : results) {
    outcome.condition_held |= checked.held.value_or(false);
    if (checked.held) continue;
    outcome.failed = true;
    context.console.error(fmt::format(
        "{}: {} is unknown, so '{}' cannot be checked; `gcconv summary` says what the input lacks",
        checked.run_name(), checked.metric(), checked.condition->text));
  }
  context.output.set_status_if_closed(outcome.status());
  !context.wants_table() ? write_for_people(context, results) : write_rows(context, results);
  return conclude(context, outcome);
}

}  // namespace

Command check_command() {
  // clang-format off
  return {"check", "Exit with 1 if a run is past your limits", "--fail-if EXPR [INPUT...]",
          "A condition is a metric, one of > >= < <= == !=, and a number, which may carry a unit (2GiB, 1.5s). Each is "
          "printed with its value, for each run. An unknown value or an empty input is exit status 2, never a pass.",
          with_shared({{"fail-if", "EXPR", "A condition; can be repeated", {}, Option::Takes::kRepeated}},
                      {Shared::kTable, Shared::kRanking, Shared::kInputs, Shared::kOutput}),
          {{"gcconv check gc.log --fail-if 'pause_p99_ms>200' --fail-if 'cycles_full>0'", "Two limits"},
           {"gcconv check gc.log --since +1m --fail-if 'heap_after_max_bytes>2GiB'", "Past the warm-up"}},
          run_check};
  // clang-format on
}

}  // namespace gcconv
