#include "parsers/fragments/heap_history.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "model/analysis/core/heap_flow.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::fragments {
namespace {

using HeapEvents = std::span<const HeapEvent>;

Occupancy change_between(const HeapEvent::Size& before, const HeapEvent::Size& after) {
  return {.before = before.used, .after = after.used, .committed = after.committed};
}

// Generational ZGC makes a pair of events for each generation's part of a cycle, and the pairs
// overlap. Its counters show that: without generations, each pair adds one to both.
bool has_a_pair_for_each_cycle(HeapEvents events, Collector collector) {
  if (collector != hotspot::kZgc) return collector != hotspot::kShenandoah;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i].collections != events[i].full_collections) return false;
    if (i == 0) continue;
    const bool counted_one = events[i].collections > events[i - 1].collections;
    if (events[i].is_before == events[i - 1].is_before || events[i].is_before == counted_one) {
      return false;
    }
  }
  return true;
}

// Parallel counts a collection before it makes the first event of the pair. So it takes the event
// before the pair to tell the kind, and the history's first pair can only be judged by its sizes.
bool is_full_under_parallel(const HeapEvent* previous, const HeapEvent& before,
                            const HeapEvent& after) {
  if (previous != nullptr) return before.full_collections > previous->full_collections;
  if (before.full_collections == 0) return false;
  // A young collection empties eden into a survivor space, and frees nothing that is old.
  return before.full_collections == before.collections || after.old.used < before.old.used ||
         (before.young.used > 0 && after.young.used == 0) ||
         (after.eden_percent > 0 && after.survivor_percent == 0);
}

CycleKind kind_of_pair(const HeapEvent* previous, const HeapEvent& before, const HeapEvent& after,
                       Collector collector) {
  if (collector == hotspot::kZgc) return CycleKind::kOld;
  const bool is_full =
      after.full_collections > before.full_collections ||
      (collector == hotspot::kParallel && is_full_under_parallel(previous, before, after));
  return is_full ? CycleKind::kFull : CycleKind::kYoung;
}

// The cycle has no pause time. The events lie inside its pause, and the pauses of concurrent cycles
// make no events, so any figure would be too low.
void complete_cycle(Cycle& cycle, const HeapEvent& before, const HeapEvent& after) {
  cycle.complete = true;
  cycle.duration = after.uptime - before.uptime;
  cycle.heap = change_between(before.heap(), after.heap());
  cycle.spaces[kYoungSpace] = change_between(before.young, after.young);
  cycle.spaces[kOldSpace] = change_between(before.old, after.old);
  cycle.spaces[hotspot::kMetaspace] = change_between(before.metaspace, after.metaspace);
  cycle.promoted = promotion_of(cycle);
}

bool is_whole(const HeapEvent& event) { return event.collections && event.heap().used; }

void add_cycles(HeapEvents events, HeldRuns& runs) {
  const Collector collector = runs.run().collector;
  runs.run().covers.cycles = true;
  AllocationMeter allocation;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const HeapEvent& event = events[i];
    const HeapEvent* previous = i > 0 ? &events[i - 1] : nullptr;
    const HeapEvent* next = i + 1 < events.size() ? &events[i + 1] : nullptr;
    // The history is a ring, which may start with the end of a collection, and a JVM may crash in
    // one. Anywhere else an event without its partner means that some lines were lost.
    if (previous != nullptr && previous->is_before == event.is_before) {
      runs.report(Problem::kUnreadLine, "an event of the GC Heap History is missing", event.where);
      allocation.interrupt();
    }
    if (!event.is_before) continue;

    Cycle cycle{.start = runs.clock().stamp({.uptime = event.uptime}),
                .collector = collector,
                .kind = CycleKind::kUnknown,
                .heap = {.before = event.heap().used},
                .where = event.where};
    if (next != nullptr && !next->is_before) {
      runs.clock().stamp({.uptime = next->uptime});
      cycle.kind = kind_of_pair(previous, event, *next, collector);
      complete_cycle(cycle, event, *next);
    }
    // ZGC's program allocates during a cycle, which the sizes around it do not show.
    if (collector != hotspot::kZgc) {
      allocation.observe(cycle.heap, cycle.spaces[kYoungSpace], cycle.spaces[kOldSpace]);
      cycle.allocated = allocation.take();
    }
    runs.add(cycle);
  }
}

void add_sizes_only(HeapEvents events, HeldRuns& runs) {
  for (const HeapEvent& event : events) {
    Totals totals{.start = runs.clock().stamp({.uptime = event.uptime}),
                  .heap = {.committed = event.heap().committed},
                  .where = event.where};
    (event.is_before ? totals.heap.before : totals.heap.after) = event.heap().used;
    runs.add(totals);
  }
}

void note_earlier_collections(HeapEvents events, HeldRuns& runs) {
  const HeapEvent& first = events.front();
  // Parallel has counted the first collection already.
  const Count counted_early = first.collector == hotspot::kParallel ? 1 : 0;
  if (first.is_before && first.collections <= counted_early) return;
  const HeapEvent& last = events.back();
  std::string message = fmt::format(
      "a GC Heap History has only the last collections, and figures are of those; "
      "in all, the JVM counted {}",
      *last.collections);
  // These two count their concurrent cycles as full.
  if (last.collector != hotspot::kCms && last.collector != hotspot::kZgc) {
    message += fmt::format(" (full {})", *last.full_collections);
  }
  runs.report(Problem::kNotice, std::move(message), first.where);
}

}  // namespace

void add_heap_history(HeapEvents events, HeldRuns& runs) {
  Run& run = runs.run();
  std::vector<HeapEvent> whole;
  for (const HeapEvent& event : events) {
    if (!is_whole(event)) {
      runs.report(&event == &events.back() ? Problem::kCutOff : Problem::kUnreadLine,
                  "left out an event of the GC Heap History that is not whole", event.where);
      continue;
    }
    whole.push_back(event);
    if (event.collector.known()) run.collector = event.collector;
    if (event.heap_max) run.heap_max = event.heap_max;
  }
  if (whole.empty()) return;

  note_earlier_collections(whole, runs);
  if (has_a_pair_for_each_cycle(whole, run.collector)) {
    add_cycles(whole, runs);
  } else {
    add_sizes_only(whole, runs);
  }
}

}  // namespace gcconv::fragments
