
#include <algorithm>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/output/ranked_table.h"
#include "emitters/json_writer.h"
#include "emitters/text/stop_text.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

struct TopSettings {
  void add_options(Options& options) {
    options.push_back({"limit", "N", "How many stops to list; 10 by default",
                       count_into(table.limit, "limit", 1)});
    options.push_back({"sort", "COLUMN[:asc]",
                       "List those stops in another order, such as start_s:asc",
                       [this](const std::string& order) { table.sort = SortOrder::parse(order); }});
    options.push_back(
        {"spike", "DURATION",
         "The delay to explain; stops that cover half of it count as its cause; 200ms by default",
         into(spike)});
    table.add_format_option(options);
    table.add_column_options(options);
    inputs.add_options(options);
  }

  std::optional<Nanos> spike;
  TableSettings table;
  InputSettings inputs;
};

void visit_stop(auto& v, const ListedStop& stop) {
  visit_leading_fields(v, stop.run, stop.start);
  v("kind", stop.kind);
  v("duration_ms", stop.duration);
  v("time_to_safepoint_ms", stop.time_to_safepoint);
  v("pause_ms", stop.paused);
  v("gc_id", stop.gc_id);
  v("name", stop.name);
  v("cause", stop.cause);
  v("operation", stop.operation);
  v("thread", stop.thread);
  visit_occupancy(v, kHeapNames, stop.heap);
  visit_cpu(v, stop.cpu);
  v.group(stop.longest_phase, [&](const Phase& phase) {
    v("phase", phase.name);
    v("phase_ms", phase.duration);
  });
  visit_position(v, stop.where);
}

TableShape shape_stops(const TableSettings& settings) {
  FieldColumns fields;
  visit_stop(fields, {});
  return shape_table(settings, fields.columns, {"stops"},
                     {"time", "start_s", "kind", "duration_ms", "time_to_safepoint_ms", "name",
                      "cause", "thread", "file", "line"});
}

void write_rows(RankedTable table, const std::vector<ListedStop>& stops) {
  for (const ListedStop& stop : stops) {
    std::vector<Value> row;
    FieldValues fields(
        [&](std::string_view /*name*/, const Value& value) { row.push_back(value); });
    visit_stop(fields, stop);
    table.add(row);
  }
  table.finish();
}

// The window must hold all stops that could overlap the delay. One that the user made narrower than
// the time was typed says that the time is known that well.
Delay fit_window_to_delay(const TopSettings& settings, Selection& selection) {
  Delay delay{.length = settings.spike.value_or(std::chrono::milliseconds(200))};
  if (!settings.inputs.around) return delay;
  delay.resolution =
      std::min(settings.inputs.around->resolution, settings.inputs.window.value_or(kMaxElapsed));
  selection.since->shift = std::min(selection.since->shift, -delay.length);
  selection.until->shift = std::max(selection.until->shift, delay.resolution + delay.length);
  return delay;
}

Exit run_top(const TopSettings& settings, const Context& context) {
  const std::size_t limit = settings.table.limit_or(10);
  TableShape shape = shape_stops(settings.table);
  Inputs inputs = find_inputs(context, settings.inputs);
  inputs.selection.overlapping = true;
  const Delay delay = fit_window_to_delay(settings, inputs.selection);

  LongestStops longest(limit);
  const auto digest = [&](Analyses& analyses, const Run& /*run*/) {
    return [&longest, stops = std::move(analyses.modify<LongestStopFinder>().stops())]() mutable {
      longest.merge(stops);
    };
  };
  const EachRun each{LongestStopFinder::kWants,
                     [&](Analyses& analyses, const Run& run) {
                       analyses.add<LongestStopFinder>(limit, delay, run);
                     },
                     digest};
  const Outcome outcome = each.read(context, std::move(inputs));
  if (outcome.unread) longest.lacks_records = longest.in_delay.lacks_records = true;
  const StopVerdict verdict = outcome.runs == 0 ? StopVerdict{.blind_spot = BlindSpot::kNoRun}
                              : settings.inputs.around ? verdict_on_delay(longest, delay)
                                                       : verdict_on_spike(longest, delay.length);

  const std::string sentence = verdict_text(verdict, longest);
  Buffer& out = context.output.buffer();
  if (settings.table.format == OutputFormat::kText && settings.table.columns.empty() &&
      !settings.table.sort) {
    write_stop_list(out, longest.sorted(), context.style(settings.table.format));
  } else {
    shape.frame.preamble = json_members([&](JsonWriter& json) {
      json.key("verdict").value(sentence);
      json.key("verdict_kind").value(value_of(verdict.kind));
    });
    write_rows({context, settings.table, shape}, longest.sorted());
  }
  if (settings.table.for_people() && outcome.runs > 0) {
    write_wrapped(out << (longest.sorted().empty() ? "" : "\n"), sentence, 0,
                  context.style(settings.table.format), Tone::kHeading);
  }
  return conclude(context, outcome);
}

}  // namespace

Command top_command() {
  return {.name = "top",
          .purpose = "List the longest stops, and say whether GC explains them",
          .operands = "[INPUT...]",
          .description =
              "Pauses, safepoints and stalls are in one list, longest first. A safepoint and the "
              "pause inside it are one stop. With --around, it says whether stops "
              "overlap a delay at that time.",
          .examples = {{"gcconv top gc.log", "The ten longest stops"},
                       {"gcconv top gc.log --around 03:12 --spike 1s",
                        "Why did requests take a second at 03:12?"}},
          .invoke = invocation_of<TopSettings, run_top>};
}

}  // namespace gcconv
