#include "model/runtimes/hotspot/rules/heap_room.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/pauses/blame.h"
#include "model/records/quantities.h"
#include "model/rules/memory_rules.h"
#include "model/runtimes/hotspot/evidence/class_evidence.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/evidence/soft_evidence.h"
#include "model/runtimes/hotspot/evidence/stop_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/evidence/work_evidence.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

// A new limit is worth a restart from this much of the present one.
constexpr double kWorthwhilePct = 120;
// Where `size` has no model, the heap is this many times what was live.
constexpr int kTimesLive = 3;

// Serial and Parallel lack room if full collections are this many, and this much of all.
constexpr Count kSeveralFull = 3;
constexpr double kManyFullPct = 25;
// A leak that has taken less of the heap so far is not what filled it.
constexpr double kLeakFillsPct = 50;

bool did_leak_fill_heap(const Analyses& a, const Finding& effect) {
  const std::optional<Fullest> live = most_live(a);
  return live && live->percent() >= kLeakFillsPct && was_heap_high_by_then(a, effect);
}

// With half as much again, as the heap that was never touched hides some of it.
Bytes needed_outside_heap(const Analyses& a) {
  const Bytes seen = seen_outside_heap(a).resident;
  return seen + seen / 2;
}

// By `gcconv size`, so that the two never disagree. Where that has no model, a multiple of what was
// live.
std::optional<HeapSize> wanted_heap(Bytes limit, const Analyses& a) {
  if (const std::optional<SizedHeap> sized = sized_heap(a)) {
    const std::optional<Relief>& relief = sized->best.relief;
    if (sized->best.heap > limit && !(relief && relief->heap == sized->best.heap)) {
      return HeapSize{
          sized->best.heap,
          fmt::format("what `gcconv size` recommends, with up to {} live", size_text(sized->live))};
    }
    if (!relief || relief->heap <= limit) return std::nullopt;
    return HeapSize{
        relief->heap,
        fmt::format("where `gcconv size` has {} take about {} of the time",
                    summary_of(a).run.collector->paces_allocation ? "pacing" : "collections",
                    percent_text(relief->paused_pct))};
  }
  HeapSize size{rounded_up(2 * static_cast<double>(limit)),
                fmt::format("about twice the present {}", size_text(limit))};
  if (const std::optional<Fullest> live = most_live(a)) {
    if (const Bytes for_live = rounded_up(static_cast<double>(live->used) * kTimesLive);
        for_live >= 2 * limit)
      size = {for_live, fmt::format("about {} times the {} that was live", kTimesLive,
                                    size_text(live->used))};
  }
  // Just past that size, a heap holds no more.
  const auto bytes = static_cast<double>(size.bytes);
  if (size.bytes > kMostWithCompressedPointers &&
      bytes / Pointers(a, limit).growth_in(bytes) < kMostWithCompressedPointers)
    return HeapSize{kMostWithCompressedPointers, "the most that keeps compressed pointers"};
  return size;
}

}  // namespace

std::vector<AddAnalysis> room_analyses(const std::vector<AddAnalysis>& more) {
  return joined({analyses<HeapEvidence, TriggerEvidence, StopEvidence, WorkEvidence, MemoryEvidence,
                          ClassEvidence, SoftEvidence, Settings, FirstMarkers, BlamedPauses>(),
                 more});
}

Pacing pacing_under_load(const Analyses& a) {
  constexpr int kPartOfShortRun = 3;
  const Summary& s = summary_of(a);
  const Nanos first = s.run.first.elapsed.value_or(Nanos{});
  const Nanos run = s.duration.value_or(Nanos{});
  const Nanos start_up = s.run.elapsed_is_uptime
                             ? std::clamp(kStartUpTime - first, Nanos{}, run / kPartOfShortRun)
                             : Nanos{};
  const StopEvidence::Paced paced =
      a.get<StopEvidence>().paced_from(s.duration ? first + start_up : Nanos{});
  return {std::min(percent_of(paced.total, run - start_up), 100.0), paced.total, paced.longest};
}

