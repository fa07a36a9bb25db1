#include "emitters/html/report.h"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <utility>

#include "cmd/batch/change_gate.h"
#include "cmd/batch/each_run.h"
#include "cmd/batch/request_inputs.h"
#include "cmd/command.h"
#include "emitters/text/human.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

struct ReportSettings {
  void add_options(Options& options) {
    sides.add_options(options);
    requests.add_options(options);
    add_goal_options(options, goal);
    inputs.add_options(options);
  }

  SideSettings sides;
  RequestInputs requests;
  Goal goal;
  InputSettings inputs;
};

using PathsOfSources = std::map<std::string_view, std::vector<Name>>;

PathsOfSources paths_of(const std::vector<Source>& sources) {
  PathsOfSources paths;
  for (const Source& source : sources) {
    std::vector<Name>& own = paths[source.name.view()];
    if (source.kind != Source::Kind::kRotatedSet) {
      own = {source.name};
      continue;
    }
    for (const InputFile& file : source.files) own.push_back(file.path);
  }
  return paths;
}

// A member of an archive is named "ARCHIVE/MEMBER", and a saved run keeps its original name.
std::vector<Name> paths_of(const Run& run, const PathsOfSources& sources) {
  for (std::string_view path = run.id.source.view();; path = path.substr(0, path.rfind('/'))) {
    if (const auto source = sources.find(path); source != sources.end()) return source->second;
    if (path.find('/') == std::string_view::npos) break;
  }
  return sources.size() == 1 ? sources.begin()->second : std::vector{run.id.source};
}

// Those without which the same files would be read differently.
std::vector<std::string> options_for_reading(const TextSettings& text) {
  std::vector<std::string> options;
  const auto add = [&](std::string_view option, std::string_view value) {
    if (!value.empty()) options.push_back(fmt::format("{}{}", option, value));
  };
  if (text.only.known()) add("--input-format=", text.only->name);
  if (text.zone.known()) add("--zone=", human_zone(text.zone));
  add("--field=text=", text.fields.text);
  add("--field=time=", text.fields.time);
  for (const std::string& sender : text.fields.sender) add("--field=sender=", sender);
  return options;
}

// `stops` may be null. Otherwise it gets every stop of each run.
Outcome read_into(HtmlReport& report, const Context& context, Inputs inputs, const Goal& goal,
                  ReportSide side, std::vector<RunStops>* stops) {
  const auto add_analyses = [&](Analyses& analyses, const Run& run) {
    add_report_analyses(analyses, run, goal);
    if (stops != nullptr) analyses.add<StopCollector>();
  };
  const PathsOfSources sources = paths_of(inputs.sources);
  const std::vector<std::string> options = options_for_reading(inputs.settings.text);
  const bool has_window = inputs.selection.has_window();
  const auto digest = [&](Analyses& analyses, const Run& run) {
    RunInput input{paths_of(run, sources), options, has_window};
    return
        [&, reported = std::make_shared<ReportedRun>(std::move(analyses), std::move(input), side)] {
          if (stops != nullptr)
            stops->push_back(std::move(reported->analyses.modify<StopCollector>().found()));
          report.add(reported);
        };
  };
  EachRun each{kWantsForReport, add_analyses, digest};
  if (side != ReportSide::kNeither)
    each.take_saved = [&](const MetricRow& metrics) { report.add_saved(metrics, side); };
  Outcome outcome = each.read(context, std::move(inputs));
  if (outcome.status() == Exit::kError) report.note_unread_input();
  return outcome;
}

Outcome report_on_change(const ReportSettings& settings, const Context& context) {
  settings.sides.require_both("a report on before and after", settings.inputs);
  refuse(!settings.requests.paths.empty(), "from", "--base and --new");
  if (!context.operands.empty()) {
    throw UsageError(fmt::format("{} is on neither side; put it after --base or --new",
                                 context.operands.front()));
  }
  std::pair<ReportSide, Inputs> sides[] = {
      {ReportSide::kBase, find_inputs(context, settings.inputs, settings.sides.base)},
      {ReportSide::kNew, find_inputs(context, settings.inputs, settings.sides.candidate)}};
  const bool is_gate = !settings.sides.conditions.empty();
  HtmlReport report;
  Outcome both;
  for (auto& [side, inputs] : sides) {
    inputs.must_read_all = true;
    Outcome outcome = read_into(report, context, std::move(inputs), settings.goal, side, nullptr);
    if (!outcome.empty_inputs.empty() || outcome.unread) report.note_unread_input();
    if (is_gate) require_runs(context, outcome);
    if (outcome.runs == 0) {
      context.console.error(fmt::format("--{} holds no run", word_for(side)));
      return {.failed = true};
    }
    both.add(outcome);
  }
  const JudgedChange& change = report.judge(settings.sides.all_conditions());
  if (is_gate) apply_verdict(context, change, both);
  report.write(context.output.buffer());
  return both;
}

Outcome report_on_requests(const ReportSettings& settings, const Context& context) {
  Inputs inputs = find_inputs(context, settings.inputs);
  const bool has_window = inputs.selection.has_window();
  RequestLog log = settings.requests.read(context, inputs);
  HtmlReport report;
  std::vector<RunStops> stops;
  Outcome outcome =
      read_into(report, context, std::move(inputs), settings.goal, ReportSide::kNeither, &stops);
  const std::vector<Latency> joined =
      settings.requests.join_to(context, log, stops, has_window, outcome);
  report.add_requests(log, joined);
  report.write(context.output.buffer());
  return outcome;
}

Outcome report_on_runs(const ReportSettings& settings, const Context& context) {
  HtmlReport report;
  const Outcome outcome = read_into(report, context, find_inputs(context, settings.inputs),
                                    settings.goal, ReportSide::kNeither, nullptr);
  report.write(context.output.buffer());
  return outcome;
}

Exit run_report(const ReportSettings& settings, const Context& context) {
  if (context.output.is_terminal()) {
    throw UsageError("report writes HTML; name a file for it with -o");
  }
  if (!settings.sides.conditions.empty() && !settings.sides.is_given())
    throw UsageError("--fail-if needs --base and --new");
  const auto report_on = settings.sides.is_given()          ? report_on_change
                         : !settings.requests.paths.empty() ? report_on_requests
                                                            : report_on_runs;
  return conclude(context, report_on(settings, context));
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .purpose = "Write a page to investigate in, and hand on",
      .operands = "-o FILE.html [INPUT...]",
      .description =
          "The page is one file that works offline and sends nothing anywhere. It has the "
          "findings of `diagnose`, the answers of `size` and `allocations`, and charts of every "
          "stop. Its figures follow the zoom, and its address keeps it. Several runs get a "
          "table with the most urgent first, and a map of when each stopped. Before and after has "
          "the verdict of `compare`, which sets the exit status only with --fail-if.",
      .examples = {{"gcconv report gc.log -o report.html", "One log"},
                   {"gcconv report logs/ --since -1h -o fleet.html",
                    "The last hour of each log in a folder"},
                   {"gcconv report gc.log --from results.jtl -o report.html",
                    "With the requests over the stops"},
                   {"gcconv report --base old/ --new new/ -o change.html",
                    "Before and after a change"}},
      .invoke = invocation_of<ReportSettings, run_report>};
}

}  // namespace gcconv
