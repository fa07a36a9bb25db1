#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/options/typed_conditions.h"
#include "cmd/output/ranked_table.h"
#include "emitters/text/sizing_text.h"
#include "model/analysis/compare/condition.h"
#include "model/analysis/process/outside_heap.h"
#include "model/records/process_samples.h"
#include "model/records/usage_error.h"
#include "model/rules/diagnose.h"
#include "model/rules/rule.h"

namespace gcconv {
namespace {

struct SizeSettings {
  void add_options(Options& options) {
    options.push_back(
        {"heap",
         "SIZE,SIZE",
         "The heaps to forecast, such as 512m,1g; by default a few around the recommended one",
         [this](const std::string& list) { add_heaps(list); },
         {},
         Option::Takes::kRepeated});
    add_goal_options(options, goal);
    table.add_options(options);
    inputs.add_options(options);
  }
  void add_heaps(const std::string& list) {
    constexpr std::size_t kMostHeaps = 100;
    for (const std::string& text : split_at_commas(list)) {
      const std::optional<Bytes> heap = scan_size(text);
      if (!(heap >= kMiB))
        throw UsageError(
            fmt::format("--heap takes sizes from 1m, such as 512m,1g, not '{}'", text));
      heaps.push_back(*heap);
    }
    if (heaps.size() > kMostHeaps)
      throw UsageError(fmt::format("--heap takes up to {} sizes", kMostHeaps));
  }

  std::vector<Bytes> heaps;
  Goal goal;
  TableSettings table;
  InputSettings inputs;
};

constexpr Column kSizeColumns[] = {
    text_column("source"),
    {"run"},
    {"heap_bytes"},
    {.name = "outlook", .type = ColumnType::kText, .order = kWords<Outlook>},
    {"cycles"},
    {"cycles_low"},
    {"cycles_high"},
    {"pause_total_ms"},
    {"recommended", ColumnType::kFlag},
    {"container_limit_bytes"},
    {"flags", ColumnType::kFlags},
    text_column("basis"),
    text_column("container_limit_bound")};

void add_rows(RankedTable& table, const Run& run, const Sizing& sizing) {
  const std::string basis = fmt::format("{}{}{}", sizing.warning, sizing.warning.empty() ? "" : " ",
                                        fmt::join(sizing.notes, " "));
  for (const HeapForecast& row : sizing.heaps) {
    const std::string flags = flags_text(row.flags);
    table.add(std::array{value_of(run.id.source), value_of(run.id.number), value_of(row.heap),
                         value_of(row.outlook), value_of(row.cycles), value_of(row.cycles_low),
                         value_of(row.cycles_high), value_of(row.pause_total),
                         value_of(row.recommended), value_of(row.container_limit), value_of(flags),
                         row.recommended ? value_of(basis) : Value(),
                         row.container_limit ? value_of(sizing.container_bound) : Value()});
  }
}

Sizing sizing_of(const Analyses& analyses, const Run& run, std::span<const Bytes> heaps) {
  if (run.runtime->size_heap != nullptr && run.format != kProcessOnly)
    return run.runtime->size_heap(analyses, heaps);
  Sizing sizing{
      .notes = {run.format == kProcessOnly
                    ? fmt::format("This input shows no heap{}.", remedy_for(Lack::kSizes, run))
                    : fmt::format("This runtime's collector is not modelled.{}{}",
                                  run.runtime->how_to_size.empty() ? "" : " ",
                                  run.runtime->how_to_size)}};
  use_measured_container(sizing, analyses);
  return sizing;
}

Exit run_size(const SizeSettings& settings, const Context& context) {
  const TableShape shape = shape_table(
      settings.table, {std::begin(kSizeColumns), std::end(kSizeColumns)}, {"sizes"},
      {"source", "run", "heap_bytes", "outlook", "cycles", "pause_total_ms", "recommended"});
  Inputs inputs = find_inputs(context, settings.inputs);
  std::optional<RankedTable> table;
  if (settings.table.wants_table()) table.emplace(context, settings.table, shape);
  Count runs = 0;
  const auto take = [&](const Run& run, const Sizing& sizing) {
    if (!table)
      return write_sizing(context.output.buffer() << (runs++ > 0 ? "\n" : ""), run, sizing,
                          context.style(settings.table.format));
    add_rows(*table, run, sizing);
    if (sizing.heaps.empty()) {
      context.console.report(
          {.where = {.file = run.id.source},
           .message = fmt::format("run {} has no rows. {}", run.id.number, sizing.notes.front())},
          false);
    }
  };
  const auto digest = [&](Analyses& analyses, const Run& run) {
    return [&take, run, sizing = sizing_of(analyses, run, settings.heaps)] { take(run, sizing); };
  };
  const auto add_analyses = [&](Analyses& analyses, const Run& run) {
    add_rule_analyses(analyses, run, settings.goal);
    analyses.ensure<HeapPeaks>(run);
  };
  const EachRun each{{.phases = false, .all_samples = false}, add_analyses, digest};
  const Outcome outcome = each.read(context, std::move(inputs));
  if (table) table->finish();
  return conclude(context, outcome);
}

}  // namespace

Command size_command() {
  return {
      .name = "size",
      .purpose = "Say what heap the work needs",
      .operands = "[INPUT...]",
      .description =
          "Plays each run's allocation through a model of its collector, at other heap sizes. "
          "Each size gets an outlook, and the cycles to expect with their range. It covers G1, "
          "Parallel, Serial, ZGC, Shenandoah and Go. For .NET it gives the limits that are safe.",
      .examples = {{"gcconv size gc.log",
                    "From too small to roomy, with the options for the recommended heap"},
                   {"gcconv size gc.log --heap 512m,1g", "Would these do?"}},
      .invoke = invocation_of<SizeSettings, run_size>};
}

}  // namespace gcconv
