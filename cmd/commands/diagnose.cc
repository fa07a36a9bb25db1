#include <fmt/format.h>

#include <array>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "emitters/text/doubt_text.h"
#include "emitters/text/evidence_text.h"
#include "emitters/text/findings_text.h"
#include "emitters/text/human.h"
#include "model/rules/diagnose.h"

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
    {"evidence", ColumnType::kJson},
    {"count"},
    {"time", ColumnType::kTime},
    {"start_s"},
    {"duration_ms"},
    text_column("file"),
    {"line"},
    text_column("caused_by"),
    {"flags", ColumnType::kFlags},
    text_column("place")};

struct DiagnoseSettings {
  void add_options(Options& options) {
    options.push_back({"fail-on", "SEVERITY", "Exit with 1 if a finding is this severe or worse",
                       [this](const std::string& word) { choice_into(fail_on.emplace())(word); },
                       choices_of<Severity>()});
    options.push_back({"explain", "",
                       "Show what each rule measured, its limits, and the heap's floors",
                       into(explain)});
    add_goal_options(options, goal);
    table.add_options(options);
    inputs.add_options(options);
  }

  std::optional<Severity> fail_on;
  bool explain = false;
  Goal goal;
  TableSettings table;
  InputSettings inputs;
};

std::string other_outcomes_json(const std::vector<DiagnosedRun>& runs) {
  return json_members([&](JsonWriter& json) {
    const auto write_rule = [&](const Run& run, RuleId rule, const Measurements& evidence) {
      json.key("source").value(value_of(run.id.source));
      json.key("run").value(run.id.number);
      json.key("rule").value(value_of(rule));
      write_evidence(json.key("evidence"), evidence);
    };
    json.key("undecided").array([&] {
      for (const DiagnosedRun& one : runs) {
        for (const Undecided& rule : one.diagnosis.undecided) {
          json.object([&] {
            write_rule(one.run, rule.rule, rule.evidence);
            json.key("reason").value(reason_text(rule, one.run));
          });
        }
      }
    });
    json.key("cleared").array([&] {
      for (const DiagnosedRun& one : runs) {
        for (const Cleared& rule : one.diagnosis.cleared)
          json.object([&] { write_rule(one.run, rule.rule, rule.evidence); });
      }
    });
  });
}

std::string evidence_cell(const Measurements& evidence, OutputFormat format) {
  if (format != OutputFormat::kJson && format != OutputFormat::kJsonl)
    return evidence_in_a_line(evidence);
  Buffer out;
  JsonWriter json(out);
  write_evidence(json, evidence);
  return std::string(out.view());
}

void write_rows(RankedTable table, const std::vector<DiagnosedRun>& runs, OutputFormat format) {
  for (const auto& [run, diagnosis, doubts, floors] : runs) {
    for (const Finding& finding : diagnosis.findings) {
      const Occasion& worst = finding.worst;
      const std::string place = human_place(worst.start, worst.where);
      const std::string evidence = evidence_cell(finding.evidence, format);
      const std::string flags = flags_text(finding.advice.flags);
      table.add(std::array{
          value_of(run.id.source), value_of(run.id.number), value_of(run.label),
          value_of(finding.rule), value_of(finding.severity), value_of(finding.message),
          value_of(finding.advice.text), value_of(evidence), value_of(finding.count),
          date_of(worst.start.wall, worst.start.zone), seconds_of(worst.start.elapsed),
          value_of(worst.duration), value_of(worst.where.file), value_of(worst.where.line),
          value_of(finding.caused_by), value_of(flags), value_of(place)});
    }
  }
  table.finish();
}

void apply_gate(const Context& context, Severity fail_on, const std::vector<DiagnosedRun>& runs,
                Outcome& outcome) {
  require_runs(context, outcome);
  for (const auto& [run, diagnosis, doubts, floors] : runs) {
    if (!diagnosis.findings.empty() && diagnosis.findings.front().severity >= fail_on) {
      outcome.condition_held = true;
    } else if (diagnosis.may_hide_findings) {
      outcome.cannot_tell = true;
      context.console.error(fmt::format(
          "{}: cannot tell whether --fail-on {} holds, as {}", human_run_name(run),
          word_for(fail_on),
          doubts.empty() ? "it shows no collections" + remedy_for(Lack::kPauses, run) : doubts));
    }
  }
}

Exit run_diagnose(const DiagnoseSettings& settings, const Context& context) {
  TableShape shape =
      shape_table(settings.table, {std::begin(kFindingColumns), std::end(kFindingColumns)},
                  {"findings"}, {"source", "run", "severity", "rule", "message"});
  std::vector<DiagnosedRun> runs;
  const auto digest = [&](Analyses& analyses, const Run& run) {
    DiagnosedRun diagnosed{run, diagnose(analyses), doubts_text(summary_of(analyses))};
    if (settings.explain) diagnosed.floors = analyses.get<LiveSet>().listed_floors();
    return [&runs, diagnosed = std::move(diagnosed)] { runs.push_back(diagnosed); };
  };
  const auto add_analyses = [&](Analyses& analyses, const Run& run) {
    add_rule_analyses(analyses, run, settings.goal);
  };
  const EachRun each{kWantsForAdvice, add_analyses, digest};
  Inputs inputs = find_inputs(context, settings.inputs);
  inputs.must_read_all = settings.fail_on.has_value();
  Outcome outcome = each.read(context, std::move(inputs));
  if (settings.fail_on) apply_gate(context, *settings.fail_on, runs, outcome);
  if (settings.table.wants_table()) {
    shape.frame.preamble = other_outcomes_json(runs);
    write_rows({context, settings.table, shape}, runs, settings.table.format);
  } else {
    write_diagnoses(context.output.buffer(), runs, settings.explain,
                    context.style(settings.table.format));
  }
  return conclude(context, outcome);
}

}  // namespace

Command diagnose_command() {
  return {.name = "diagnose",
          .purpose = "Say what is wrong, and what to change",
          .operands = "[INPUT...]",
          .description =
              "Causes come first, each with the time and line of its worst case, advice, options "
              "to try, and the findings that follow from it. Over three runs are grouped by cause. "
              "Rules that the input cannot decide are listed as such. Findings change the exit "
              "status only with --fail-on, which gives 2 if missing records could hide one.",
          .examples = {{"gcconv diagnose gc.log", "One log"},
                       {"gcconv diagnose logs/ --columns source,severity,rule",
                        "A line for each finding in a folder"},
                       {"gcconv diagnose job.log --goal throughput",
                        "A batch job, which minds no single pause"},
                       {"gcconv diagnose gc.log --since -1h --fail-on critical", "For an alert"}},
          .invoke = invocation_of<DiagnoseSettings, run_diagnose>};
}

}  // namespace gcconv
