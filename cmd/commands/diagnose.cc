#include <array>

#include "cmd/batch/each_run.h"
#include "emitters/plain_value.h"
#include "emitters/text/human.h"
#include "emitters/text/summary_text.h"

namespace gcconv {
namespace {

struct Diagnosed {
  Run run;
  Diagnosis diagnosis;
};

std::string undecided_json(const std::vector<Diagnosed>& runs) {
  const TableShape shape{.format = OutputFormat::kJson,
                         .names = {"source", "run", "rule", "reason"},
                         .shown = {0, 1, 2, 3}};
  const RowFormat format(shape, "undecided");
  Buffer rows;
  for (const auto& [run, diagnosis] : runs) {
    for (const Undecided& rule : diagnosis.undecided) {
      format.write_row(rows, std::array{value_of(run.id.source), value_of(run.id.number),
                                        value_of(rule.rule), value_of(rule.reason)});
    }
  }
  return R"("undecided":[)" +
         std::string(rows.view().substr(rows.view().empty() ? 0 : format.separator_size())) +
         "\n],";
}

void write_rows(const Context& context, const std::vector<Diagnosed>& runs) {
  RankedTable table =
      context.table("findings",
                    {"source", "run", "label", "rule", "severity", "message", "advice", "evidence",
                     "count", "time", "start_s", "duration_ms", "file", "line"},
                    {"source", "run", "severity", "rule", "message"}, undecided_json(runs));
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

Exit run_diagnose(Context& context) {
  std::vector<Diagnosed> runs;
  const EachRun<EvidenceCollector> each{.take = [&](const Run& read, Evidence& evidence) {
    runs.push_back({read, diagnose(evidence)});
  }};
  const Outcome outcome = each.read(context, find_inputs(context));
  if (context.wants_table()) {
    write_rows(context, runs);
  } else {
    for (const Diagnosed& one : runs) {
      write_diagnosis(context.output.buffer() << (&one == runs.data() ? "" : "\n"), one.run,
                      one.diagnosis, context.style());
    }
  }
  return conclude(context, outcome);
}

}  // namespace

Command diagnose_command() {
  // clang-format off
  return {"diagnose", "Say what is wrong, and what to change", "[INPUT...]",
          "Each finding has a severity, the time and line of its worst case, and advice for that collector. Rules that "
          "the input cannot decide are listed as such. Findings do not change the exit status; `gcconv check` does.",
          with_shared({}, {Shared::kTable, Shared::kRanking, Shared::kInputs, Shared::kOutput}),
          {{"gcconv diagnose gc.log", "One log"},
           {"gcconv diagnose logs/ --columns source,severity,rule", "A line for each finding in a folder"}},
          run_diagnose};
  // clang-format on
}

}  // namespace gcconv
