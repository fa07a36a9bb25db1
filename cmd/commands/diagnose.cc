#include <array>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/ranked_table.h"
#include "emitters/table/row_encoder.h"
#include "emitters/text/human.h"
#include "emitters/text/summary_text.h"

namespace gcconv {
namespace {

constexpr Column kFindingColumns[] = {
    text_column("source"),
    {"run"},
    text_column("label"),
    text_column("rule"),
    {.name = "severity", .type = ColumnType::kText, .order = kWords<Severity>},
    text_column("message"),
    text_column("advice"),
    text_column("evidence"),
    {"count"},
    {"time", ColumnType::kTime},
    {"start_s"},
    {"duration_ms"},
    text_column("file"),
    {"line"}};

struct Diagnosed {
  Run run;
  Diagnosis diagnosis;
};

std::string undecided_json(const std::vector<Diagnosed>& runs) {
  const std::unique_ptr<RowEncoder> encoder = make_row_encoder(
      {.format = OutputFormat::kJson,
       .columns = {text_column("source"), {"run"}, text_column("rule"), text_column("reason")},
       .shown = {0, 1, 2, 3}});
  Buffer rows;
  for (const auto& [run, diagnosis] : runs) {
    for (const Undecided& rule : diagnosis.undecided) {
      encoder->write_row(rows, std::array{value_of(run.id.source), value_of(run.id.number),
                                          value_of(rule.rule), value_of(rule.reason)});
    }
  }
  return R"("undecided":[)" +
         std::string(rows.view().substr(rows.view().empty() ? 0 : encoder->separator_size())) +
         "\n],";
}

void write_rows(RankedTable table, const std::vector<Diagnosed>& runs) {
  for (const auto& [run, diagnosis] : runs) {
    for (const Finding& finding : diagnosis.findings) {
      const Event& worst = finding.worst;
      const std::string evidence = human_place(worst.start, worst.where);
      table.add(std::array{value_of(run.id.source), value_of(run.id.number), value_of(run.label),
                           value_of(finding.rule), value_of(finding.severity),
                           value_of(finding.message), value_of(finding.advice), value_of(evidence),
                           value_of(finding.count), value_of(worst.start.wall),
                           seconds_of(worst.start.elapsed), value_of(worst.duration),
                           value_of(worst.where.file), value_of(worst.where.line)});
    }
  }
  table.finish();
}

Exit run_diagnose(const TableOfInputs& settings, const Context& context) {
  TableShape shape =
      shape_table(settings.table, {std::begin(kFindingColumns), std::end(kFindingColumns)},
                  {"findings"}, {"source", "run", "severity", "rule", "message"});
  std::vector<Diagnosed> runs;
  const auto digest = [&](Analyses& analyses, const Run& run) {
    return [&runs, diagnosed = Diagnosed{run, diagnose(analyses)}] { runs.push_back(diagnosed); };
  };
  const EachRun each{kWantsForRules, add_rule_analyses, digest};
  const Outcome outcome = each.read(context, find_inputs(context, settings.inputs));
  if (settings.table.wants_table()) {
    shape.frame.preamble = undecided_json(runs);
    write_rows({context, settings.table, shape}, runs);
  } else {
    for (const Diagnosed& one : runs) {
      write_diagnosis(context.output.buffer() << (&one == runs.data() ? "" : "\n"), one.run,
                      one.diagnosis, context.style(settings.table.format));
    }
  }
  return conclude(context, outcome);
}

}  // namespace

Command diagnose_command() {
  return {.name = "diagnose",
          .purpose = "Say what is wrong, and what to change",
          .operands = "[INPUT...]",
          .description =
              "Each finding has a severity, the time and line of its worst case, and advice for "
              "that collector. Rules that the input cannot decide are listed as such. Findings do "
              "not change the exit status; `gcconv check` does.",
          .examples = {{"gcconv diagnose gc.log", "One log"},
                       {"gcconv diagnose logs/ --columns source,severity,rule",
                        "A line for each finding in a folder"}},
          .invoke = invocation_of<TableOfInputs, run_diagnose>};
}

}  // namespace gcconv
