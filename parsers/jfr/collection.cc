#include "parsers/jfr/collection.h"

#include <algorithm>
#include <string_view>

#include "model/analysis/core/heap_flow.h"
#include "parsers/jfr/collector_names.h"
#include "parsers/jfr/heap_sizes.h"

namespace gcconv::jfr {
namespace {

using enum EventType;

const Event* find_event(std::span<const Event> events, EventType type) {
  const auto found = std::ranges::find(events, type, &Event::type);
  return found == events.end() ? nullptr : &*found;
}

bool contains(Name name, std::string_view part) {
  return name.view().find(part) != std::string_view::npos;
}

// Whether one of these pauses or phases has `part` in its name.
template <typename Records>
bool any_named(const Records& records, std::string_view part) {
  return std::ranges::any_of(records, [&](const auto& one) { return contains(one.name, part); });
}

// The pause that began last at or before `time`.
Pause* pause_at(std::vector<Pause>& pauses, Nanos time) {
  const auto after = std::ranges::upper_bound(
      pauses, time, {}, [](const Pause& pause) { return *pause.start.elapsed; });
  return after == pauses.begin() ? nullptr : &*std::prev(after);
}

std::optional<CpuTimes> sum(const std::optional<CpuTimes>& a, const CpuTimes& b) {
  if (!a) return b;
  const CpuTimes both{a->user + b.user, a->system + b.system, a->real + b.real};
  if (!plausible(both.user) || !plausible(both.system) || !plausible(both.real)) return a;
  return both;
}

// GCCPUTime follows the pause that it measures.
void add_cpu_time(const Event& event, Collection& collection) {
  const auto user = event.span("userTime");
  const auto system = event.span("systemTime");
  const auto real = event.span("realTime");
  if (!user || !system || !real) return;
  const CpuTimes times{*user, *system, *real};
  collection.cycle.cpu = sum(collection.cycle.cpu, times);
  if (Pause* pause = pause_at(collection.pauses, event.start)) pause->cpu = sum(pause->cpu, times);
}

// Shenandoah writes a phase and its parts as events of one level, so their times must tell.
void nest_by_time(std::vector<Phase>& phases) {
  std::vector<Nanos> ends;  // of the phases around the current one
  for (Phase& phase : phases) {
    const Nanos end = *phase.start.elapsed + phase.duration;
    while (!ends.empty() && (ends.back() < end || ends.back() == *phase.start.elapsed)) {
      ends.pop_back();
    }
    ends.push_back(end);
    phase.depth = static_cast<int>(ends.size());
  }
}

// Parts are attached in a pass of their own, as one can start on the same tick as its pause.
void add_pauses_and_parts(std::span<const Event> events, const Clock& clock,
                          Collection& collection) {
  for (const Event& event : events) {
    if (event.type != kPause) continue;
    collection.pauses.push_back({.start = clock.stamp(event.start),
                                 .duration = event.duration,
                                 .gc_id = event.gc_id,
                                 .name = event.name,
                                 .where = clock.where(event.start)});
  }
  for (const Event& event : events) {
    const auto phase = [&](EventType outermost) {
      return Phase{.name = event.name,
                   .start = clock.stamp(event.start),
                   .duration = event.duration,
                   .depth = 1 + static_cast<int>(event.type) - static_cast<int>(outermost)};
    };
    if (event.type >= kPauseLevel1 && event.type <= kPauseLevel4) {
      Pause* pause = pause_at(collection.pauses, event.start);
      if (pause != nullptr && event.start <= *pause->start.elapsed + pause->duration) {
        pause->phases.push_back(phase(kPauseLevel1));
      }
    } else if (event.type >= kConcurrent && event.type <= kConcurrentLevel2) {
      collection.cycle.phases.push_back(phase(kConcurrent));
    } else if (event.type == kCpuTime) {
      add_cpu_time(event, collection);
    } else if (event.type == kEvacuationFailed) {
      collection.cycle.failure = Failure::kEvacuation;
    } else if (event.type == kPromotionFailed) {
      collection.cycle.failure = Failure::kPromotion;
    }
  }
}

void describe_g1_young(const Event& event, Cycle& cycle) {
  struct YoungType {
    std::string_view jfr_name;
    Name type;
    Name name;
  };
  static constexpr YoungType kTypes[] = {
      {"Normal", "Normal", "Pause Young (Normal)"},
      {"During Mark", "Normal", "Pause Young (Normal)"},  // JDK 8 and 11
      {"Concurrent Start", "Concurrent Start", "Pause Young (Concurrent Start)"},
      {"Initial Mark", "Concurrent Start", "Pause Young (Concurrent Start)"},  // JDK 8 and 11
      {"Prepare Mixed", "Prepare Mixed", "Pause Young (Prepare Mixed)"},
      {"Mixed", "Mixed", "Pause Young (Mixed)"},
  };
  const auto* known = std::ranges::find(kTypes, event.name.view(), &YoungType::jfr_name);
  if (known == std::end(kTypes)) return;
  cycle.type = known->type;
  cycle.name = known->name;
  if (cycle.type == "Mixed") cycle.kind = CycleKind::kMixed;
}

// The JVM writes the same event for a marking that was undone or aborted as for a whole one.
void describe_marking(std::span<const Event> events, bool paused, Collection& collection) {
  Cycle& cycle = collection.cycle;
  const bool is_g1 = cycle.collector == hotspot::kG1;
  const bool reached_last_pause = collection.pauses.empty()
                                      ? paused
                                      : any_named(collection.pauses, is_g1 ? "Cleanup" : "Remark");
  const bool failed = find_event(events, kConcurrentModeFailure) != nullptr;
  cycle.complete = reached_last_pause && !failed;

  // Only a marking that a humongous allocation started can be undone, and then it marks nothing.
  if (is_g1 && !paused && !failed && cycle.cause == "G1 Humongous Allocation" &&
      !cycle.phases.empty() && !any_named(cycle.phases, "Root")) {
    cycle.name = "Concurrent Undo Cycle";
  }
  // G1 repeats the cause of the young pause that began the marking, and CMS names a phase.
  if (is_g1 || cycle.cause == "CMS Concurrent Mark") cycle.cause = {};
}

// "Pause Degenerated GC (Young) (Update Refs)"
Name degeneration_point(Name pause) {
  static constexpr Name kPoints[] = {"Outside of Cycle", "Roots", "Mark", "Evacuation",
                                     "Update Refs"};
  for (const Name point : kPoints) {
    if (contains(pause, point.view())) return point;
  }
  return {};
}

// A cancelled cycle stops short of the steps that end one.
bool shenandoah_cycle_completed(const Collection& collection) {
  const std::vector<Pause>& pauses = collection.pauses;
  const std::vector<Phase>& phases = collection.cycle.phases;
  for (const char* last : {"Final Update Refs", "Final Roots", "Final Evac", "Final Mark (Old)"}) {
    if (any_named(pauses, last) || any_named(phases, last)) return true;
  }
  // Before JDK 17, a cycle that finds nothing to evacuate ends with the cleanup after marking.
  return any_named(pauses, "Final Mark") && !any_named(pauses, "Update Refs") &&
         (phases.empty() || (any_named(phases, "cleanup") && !any_named(phases, "vacuation")));
}

// Shenandoah has one name for all its collections, so only their parts tell them apart.
void describe_shenandoah(bool paused, Collection& collection) {
  Cycle& cycle = collection.cycle;
  const bool young = any_named(collection.pauses, "(Young)") || any_named(cycle.phases, "(Young)");
  if (young) cycle.kind = CycleKind::kYoung;
  if (collection.pauses.empty() && paused) {
    // With no pause events the cause is all there is to go by.
    if (cycle.cause == "Allocation Failure") {
      cycle.kind = CycleKind::kFull;
      cycle.name = {};
    }
    return;
  }
  for (const Pause& pause : collection.pauses) {
    const bool degenerated = contains(pause.name, "Degenerated");
    if (!degenerated && !contains(pause.name, "Pause Full")) continue;
    cycle.name = pause.name;
    const bool compacted = !degenerated || any_named(pause.phases, "Phase 1: Mark live objects");
    cycle.kind = young && !compacted ? CycleKind::kYoung : CycleKind::kFull;
    if (degenerated) {
      cycle.failure = compacted ? Failure::kUpgradedToFull : Failure::kDegenerated;
      cycle.type = degeneration_point(pause.name);
    }
    return;
  }
  cycle.complete = shenandoah_cycle_completed(collection);
}

// A major collection of ZGC works on the young generation and then on the old.
void assign_generations(std::span<const Event> events, Cycle& cycle) {
  const Event* old_part = find_event(events, kZOldCollection);
  if (cycle.kind != CycleKind::kYoung && old_part == nullptr) return;
  for (Phase& phase : cycle.phases) {
    const bool old = old_part != nullptr && *phase.start.elapsed >= old_part->start;
    phase.generation = old ? Generation::kOld : Generation::kYoung;
  }
}

Name log_name_of_pause(Name name) {
  if (name == "GC remark" || name == "Final Mark") return "Pause Remark";
  if (name == "GC cleanup") return "Pause Cleanup";
  if (name == "Initial Mark") return "Pause Initial Mark";
  return name;
}

// A native image's one pause has a young attempt, a full collection or both, each as a pause event.
void describe_native_image(Collection& collection) {
  Cycle& cycle = collection.cycle;
  Pause whole{.start = cycle.start,
              .duration = *cycle.duration,
              .gc_id = cycle.gc_id,
              .where = cycle.where};
  for (const Pause& part : collection.pauses) {
    whole.phases.push_back({.name = part.name, .start = part.start, .duration = part.duration});
    if (cycle.kind == CycleKind::kFull ||
        (part.name != graal::kFullGc && part.name != graal::kIncrementalGc))
      continue;
    cycle.kind = part.name == graal::kFullGc ? CycleKind::kFull : CycleKind::kYoung;
    cycle.name = part.name;
  }
  whole.name = cycle.name;
  collection.pauses = {std::move(whole)};
}

void describe_ended(const Event& whole, std::span<const Event> events, Collection& collection) {
  Cycle& cycle = collection.cycle;
  const CollectorName* named = find_collector_name(whole.name);
  collection.has_cycle = named != nullptr;
  if (named == nullptr) return;
  if (named->collector.known()) cycle.collector = named->collector;
  cycle.kind = named->kind;
  cycle.name = named->cycle_name;
  cycle.cause = whole.detail;
  cycle.duration = whole.duration;
  cycle.complete = true;

  const bool paused = !collection.pauses.empty() || whole.span("sumOfPauses") != Nanos{};
  if (is_marking(cycle)) {
    describe_marking(events, paused, collection);
  } else if (cycle.collector == hotspot::kShenandoah) {
    describe_shenandoah(paused, collection);
  } else if (cycle.collector == graal::kSerial) {
    describe_native_image(collection);
  } else if (cycle.collector == hotspot::kZgc) {
    assign_generations(events, cycle);
  } else if (const Event* young = find_event(events, kG1Collection)) {
    describe_g1_young(*young, cycle);
  }
}

// Nothing names a collection before it ends. A recording is closed between pauses, so one that is
// in progress then is concurrent.
void describe_unended(std::span<const Event> events, Collection& collection) {
  Cycle& cycle = collection.cycle;
  cycle.kind = CycleKind::kOld;
  if (cycle.collector == hotspot::kG1) cycle.name = "Concurrent Mark Cycle";
  if (cycle.collector == hotspot::kCms) cycle.name = "Concurrent Mark Sweep";
  if (cycle.collector == hotspot::kShenandoah) cycle.name = "Concurrent Cycle";
  const bool concurrent = !cycle.name.empty() || cycle.collector == hotspot::kZgc;
  collection.has_cycle = concurrent && is_in_progress(events) && collection.pauses.empty();
}

void check_pauses_against(const Event& whole, Collection& collection) {
  Total<Nanos> found;
  for (const Pause& pause : collection.pauses) found.add(pause.duration);
  // Each time was rounded on its way from ticks.
  const Nanos rounding = std::chrono::microseconds(collection.pauses.size());
  const std::optional<Nanos> stated = whole.span("sumOfPauses");
  collection.has_all_pauses =
      stated ? found.value_or_zero() >= *stated - rounding : !collection.pauses.empty();
  if (collection.has_all_pauses) return;

  // The young collection of CMSScavengeBeforeRemark is a part of the remark pause.
  const bool nested = whole.detail == "CMS Final Remark";
  collection.cycle.pause_time = nested ? Nanos{} : stated;
  collection.cycle.longest_pause = nested ? Nanos{} : whole.span("longestPause");
}

// Generational Shenandoah prepares the old generation for mixed evacuations under an id of its own.
bool is_housekeeping(const Collection& collection) {
  const std::vector<Phase>& phases = collection.cycle.phases;
  return collection.pauses.empty() && any_named(phases, "Coalescing and filling") &&
         !any_named(phases, "marking");
}

// "Pause Mark Start (Major)", "Concurrent marking (unload classes)". What the brackets say is in
// other fields by now, and the readers of logs leave them out too.
void drop_qualifiers(Collection& collection, Reading& reading) {
  Cycle& cycle = collection.cycle;
  if (cycle.collector != hotspot::kZgc && cycle.collector != hotspot::kShenandoah) return;
  const auto drop = [&](Name& name) {
    const std::size_t bracket = name.view().find('(');
    if (bracket != std::string_view::npos) {
      name = intern_name(name.view().substr(0, bracket), reading);
    }
  };
  drop(cycle.name);
  for (Pause& pause : collection.pauses) drop(pause.name);
  for (Phase& phase : cycle.phases) drop(phase.name);
}

void describe_pauses(Collection& collection) {
  const Cycle& cycle = collection.cycle;
  for (Pause& pause : collection.pauses) {
    pause.kind = cycle.kind;
    pause.cause = cycle.cause;
    if (!is_stop_the_world(cycle)) continue;
    pause.name = cycle.name;
    pause.heap = cycle.heap;
    pause.failure = cycle.failure;
  }
}

}  // namespace

bool is_stop_the_world(const Cycle& cycle) {
  return cycle.kind == CycleKind::kFull || cycle.name.view().starts_with("Pause");
}

bool is_marking(const Cycle& cycle) {
  return cycle.kind == CycleKind::kOld &&
         (cycle.collector == hotspot::kG1 || cycle.collector == hotspot::kCms);
}

bool is_in_progress(std::span<const Event> events) {
  bool begun = false;
  for (const Event& event : events) {
    if (event.type == kCollection || (event.type == kHeapSummary && is_after(event))) return false;
    begun |= event.type == kHeapSummary;
  }
  return begun;
}

std::optional<Collection> build_collection(std::span<const Event> events, Collector collector,
                                           const Clock& clock, Reading& reading) {
  const Event* whole = find_event(events, kCollection);
  const Event& first = whole != nullptr ? *whole : events.front();
  Collection collection{.cycle = {.start = clock.stamp(first.start),
                                  .gc_id = first.gc_id,
                                  .collector = collector,
                                  .where = clock.where(first.start)},
                        .ended = whole != nullptr};
  add_pauses_and_parts(events, clock, collection);
  if (collector == hotspot::kShenandoah) nest_by_time(collection.cycle.phases);
  for (Pause& pause : collection.pauses) pause.name = log_name_of_pause(pause.name);

  if (whole != nullptr) {
    describe_ended(*whole, events, collection);
    check_pauses_against(*whole, collection);
    if (is_housekeeping(collection)) return std::nullopt;
  } else {
    describe_unended(events, collection);
    if (!collection.has_cycle && collection.pauses.empty()) return std::nullopt;
  }
  drop_qualifiers(collection, reading);
  if (collection.has_cycle) {
    Cycle& cycle = collection.cycle;
    read_heap_sizes(events, !is_marking(cycle), cycle);
    cycle.promoted = promotion_of(cycle);
    cycle.cause_class = runtime_of(cycle.collector).classify_cause(cycle.cause.view());
    describe_pauses(collection);
  }
  return collection;
}

}  // namespace gcconv::jfr
