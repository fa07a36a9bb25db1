#include "model/runtimes/hotspot/rules/heap_room.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/records/quantities.h"
#include "model/rules/memory_rules.h"
#include "model/runtimes/hotspot/evidence/stop_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/evidence/work_evidence.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/sizing/sizing.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// A new limit is worth a restart from this much of the present one, and the model's own from this.
constexpr double kWorthwhilePct = 120;
constexpr double kModelAsksForMorePct = 125;
// Where `size` has no model, the heap is this many times what was live.
constexpr int kTimesLive = 3;
constexpr int kTimesLiveUnderShenandoah = 4;
// Serial and Parallel lack room if full collections are this many, and this much of all.
constexpr Count kSeveralFull = 3;
constexpr double kManyFullPct = 25;
// A leak that has taken less of the heap so far is not what filled it.
constexpr double kLeakFillsPct = 100.0 / 3;

bool did_leak_fill_heap(const Analyses& a, const Finding& effect) {
  const std::optional<Fullest> live = most_live(a);
  return live && live->percent() >= kLeakFillsPct && was_heap_high_by_then(a, effect);
}

struct HeapSize {
  Bytes bytes = 0;
  std::string basis;  // how it came about
};

// The size that `gcconv size` recommends. Where that is not modelled, a multiple of what was live:
// Shenandoah needs room for all that is allocated while it runs. A heap that fits can still be
// collected too often, and is then doubled.
HeapSize wanted_heap(Bytes limit, const Analyses& a) {
  if (const std::optional<Recommendation> model = recommended_heap(a)) {
    if (percent_of(model->heap, limit) >= kModelAsksForMorePct) {
      return {model->heap,
              fmt::format("what `gcconv size` recommends, with {}{} live",
                          model->is_live_a_bound ? "up to " : "", size_text(model->live))};
    }
  } else if (const std::optional<Fullest> live = most_live(a)) {
    const int times =
        summary_of(a).run.collector == kShenandoah ? kTimesLiveUnderShenandoah : kTimesLive;
    const Bytes for_live = rounded_up(static_cast<double>(live->used) * times);
    if (for_live >= 2 * limit)
      return {for_live,
              fmt::format("about {} times the {} that was live", times, size_text(live->used))};
  }
  return {rounded_up(2 * static_cast<double>(limit)),
          fmt::format("about twice the present {}", size_text(limit))};
}

}  // namespace

std::vector<AddAnalysis> room_analyses(const std::vector<AddAnalysis>& more) {
  return joined({analyses<HeapEvidence, TriggerEvidence, StopEvidence, WorkEvidence, Settings,
                          FirstMarkers>(),
                 more});
}

bool ran_out_of_room(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  const Summary& s = summary_of(a);
  if (first_marker(MarkerKind::kOutOfMemory, a)) return true;
  const Count full = e.unexplained_full.count + e.full_after_failure.count;
  if (has_routine_full_collections(s.run.collector)) {
    return kManyFullInARow.passed_by(e.full_in_a_row.count) ||
           (full >= kSeveralFull && percent_of(full, s.cycles) >= kManyFullPct);
  }
  // In a fragment, the program may have asked for them.
  return (full > 0 && s.run.collector.known() && !s.run.format->is_fragment()) ||
         e.evacuation_failures.count > 0 || e.degenerated.count > 0 ||
         a.get<StopEvidence>().stalls.count > 0;
}

std::optional<Bytes> heap_limit(const Analyses& a) {
  const Summary& s = summary_of(a);
  if (s.run.heap_max) return s.run.heap_max;
  if (s.run.heap_max_estimate) return s.run.heap_max_estimate;
  const auto& heap = a.get<HeapEvidence>();
  // The other collectors grow the heap sooner than fail.
  const bool cannot_grow =
      s.run.collector == kParallel
          ? heap.tight_old_collections >= kTightCollections ||
                (heap.tight_full_collections >= kTightCollections && ran_out_of_room(a))
      : has_fixed_generations(s.run.collector) || !s.run.collector.known()
          ? heap.tight_full_collections >= kTightCollections
          : ran_out_of_room(a);
  return cannot_grow ? s.heap_committed_max : std::nullopt;
}

std::optional<Fullest> most_live(const Analyses& a) {
  const auto& heap = a.get<HeapEvidence>();
  Fullest live = heap.most_live.used > heap.fullest_heap.used ? heap.most_live : heap.fullest_heap;
  // A full collection early in the run says nothing of what was live later.
  if (const std::optional<LiveTrend>& trend = a.get<LiveSet>().trend();
      trend && trend->last.bytes > live.used &&
      (!trend->is_upper_bound || live.used == 0 || live.event.start.elapsed < trend->first.time)) {
    live = {.used = trend->last.bytes, .event = latest_floor(*trend)};
  }
  if (live.used == 0) return std::nullopt;
  live.capacity = heap_limit(a).value_or(0);
  return live;
}

Advice larger_heap(const Analyses& a, std::string_view lead) {
  const std::string start = lead.empty() ? "" : fmt::format("{} ", lead);
  const std::optional<Bytes> limit = heap_limit(a);
  if (!limit) return {start + "Double -Xmx. The input does not give its value."};
  HeapSize size = wanted_heap(*limit, a);
  const auto is_worthwhile = [&](Bytes bytes) {
    return percent_of(bytes, *limit) >= kWorthwhilePct;
  };

  if (summary_of(a).run.collector != kZgc && *limit < kWidePointersFrom &&
      size.bytes >= kWidePointersFrom && size.bytes < kWidePointersPayFrom &&
      is_worthwhile(kMostWithCompressedPointers)) {
    size = {kMostWithCompressedPointers, "the most that keeps compressed pointers"};
  }
  if (const std::optional<Bytes> memory = settings_of(a).memory();
      memory && size.bytes > most_heap_in(*memory)) {
    const Bytes most = most_heap_in(*memory);
    if (!is_worthwhile(most)) {
      return {
          fmt::format("{}It needs a heap of {}, {}, and {} of memory cannot hold that. Add memory "
                      "before raising the heap's limit, or keep less.",
                      start, size_text(size.bytes), size.basis, size_text(*memory))};
    }
    size = {most, fmt::format("three quarters of the {} of memory", size_text(*memory))};
  }
  const Flag flag = heap_option("-Xmx", size.bytes);
  return {fmt::format("{}Use {}, which is {}.", start, flag.text(), size.basis), {flag}};
}

Advise advising_larger_heap(std::string_view lead) {
  return [lead](const Analyses& a, const Finding& /*found*/) { return larger_heap(a, lead); };
}

Causes causes_of_no_room(const Causes& others) {
  return joined<Cause>(
      {{full_heap_as_cause(), {RuleId::kHugeAllocation}, {RuleId::kMemoryLeak, did_leak_fill_heap}},
       others,
       {{RuleId::kDefaultHeapSize}}});
}

}  // namespace gcconv::hotspot
