// The named fields of each record. They are the columns of `convert`, and the keys of saved
// records, so names are only ever added. A visitor `v` has:
//   v(name, field)              a span is in milliseconds
//   v.seconds(name, span)
//   v.group(optional, visit)    fields that are known or unknown together
//   v.derived(name, value)      text that follows from other fields, and is not read back
// Each row begins with visit_leading_fields.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <forward_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "model/records/column.h"
#include "model/records/records.h"
#include "model/registry/registry.h"

namespace gcconv {

// A phase, with what it takes from its pause or cycle.
struct OwnedPhase {
  Stamp start;  // the owner's, where the phase has only a duration
  std::optional<GcId> gc_id;
  Phase phase;
  Name owner;
  bool concurrent = false;
  bool estimated = false;  // it has no start of its own
};

template <typename Owner>
OwnedPhase owned_phase(const Phase& phase, const Owner& owner) {
  const bool estimated = !phase.start.elapsed;
  return {estimated ? owner.start : phase.start,
          owner.gc_id,
          phase,
          owner.name,
          std::same_as<Owner, Cycle>,
          estimated};
}

// Saved records name each record's kind as kRecordKinds does. They have three more kinds.
inline constexpr std::string_view kPhaseTag = "phase";
inline constexpr std::string_view kRunStartTag = "run_start";
inline constexpr std::string_view kRunTag = "run";
// True in a run's records from releases that save every Loss.
inline constexpr std::string_view kSavesLossesKey = "saves_losses";
inline constexpr Count kSchema = 1;

// A record, whether const or not.
template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

inline constexpr OccupancyNames kHeapNames{"heap_before_bytes", "heap_after_bytes",
                                           "heap_committed_bytes"};

// The columns that every row about a record starts with.
void visit_leading_fields(auto& v, auto& run_id, auto& start) {
  v("source", run_id.source);
  v("run", run_id.number);
  v.date("time", start);
  v.seconds("start_s", start.elapsed);
}

void visit_occupancy(auto& v, const OccupancyNames& names, auto& sizes) {
  v(names[0], sizes.before);
  v(names[1], sizes.after);
  if (!names[2].empty()) v(names[2], sizes.committed);
}

// Spaces of different runtimes can share a role, so only one that has sizes is stored.
void visit_space(auto& v, Space space, auto& spaces) {
  Occupancy sizes = std::as_const(spaces)[space];
  visit_occupancy(v, space->columns, sizes);
  if constexpr (!std::is_const_v<std::remove_reference_t<decltype(spaces)>>) {
    if (sizes.before || sizes.after || sizes.committed) spaces[space] = sizes;
  }
}

template <typename Type>
void visit_figure(auto& v, CycleFigure figure, auto& figures) {
  std::optional<Type> value;
  if (const std::optional<Count> known = figures[figure]) value = static_cast<Type>(*known);
  v(figure->name, value);
  if constexpr (requires { figures.set(figure, value); }) figures.set(figure, value);
}

// A word that this release does not know reads as unknown.
void visit_worded_figure(auto& v, CycleFigure figure, auto& figures) {
  const std::optional<Count> index = figures[figure];
  std::string_view word =
      index ? figure->words[static_cast<std::size_t>(*index)] : std::string_view();
  v(figure->name, word);
  if constexpr (requires { figures.set(figure, index); }) {
    const auto found = std::ranges::find(figure->words, word);
    if (found != figure->words.end()) figures.set(figure, found - figure->words.begin());
  }
}

void visit_cpu(auto& v, auto& cpu) {
  v.group(cpu, [&](auto& times) {
    v("cpu_user_ms", times.user);
    v("cpu_system_ms", times.system);
    v("cpu_real_ms", times.real);
  });
}

void visit_position(auto& v, auto& where) {
  v("file", where.file);
  v("line", where.line);
}

void visit_fields(auto& v, Is<Pause> auto& pause) {
  v("gc_id", pause.gc_id);
  v("name", pause.name);
  v("cause", pause.cause);
  v("duration_ms", pause.duration);
  visit_position(v, pause.where);
  v("kind", pause.kind);
  v("failure", pause.failure);
  visit_occupancy(v, kHeapNames, pause.heap);
  visit_cpu(v, pause.cpu);
}

void visit_fields(auto& v, Is<Cycle> auto& cycle) {
  v("gc_id", cycle.gc_id);
  v("kind", cycle.kind);
  v("name", cycle.name);
  v("cause", cycle.cause);
  v("complete", cycle.complete);
  v("duration_ms", cycle.duration);
  v("pauses", cycle.pauses);
  v("pause_ms", cycle.pause_time);
  visit_occupancy(v, kHeapNames, cycle.heap);
  v("longest_pause_ms", cycle.longest_pause);
  v("collector", cycle.collector);
  v("type", cycle.type);
  v("failure", cycle.failure);
  v("allocated_bytes", cycle.allocated);
  v("promoted_bytes", cycle.promoted);
  v("live_bytes", cycle.live);
  visit_cpu(v, cycle.cpu);
  for (const Space space : all_spaces()) visit_space(v, space, cycle.spaces);
  for (const CycleFigure figure : all_cycle_figures()) {
    if (!figure->words.empty()) {
      visit_worded_figure(v, figure, cycle.figures);
    } else if (figure->is_flag) {
      visit_figure<bool>(v, figure, cycle.figures);
    } else {
      visit_figure<Count>(v, figure, cycle.figures);
    }
  }
  v("cpu_sampled_ms", cycle.sampled_cpu);
  visit_position(v, cycle.where);
}

void visit_fields(auto& v, Is<Totals> auto& totals) {
  v("duration_ms", totals.duration);
  v("cycles_young", totals.young_cycles);
  v("cycles_mixed", totals.mixed_cycles);
  v("cycles_old", totals.old_cycles);
  v("cycles_full", totals.full_cycles);
  v("pause_ms", totals.pause_time);
  visit_occupancy(v, kHeapNames, totals.heap);
  visit_position(v, totals.where);
  v("cycles_full_bound", totals.full_cycles_bound);
  v("pause_bound", totals.pause_time_bound);
}

void visit_fields(auto& v, Is<OwnedPhase> auto& owned) {
  v("gc_id", owned.gc_id);
  v("name", owned.phase.name);
  v("depth", owned.phase.depth);
  v("concurrent", owned.concurrent);
  v("duration_ms", owned.phase.duration);
  v("part_of", owned.owner);
  v("generation", owned.phase.generation);
  v("start_estimated", owned.estimated);
}

void visit_fields(auto& v, Is<Safepoint> auto& safepoint) {
  v("name", safepoint.name);
  v("duration_ms", safepoint.duration);
  v("time_to_safepoint_ms", safepoint.time_to_safepoint);
  visit_position(v, safepoint.where);
}

void visit_fields(auto& v, Is<Stall> auto& stall) {
  v("name", stall.kind);
  v("thread", stall.thread);
  v("duration_ms", stall.duration);
  visit_position(v, stall.where);
  v("spread_ms", stall.spread);
}

void visit_fields(auto& v, Is<Sample> auto& sample) {
  v("gc_id", sample.gc_id);
  v("name", sample.kind);
  v.derived("unit", value_of(unit_of(sample.kind->name)));
  v("value", sample.value);
  v("detail", sample.detail);
}

void visit_fields(auto& v, Is<Statistic> auto& statistic) {
  constexpr std::array<std::string_view, 4> kAverages{"avg_10s", "avg_10m", "avg_10h", "avg_total"};
  constexpr std::array<std::string_view, 4> kMaxima{"max_10s", "max_10m", "max_10h", "max_total"};
  v("group", statistic.group);
  v("name", statistic.name);
  v("unit", statistic.unit);
  for (std::size_t i = 0; i < statistic.windows.size(); ++i) {
    v(kAverages[i], statistic.windows[i].average);
    v(kMaxima[i], statistic.windows[i].maximum);
  }
  v("table_number", statistic.table);
}

void visit_fields(auto& v, Is<Marker> auto& marker) {
  v("kind", marker.kind);
  v("duration_ms", marker.duration);
  visit_position(v, marker.where);
  v("reason", marker.reason);
}

void visit_fields(auto& v, Is<Loss> auto& loss) {
  v("kind", loss.kind);
  v("duration_ms", loss.duration);
  v("count", loss.count);
  visit_position(v, loss.where);
}

void visit_fields(auto& v, Is<Setting> auto& setting) {
  v("name", setting.name);
  v("value", setting.value);
  v("origin", setting.origin);
  visit_position(v, setting.where);
}

// Saved records number each stack as "stack_id", and write it out only the first time in a run.
void visit_fields(auto& v, Is<Allocation> auto& allocation) {
  v("kind", allocation.kind);
  v("bytes", allocation.bytes);
  v("object_bytes", allocation.object_bytes);
  v("objects", allocation.objects);
  v("age_ms", allocation.age);
  v("type", allocation.type);
  v("thread", allocation.thread);
  v.derived("site", value_of(allocation.stack.site()));
  v("stack", allocation.stack);
  v("path", allocation.path);
}

// Saved records add its counters, as "counter_SOURCE".
void visit_fields(auto& v, Is<Iteration> auto& iteration) {
  v("mode", iteration.mode);
  v("started", iteration.started);
  v("duration_ms", iteration.duration);
  v("operations", iteration.operations);
  v("allocated_bytes", iteration.allocated);
}

// Its `start` is `first`.
void visit_fields(auto& v, Is<Run> auto& run) {
  v.date("end_time", run.last);
  v.seconds("end_s", run.last.elapsed);
  v("end_zone_minutes", run.last.zone);
  v("uptime", run.elapsed_is_uptime);
  v("paused_at_start_ms", run.pause_overhang.at_start);
  v("paused_past_end_ms", run.pause_overhang.past_end);
  v("safepoint_at_start_ms", run.safepoint_overhang.at_start);
  v("safepoint_past_end_ms", run.safepoint_overhang.past_end);
  v("format", run.format);
  v("runtime", run.runtime);
  v("runtime_version", run.runtime_version);
  v("collector", run.collector);
  v("pid", run.pid);
  v("process", run.process);
  v("entry_assembly", run.entry_assembly);
  v("label", run.label);
  v("heap_max_bytes", run.heap_max);
  v("heap_max_estimate_bytes", run.heap_max_estimate);
  v("pause_goal_ms", run.pause_goal);
  v("allocated_after_last_cycle_bytes", run.allocated_after_last_cycle);
  v("peak_working_set_bytes", run.peak_working_set);
  v("peak_virtual_bytes", run.peak_virtual);
  v("covers_cycles", run.covers.cycles);
  v("covers_pauses", run.covers.pauses);
  v("covers_safepoints", run.covers.safepoints);
  v("covers_stalls", run.covers.stalls);
  v("covers_failures", run.covers.failures);
  v("covers_mmu_violations", run.covers.mmu_violations);
  v("covers_allocation", run.covers.allocation);
  v("covers_allocation_to_end", run.covers.allocation_to_end);
  v("allocation_bound", run.allocation_bound);
  v("allocation_resolution_bytes", run.allocation_resolution);
  v("unrecognized_lines", run.unrecognized_lines);
  v("dropped_messages", run.dropped_messages);
  v("covers_process", run.covers.process);
  v("without_allocation_ms", run.time_without_allocation);
  v("covers_mixed_cycles", run.covers.mixed_cycles);
}

// The visitor that hands `take` each field's name and Value.
template <typename Take>
class FieldValues {
 public:
  explicit FieldValues(Take take) : take_(take) {}

