#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cmd/batch/each_run.h"
#include "cmd/batch/request_inputs.h"
#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "emitters/text/latency_text.h"
#include "emitters/text/latency_verdict.h"
#include "model/records/quantities.h"
#include "model/records/usage_error.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

struct RequestsSettings {
  void add_options(Options& options) {
    requests.add_options(options);
    table.add_options(options);
    inputs.add_options(options);
  }

  RequestInputs requests;
  TableSettings table;
  InputSettings inputs;
};

// A Latency, with what its row has besides.
struct LatencyRow {
  Latency latency;
  RunId run;
  Name label;
  std::string verdict;
  std::string notes;
};

void visit_latency(auto& v, const LatencyRow& row) {
  const Latency& latency = row.latency;
  const auto visit_ranks = [&](const std::optional<LatencyRanks>& known,
                               const std::array<std::string_view, 5>& names) {
    v.group(known, [&](const LatencyRanks& ranks) {
      v(names[0], ranks.p50);
      v(names[1], ranks.p90);
      v(names[2], ranks.p99);
      v(names[3], ranks.p999);
      v(names[4], ranks.max);
    });
  };
  v("source", row.run.source);
  v("run", row.run.number);
  v("label", row.label);
  v("requests", latency.requests);
  v("slow_ms", latency.slow);
  v("slow_requests", latency.slow_requests);
  v.group(latency.stops, [&](const StopsPart& part) {
    v("slow_explained", part.explained);
    v("slow_explained_at_most", part.explained_at_most);
    v("slow_explained_by_chance", std::round(10 * part.by_chance) / 10);
    v("beats_chance", part.beats_chance);
    v("stopped_share_of_slow_pct", part.stopped_share_pct);
  });
  v("is_estimate", latency.is_estimate);
  visit_ranks(latency.ranks, {"latency_p50_ms", "latency_p90_ms", "latency_p99_ms",
                              "latency_p999_ms", "latency_max_ms"});
  visit_ranks(latency.ranks_without_stops,
              {"latency_p50_without_stops_ms", "latency_p90_without_stops_ms",
               "latency_p99_without_stops_ms", "latency_p999_without_stops_ms",
               "latency_max_without_stops_ms"});
  const bool is_known = latency.clock.basis != ClockOffset::Basis::kTrust;
  v("clock_offset_ms", is_known ? std::optional(latency.clock.offset) : std::nullopt);
  v("verdict", row.verdict);
  v("notes", row.notes);
  v.group(latency.cycles, [&](const CyclesPart& part) {
    const auto slow_pct = [](const CyclesPart::Side& side) {
      return side.requests > 0 ? std::optional(side.slow_pct()) : std::nullopt;
    };
    v("time_in_cycles_pct", part.of_time_pct);
    v("slow_in_cycles_pct", slow_pct(part.inside));
    v("slow_outside_cycles_pct", slow_pct(part.outside));
    v("cycles_beat_chance", part.beats_chance);
  });
}

TableShape shape_latencies(const TableSettings& settings) {
  FieldColumns fields;
  visit_latency(fields, {});
  return shape_table(settings, fields.columns, {"runs"},
                     {"source", "run", "requests", "slow_requests", "slow_explained",
                      "latency_p99_ms", "latency_p99_without_stops_ms"});
}

void write_latency_rows(RankedTable table, const std::vector<Latency>& latencies) {
  for (const Latency& latency : latencies) {
    const LatencyRow row{latency, latency.of->run.id, latency.of->run.label,
                         latency_verdict(latency),
                         fmt::format("{}", fmt::join(latency_notes(latency), " "))};
    std::vector<Value> values;
    FieldValues fields(
        [&](std::string_view /*name*/, const Value& value) { values.push_back(value); });
    visit_latency(fields, row);
    table.add(values);
  }
  table.finish();
}

void write_latency_pages(const Context& context, const std::vector<Latency>& latencies,
                         const TextStyle& style) {
  std::string_view separator;
  for (const Latency& latency : latencies) {
    if (latency.requests == 0) continue;
    write_latency(context.output.buffer() << std::exchange(separator, "\n"), latency,
                  latencies.size() > 1, style);
  }
}

Outcome read_stops(const Context& context, Inputs inputs, std::vector<RunStops>& runs) {
  const auto add_collector = [](Analyses& analyses, const Run& /*run*/) {
    analyses.add<StopCollector>();
  };
  const auto digest = [&](Analyses& analyses, const Run& /*run*/) {
    return [&runs, stops = std::move(analyses.modify<StopCollector>().found())]() mutable {
      runs.push_back(std::move(stops));
    };
  };
  inputs.selection.overlapping = true;
  return EachRun{kWantsNoDetail, add_collector, digest}.read(context, std::move(inputs));
}

Exit run_requests(const RequestsSettings& settings, const Context& context) {
  if (settings.requests.paths.empty()) throw UsageError("requests needs --from REQUEST_LOG");
  const TableShape shape = shape_latencies(settings.table);
  Inputs inputs = find_inputs(context, settings.inputs);
  const bool has_window = inputs.selection.has_window();
  RequestLog log = settings.requests.read(context, inputs);

  std::vector<RunStops> runs;
  Outcome outcome = read_stops(context, std::move(inputs), runs);
  const std::vector<Latency> joined =
      settings.requests.join_to(context, log, runs, has_window, outcome);
  if (joined.empty()) {
    if (!outcome.failed) context.console.error("the GC data holds no run");
    return Exit::kError;
  }
  if (settings.table.wants_table()) {
    write_latency_rows({context, settings.table, shape}, joined);
  } else {
    const TextStyle style = context.style(settings.table.format);
    write_latency_pages(context, joined, style);
    for (const std::string& reading : log.readings)
      write_wrapped(context.output.buffer() << '\n', reading, 0, style, Tone::kQuiet);
  }
  return conclude(context, outcome);
}

}  // namespace

Command requests_command() {
  return {.name = "requests",
          .purpose = "Say how much of the latency of requests is GC",
          .operands = "--from REQUEST_LOG [INPUT...]",
          .description =
              "Sets each request beside the stops of the program that served it. A slow request "
              "is explained if stops cover half of it. The offset between the two logs' clocks is "
              "found, and the result is tested against chance.",
          .examples = {{"gcconv requests gc.log --from access.log --duration=-1:us",
                        "An access log whose last field is in microseconds"},
                       {"gcconv requests app.jfr --from results.jtl --slow 250ms",
                        "JMeter's results, which need no options"}},
          .invoke = invocation_of<RequestsSettings, run_requests>};
}

}  // namespace gcconv
