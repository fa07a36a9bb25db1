#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cmd/batch/each_run.h"
#include "emitters/escape.h"
#include "emitters/text/human.h"
#include "model/records/fields.h"
#include "model/records/quantities.h"
#include "model/rules/verdict.h"

namespace gcconv {
namespace {

template <typename Take>
void for_each_column(const Standstill& stop, const Take& take) {
  FieldValues v(take);
  v("source", stop.run.source);
  v("run", stop.run.number);
  v("time", stop.start.wall);
  v.seconds("start_s", stop.start.elapsed);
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

void write_rows(const Context& context, const std::vector<Standstill>& stops,
                std::string_view verdict) {
  std::vector<std::string_view> names;
  for_each_column({},
                  [&](std::string_view name, const Value& /*value*/) { names.push_back(name); });
  Buffer preamble;
  write_json_text(preamble << R"("verdict":)", verdict);
  RankedTable table =
      context.table("stops", names,
                    {"time", "start_s", "kind", "duration_ms", "time_to_safepoint_ms", "name",
                     "cause", "thread", "file", "line"},
                    (preamble << ',').view());
  for (const Standstill& stop : stops) {
    std::vector<Value> row;
    for_each_column(stop,
                    [&](std::string_view /*name*/, const Value& value) { row.push_back(value); });
    table.add(row);
  }
  table.finish();
}

std::string what_happened(const Standstill& stop) {
  const std::string_view detail =
      stop.kind == StopKind::kStall ? std::string_view(stop.thread) : stop.cause.view();
  const std::string_view name = stop.name.empty() ? "Safepoint" : stop.name.view();
  return detail.empty() ? std::string(name) : fmt::format("{} ({})", name, detail);
}

std::string details_of(const Standstill& stop) {
  std::vector<std::string> parts;
  if (stop.time_to_safepoint) {
    parts.push_back(fmt::format("{} to safepoint", span_text(*stop.time_to_safepoint)));
  }
  if (stop.kind == StopKind::kSafepoint && stop.paused) {
    parts.push_back(fmt::format("{} of GC", span_text(*stop.paused)));
  }
  if (stop.heap.before && stop.heap.after) {
    parts.push_back(
        fmt::format("{} to {}", size_text(*stop.heap.before), size_text(*stop.heap.after)));
  }
  if (stop.cpu) {
    parts.push_back(fmt::format("user {:.2f} s, sys {:.2f} s", to_seconds(stop.cpu->user),
                                to_seconds(stop.cpu->system)));
  }
  if (stop.longest_phase) {
    parts.push_back(fmt::format("{} in {}", span_text(stop.longest_phase->duration),
                                stop.longest_phase->name.view()));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

// Two or three lines a stop, because one would not fit a terminal.
void write_list(Buffer& out, const std::vector<Standstill>& stops, const TextStyle& style) {
  constexpr std::size_t kIndent = 22;
  for (const Standstill& stop : stops) {
    out << style.paint(fmt::format("{:>9}", span_text(stop.duration)), Tone::kHeading)
        << fmt::format("  {:<11}", word_for(stop.kind)) << style.paint(what_happened(stop)) << '\n';
    if (const std::string details = details_of(stop); !details.empty()) {
      write_wrapped(out << std::string(kIndent, ' '), details, kIndent, style);
    }
    out << std::string(kIndent, ' ')
        << style.paint(human_place(stop.start, stop.where), Tone::kQuiet) << '\n';
  }
}

Exit run_top(Context& context) {
  const auto limit = static_cast<std::size_t>(context.arguments.count("limit", 1).value_or(10));
  const Nanos spike = parse_duration(context.arguments.one("spike").value_or("200ms"));
  Inputs inputs = find_inputs(context);
  inputs.selection.overlapping = true;

  Stops longest(limit);
  const EachRun<StopCollector> each{.take = [&](const Run&, Stops& stops) { longest.merge(stops); },
                                    .prototype = StopCollector(limit)};
  const Outcome outcome = each.read(context, std::move(inputs));
  const std::string verdict =
      outcome.runs > 0 ? verdict_on(longest, spike) : "This input cannot tell, as it holds no run.";

  Buffer& out = context.output.buffer();
  if (context.format() == OutputFormat::kText && !context.arguments.has("columns") &&
      !context.arguments.has("sort")) {
    write_list(out, longest.sorted(), context.style());
  } else {
    write_rows(context, longest.sorted(), verdict);
  }
  if (context.for_people() && outcome.runs > 0) {
    write_wrapped(out << (longest.sorted().empty() ? "" : "\n"), verdict, 0, context.style(),
                  Tone::kHeading);
  }
  return conclude(context, outcome);
}

}  // namespace

Command top_command() {
  // clang-format off
  return {"top", "List the longest stops, and say whether GC explains them", "[INPUT...]",
          "Pauses, safepoints and stalls are in one list, longest first. A safepoint and the pause inside it are one stop.",
          with_shared({{"limit", "N", "How many stops to list; 10 by default"},
                       {"sort", "COLUMN[:asc]", "List those stops in another order, such as start_s:asc"},
                       {"spike", "DURATION", "The delay to explain; a stop of half of it counts as its cause; 200ms by default"}},
                      {Shared::kTable, Shared::kInputs, Shared::kOutput}),
          {{"gcconv top gc.log", "The ten longest stops"},
           {"gcconv top gc.log --around 03:12 --spike 1s", "Why did requests take a second at 03:12?"}},
          run_top};
  // clang-format on
}

}  // namespace gcconv