  void operator()(std::string_view name, const auto& field) { derived(name, value_of(field)); }
  void operator()(std::string_view name, const RuntimeProfile* runtime) {
    derived(name, value_of(runtime->name));
  }
  void operator()(std::string_view name, Zone zone) {
    derived(name, zone.known() ? value_of(zone.offset().count()) : Value());
  }
  void date(std::string_view name, const Stamp& stamp) {
    derived(name, date_of(stamp.wall, stamp.zone));
  }
  // Its text is valid for as long as this visitor.
  void operator()(std::string_view name, Stack stack) {
    derived(name, value_of(texts_.emplace_front(stack.text())));
  }
  void seconds(std::string_view name, std::optional<Nanos> span) {
    derived(name, seconds_of(span));
  }
  void derived(std::string_view name, const Value& value) {
    unknown_ ? take_(name, Value()) : take_(name, value);
  }

  template <typename Group>
  void group(const std::optional<Group>& fields, const auto& visit) {
    static const Group kNone{};
    unknown_ = !fields;
    visit(fields ? *fields : kNone);
    unknown_ = false;
  }

 private:
  Take take_;
  bool unknown_ = false;
  std::forward_list<std::string> texts_;
};

// The visitor that lists the fields as columns.
class FieldColumns {
 public:
  template <typename Field>
  void operator()(std::string_view name, const Field& /*field*/) {
    columns.push_back({name, type_of<Field>()});
  }
  template <typename Field>
  void operator()(std::string_view name, const std::optional<Field>& /*field*/) {
    columns.push_back({name, type_of<Field>()});
  }
  void seconds(std::string_view name, std::optional<Nanos> /*span*/) { columns.push_back({name}); }
  void date(std::string_view name, const Stamp& /*stamp*/) {
    columns.push_back({name, ColumnType::kTime});
  }
  void derived(std::string_view name, const Value& /*value*/) {
    columns.push_back(text_column(name));
  }
  template <typename Group>
  void group(const std::optional<Group>& /*fields*/, const auto& visit) {
    const Group any{};
    visit(any);
  }

  std::vector<Column> columns;

 private:
  template <typename Field>
  static constexpr ColumnType type_of() {
    if (std::same_as<Field, bool>) return ColumnType::kFlag;
    if (std::same_as<Field, WallTime>) return ColumnType::kTime;
    return std::is_arithmetic_v<Field> || std::same_as<Field, Nanos> ? ColumnType::kNumber
                                                                     : ColumnType::kText;
  }
};

}  // namespace gcconv
