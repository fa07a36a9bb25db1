#include "model/analysis/core/iterations.h"

#include <fmt/format.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

struct Measured {
  std::optional<IterationMetrics> metrics;
  std::string error;
};

// One process's bad windows must not stop the reading of the others.
Measured measure(const IterationCollector& windows) {
  try {
    return {.metrics = windows.result()};
  } catch (const InputError& error) {
    return {.error = error.what()};
  }
}

struct Benchmark {
  Run run;
  IterationMetrics metrics;
};

struct BenchmarkColumn {
  Column column;
  Value (*read)(const Benchmark&);
  bool usual = true;
};

constexpr BenchmarkColumn kBenchmarkColumns[] = {
    {text_column("source"), [](const Benchmark& row) { return value_of(row.run.id.source); }},
    {{"run"}, [](const Benchmark& row) { return value_of(row.run.id.number); }, false},
    {{"pid"}, [](const Benchmark& row) { return value_of(row.run.pid); }, false},
    {text_column("process"), [](const Benchmark& row) { return value_of(row.run.process); }},
    {{"workload_iterations"},
     [](const Benchmark& row) { return value_of(row.metrics.workload_iterations); },
     false},
    {{"overhead_iterations"},
     [](const Benchmark& row) { return value_of(row.metrics.overhead_iterations); },
     false},
    {{"operations"}, [](const Benchmark& row) { return value_of(row.metrics.operations); }},
    {{"time_ns_per_op"}, [](const Benchmark& row) { return value_of(row.metrics.time_ns_per_op); }},
    {{"allocated_bytes_per_op"},
     [](const Benchmark& row) { return value_of(row.metrics.allocated_bytes_per_op); }},
    {{"collections_per_op"},
     [](const Benchmark& row) { return value_of(row.metrics.collections_per_op); }},
    {{"pause_ns_per_op"},
     [](const Benchmark& row) { return value_of(row.metrics.pause_ns_per_op); }},
};

// There is a column for each counter of any row, so the table waits for the last input.
void write_benchmarks(const TableSettings& settings, const Context& context,
                      const std::vector<Benchmark>& rows) {
  std::map<Count, std::string> counters;
  for (const Benchmark& row : rows) {
    for (const auto& [source, cost] : row.metrics.counters_per_op) {
      counters[source] = fmt::format("counter_{}_per_op", source);
    }
  }
  std::vector<Column> columns;
  std::vector<std::string_view> usual;
  for (const BenchmarkColumn& known : kBenchmarkColumns) {
    columns.push_back(known.column);
    if (known.usual) usual.push_back(known.column.name);
  }
  for (const auto& [source, name] : counters) {
    columns.push_back({name});
    usual.push_back(name);
  }

  RankedTable table(context, settings, shape_table(settings, columns, {"runs"}, usual));
  for (const Benchmark& row : rows) {
    std::vector<Value> values;
    for (const BenchmarkColumn& column : kBenchmarkColumns) values.push_back(column.read(row));
    for (const auto& [source, name] : counters) {
      const auto cost = row.metrics.counters_per_op.find(source);
      values.push_back(cost == row.metrics.counters_per_op.end() ? Value() : cost->second);
    }
    table.add(values);
  }
  table.finish();
}

Exit run_iterations(const TableOfInputs& settings, const Context& context) {
  std::vector<Benchmark> rows;
  std::vector<std::pair<Name, bool>> sources;  // and whether any run of each has windows
  bool failed = false;
  const auto take = [&](const Run& run, const Measured& measured) {
    if (sources.empty() || sources.back().first != run.id.source) {
      sources.emplace_back(run.id.source, false);
    }
    if (!measured.metrics && measured.error.empty()) return;
    sources.back().second = true;
    if (measured.metrics) return rows.push_back({run, *measured.metrics});
    failed = true;
    const std::string process = run.pid ? fmt::format("process {}: ", *run.pid) : "";
    context.console.report({.where = {.file = run.id.source}, .message = process + measured.error},
                           true);
  };
  const EachRun each{.wants = kWantsNoDetail,
                     .add_analyses = [](Analyses& analyses,
                                        const Run& /*run*/) { analyses.add<IterationCollector>(); },
                     .digest =
                         [&](Analyses& analyses, const Run& run) {
                           return [&take, run,
                                   measured = measure(analyses.get<IterationCollector>())] {
                             take(run, measured);
                           };
                         }};
  Outcome outcome = each.read(context, find_inputs(context, settings.inputs));

  std::erase_if(sources, [](const auto& source) { return source.second; });
  if (!sources.empty()) {
    const auto others = static_cast<Count>(sources.size()) - 1;
    const std::string message = fmt::format(
        "no benchmark iterations{}; record a .NET trace with the provider "
        "BenchmarkDotNet.EngineEventSource",
        others == 0 ? "" : ", nor in " + count_text(others, "other input"));
    context.console.report({.where = {.file = sources.front().first}, .message = message},
                           rows.empty());
    failed |= rows.empty();
  }
  write_benchmarks(settings.table, context, rows);
  outcome.failed |= failed;
  outcome.runs = static_cast<Count>(rows.size());
  return conclude(context, outcome);
}

}  // namespace

Command iterations_command() {
  return {
      .name = "iterations",
      .purpose = "Show what one operation of a .NET benchmark costs",
      .operands = "[INPUT...]",
      .description =
          "Each figure is the mean over BenchmarkDotNet's workload iterations, less the mean over "
          "its overhead iterations, divided by the operations in one. Allocation needs the "
          "runtime's verbose GC events, and hardware counters an ETW trace.",
      .examples = {{"gcconv iterations Parse.nettrace", "One benchmark"},
                   {"gcconv iterations BenchmarkDotNet.Artifacts/ --sort allocated_bytes_per_op",
                    "Those that allocate most first"}},
      .invoke = invocation_of<TableOfInputs, run_iterations>};
}

}  // namespace gcconv
