#include "emitters/html/report.h"

#include "cmd/batch/each_run.h"

namespace gcconv {
namespace {

Exit run_report(Context& context) {
  if (context.output.is_terminal()) {
    throw UsageError("report writes HTML; name a file for it with -o");
  }
  Inputs inputs = find_inputs(context);
  HtmlReport report(context.output.buffer());
  const EachRun<ChartCollector> each{
      .take = [&](const Run&, ChartData& data) { report.add(data); }};
  const Outcome outcome = each.read(context, std::move(inputs));
  report.finish();
  return conclude(context, outcome);
}

}  // namespace

Command report_command() {
  // clang-format off
  return {"report", "Write a page with charts, for a ticket", "-o FILE.html [INPUT...]",
          "The page is one file that works offline and sends nothing anywhere. It has the figures of `summary`, the "
          "findings of `diagnose`, and charts. Several runs get a table to choose from.",
          with_shared({}, {Shared::kInputs, Shared::kOutput}),
          {{"gcconv report gc.log -o report.html", "One log"},
           {"gcconv report logs/ --since -1h -o fleet.html", "The last hour of each log in a folder"}},
          run_report};
  // clang-format on
}

}  // namespace gcconv