bool ran_out_of_room(const Analyses& a) {
  const auto& e = a.get<TriggerEvidence>();
  const Summary& s = summary_of(a);
  if (first_marker(MarkerKind::kOutOfMemory, a)) return true;
  const Count full = e.full_for_room();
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
  if (s.run.heap_max_estimate && s.run.heap_max_estimate >= s.heap_after_max)
    return s.run.heap_max_estimate;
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
  const LiveTrend& trend = a.get<LiveSet>().trend();
  if (const std::optional<LiveSize>& last = trend.size) {
    const Bytes at_floor = std::min(last->bytes, a.get<LiveSet>().history().live_at(last->floor));
    const Nanos late = trend.growth ? trend.growth->first.time : last->floor.time;
    if (at_floor > live.used &&
        (!last->floor.holds_garbage() || live.used == 0 || live.event.start.elapsed < late))
      live = {.used = at_floor, .event = occasion_of(last->floor)};
  }
  if (live.used == 0) return std::nullopt;
  live.capacity = heap_limit(a).value_or(0);
  return live;
}

std::optional<SizedHeap> sized_heap(const Analyses& a) {
  const std::variant<Workload, std::string> studied = study_workload(a);
  const auto* work = std::get_if<Workload>(&studied);
  if (work == nullptr) return std::nullopt;
  return SizedHeap{recommend(*work), static_cast<Bytes>(work->live_most)};
}

bool wants_more_heap(const Analyses& a) {
  const std::optional<Fullest> live = most_live(a);
  if (!ran_out_of_room(a) && !(live && kWantsMore.passed_by(live->percent()))) return false;
  const std::optional<SizedHeap> sized = sized_heap(a);
  return !sized || sized->best.heap > heap_limit(a);
}

bool would_fit_in(Bytes heap, const Analyses& a) {
  const std::optional<SizedHeap> sized = sized_heap(a);
  return sized ? sized->best.heap <= heap : !wants_more_heap(a);
}

std::optional<Bytes> most_heap(const Analyses& a) {
  const std::optional<Bytes> memory = settings_of(a).memory();
  if (!memory) return std::nullopt;
  return in_whole_mib(
      std::clamp<Bytes>(*memory - needed_outside_heap(a), 0, *memory * kMostOfMemoryPct / 100));
}

Bytes memory_for_heap(Bytes heap, const Analyses& a) {
  return rounded_up(
      static_cast<double>(std::max(heap * 100 / kMostOfMemoryPct, heap + needed_outside_heap(a))));
}

Advice larger_heap(const Analyses& a, std::string_view lead, const HeapSize& at_least) {
  const std::string start = lead.empty() ? "" : fmt::format("{} ", lead);
  const std::optional<Bytes> limit = heap_limit(a);
  if (!limit) return {start + "Double -Xmx. The input does not give its value."};
  std::optional<HeapSize> size = wanted_heap(*limit, a);
  if (at_least.bytes > (size ? size->bytes : *limit)) size = at_least;
  if (!size) {
    return {
        fmt::format("{}But by `gcconv size`, a heap larger than the present {} would help little.",
                    start, size_text(*limit))};
  }
  if (const std::optional<Bytes> most = most_heap(a); most && size->bytes > *most) {
    const Bytes memory = *settings_of(a).memory();
    if (percent_of(*most, *limit) < kWorthwhilePct) {
      return {
          fmt::format("{}It needs a heap of {}, {}, and {} of memory cannot hold that. Add memory "
                      "before raising the heap's limit, or keep less.",
                      start, size_text(size->bytes), size->basis, size_text(memory))};
    }
    size = {*most, fmt::format("the most that {} of memory holds beside the rest of the JVM",
                               size_text(memory))};
  }
  const Flag flag = heap_option("-Xmx", size->bytes);
  const Pointers pointers(a, *limit);
  Advice advice{fmt::format("{}Use {}, which is {}.", start, flag.text(), size->basis),
                joined({Flags{flag}, pointers.flags_for(size->bytes)})};
  if (const std::string_view remark = pointers.remark_on(size->bytes); !remark.empty())
    advice.text += fmt::format(" {}", remark);
  if (a.get<SoftEvidence>().is_possible())
    advice.text += " But see soft-references first, for which no heap is enough.";
  return advice;
}

Advise advising_larger_heap(std::string_view lead) {
  return [lead](const Analyses& a, const Finding& /*found*/) { return larger_heap(a, lead); };
}

Causes causes_of_no_room(const Causes& others) {
  return joined<Cause>({{{RuleId::kSoftReferences},
                         full_heap_as_cause(),
                         {RuleId::kHugeAllocation},
                         {RuleId::kMemoryLeak, did_leak_fill_heap}},
                        others,
                        {{RuleId::kDefaultHeapSize}}});
}

}  // namespace gcconv::hotspot
