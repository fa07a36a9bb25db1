#include "cmd/each_run.h"
#include "cmd/ranking.h"

namespace gcconv {
namespace {

Exit run(Context& context) {
  TableWriter table = context.table("runs", metric_names());
  RankedTable ranked(context, table, metric_names());
  const EachRun<Summarizer> each{
      .take = [&](const Run&, Summary& summary) { ranked.add(MetricRow(summary).values()); }};
  const Outcome outcome = each.read(context, find_inputs(context));
  ranked.flush();
  table.finish();
  return conclude(context, outcome);
}

}  // namespace

Command summary_command() {
  // clang-format off
  return {"summary", "Show how GC behaved, with one set of metrics for each run", "[INPUT...]",
          "As text, one run gets a page and several get a table with a row each. The other formats hold every metric; "
          "`gcconv metrics` lists them.",
          with_shared({}, {Shared::kTable, Shared::kRanking, Shared::kInputs, Shared::kOutput}),
          {{"gcconv summary gc.log", "One log"},
           {"gcconv summary logs/ --sort pause_p99_ms --limit 10", "The ten worst of a folder"},
           {"kubectl logs web-1 | gcconv summary --format json", "From a pipe, for a script"}},
          run};
  // clang-format on
}

}  // namespace gcconv
