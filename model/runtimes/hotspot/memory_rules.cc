#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/memory_rules.h"
#include "model/runtimes/hotspot/rules.h"

namespace gcconv::hotspot {
namespace {

using namespace std::chrono_literals;
using enum Severity;

double share(Bytes part, Bytes whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

// The collection that left the largest share of a space in use.
struct Fullest {
  Bytes used = 0;
  Bytes committed = 0;
  Bytes heap_committed = 0;
  Event event;

  double share() const { return hotspot::share(used, committed); }
};

void keep_fullest(Fullest& fullest, std::optional<Bytes> used, std::optional<Bytes> committed,
                  const Cycle& cycle) {
  if (!used || !committed) return;
  const Fullest candidate{*used, *committed, cycle.heap.committed.value_or(0), event_of(cycle)};
  if (candidate.share() >= fullest.share()) fullest = candidate;
}

// Classes are loaded, and metaspace grows to fit them, while a program starts.
bool past_start_up(const Cycle& cycle) { return cycle.start.elapsed > 1min; }

struct MemoryEvidence final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (!cycle.complete) return;
    if (!repeats_a_cause(cycle)) add_cause(cycle);
    add_sizes(cycle);
  }
  void add_cause(const Cycle& cycle);
  void add_sizes(const Cycle& cycle);

  Occurrences<Cycle> humongous;
  Occurrences<Cycle> late_metaspace;
  Fullest fullest_heap;  // after a full collection
  Fullest fullest_old;
  Count tight_full_collections = 0;  // after which the heap did not grow
  Fullest most_live;                 // as ZGC states it
  Fullest most_humongous;
  Minima metaspace;  // after collections that unload classes, past the first minute
  Event last_metaspace;
};

void MemoryEvidence::add_cause(const Cycle& cycle) {
  if (cycle.cause_class == CauseClass::kLargeObject) humongous.add(cycle, pause_time_of(cycle));
  // Parallel answers the threshold with a young collection and then a full one.
  if (cycle.cause_class == CauseClass::kMetadata && past_start_up(cycle) &&
      (cycle.kind == CycleKind::kFull || cycle.collector != kParallel)) {
    late_metaspace.add(cycle, pause_time_of(cycle));
  }
}

void MemoryEvidence::add_sizes(const Cycle& cycle) {
  if (cycle.kind == CycleKind::kFull && cycle.failure != Failure::kDegenerated) {
    if (cycle.heap.committed && cycle.heap.committed <= fullest_heap.heap_committed &&
        cycle.cause_class != CauseClass::kProgram)
      ++tight_full_collections;
    keep_fullest(fullest_heap, cycle.heap.after, cycle.heap.committed, cycle);
    keep_fullest(fullest_old, cycle.spaces[kOldSpace].after, cycle.spaces[kOldSpace].committed,
                 cycle);
  }
  if (cycle.live > most_live.used) most_live = {.used = *cycle.live, .event = event_of(cycle)};
  keep_fullest(most_humongous, cycle.spaces[kHumongous].before, cycle.heap.committed, cycle);

  const std::optional<Bytes> size = cycle.spaces[kMetaspace].after;
  if (size && past_start_up(cycle) &&
      (cycle.kind == CycleKind::kFull || cycle.kind == CycleKind::kOld)) {
    metaspace.add({*cycle.start.elapsed, *size});
    last_metaspace = event_of(cycle);
  }
}

Judgement out_of_memory(const Analyses& a) {
  return advised(judge_out_of_memory(a),
                 "Raise -Xmx, or find what fills the heap with -XX:+HeapDumpOnOutOfMemoryError.");
}

Judgement memory_leak(const Analyses& a) {
  if (summary_of(a).run.collector == kEpsilon) return {};
  return advised(judge_memory_leak(a),
                 "Take two class histograms some minutes apart (`jcmd PID GC.class_histogram`), "
                 "and look for the classes that grew. A larger heap only delays the failure.");
}

// Against the configured limit where it is known. Otherwise against the committed size, which most
// collectors enlarge after a full collection if they can. Parallel does not.
std::optional<Fullest> fullest_heap(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Summary& s = summary_of(a);
  std::optional<Fullest> fullest;
  const auto consider = [&](Fullest candidate) {
    if (s.run.heap_max) candidate.committed = *s.run.heap_max;
    if (candidate.used > 0 && candidate.committed > 0 &&
        (!fullest || candidate.share() > fullest->share()))
      fullest = candidate;
  };
  if (s.run.heap_max || s.run.collector != kParallel) consider(e.fullest_heap);
  consider(e.most_live);
  if (const std::optional<LiveTrend>& live = a.get<LiveSet>().trend(); live && !fullest) {
    consider({.used = live->last.bytes, .event = latest_floor(*live, s.run)});
  }
  return fullest;
}

Judgement heap_too_full(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  constexpr double kTooFull = 0.8;
  const Run& run = summary_of(a).run;
  if (run.collector == kEpsilon) return {};

  std::optional<Fullest> fullest = fullest_heap(a);
  std::string_view space = "heap";
  // With fixed generations, the old one is full long before the heap is.
  const bool generational =
      run.collector == kSerial || run.collector == kParallel || run.collector == kCms;
  const bool cannot_grow = run.heap_max ? share(e.fullest_old.heap_committed, *run.heap_max) > 0.85
                                        : run.collector != kParallel;
  if (generational && cannot_grow && e.fullest_old.share() > (fullest ? fullest->share() : 0)) {
    fullest = e.fullest_old;
    space = "old generation";
  }
  if (!fullest && e.fullest_heap.used > 0) return lacking("heap limit", Lack::kSizes, run);
  if (!fullest) return Undecided{"no collection shows what is live in the whole heap"};
  if (fullest->share() < kTooFull) return {};
  // Without the limit, only a heap that stays this tight shows that it cannot grow.
  if (!run.heap_max && e.tight_full_collections < 3) {
    return lacking("heap limit", Lack::kSizes, run);
  }
  return Finding{fullest->share() >= 0.95 ? kCritical : kWarning,
                 fmt::format("The {} was {} full after it was collected ({} of {}).", space,
                             percent_text(100 * fullest->share()), size_text(fullest->used),
                             size_text(fullest->committed)),
                 "With so little room the collector runs all the time. Raise -Xmx to two or three "
                 "times the live set, or keep less.",
                 fullest->event};
}

Judgement humongous_allocation(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Summary& s = summary_of(a);
  if (s.run.collector != kG1) return {};
  constexpr std::string_view kAdvice =
      "An object of half a region or more is humongous. Raise -XX:G1HeapRegionSize to over twice "
      "the usual size of those objects, or allocate them in smaller pieces.";
  if (e.humongous.count >= 3 && e.humongous.count * 10 >= std::max(s.pauses.count, s.cycles)) {
    return finding_on(e.humongous, kWarning,
                      fmt::format("Humongous allocations set off {} of {}.", e.humongous.count,
                                  count_text(s.cycles, "collection")),
                      kAdvice);
  }
  const double filled =
      share(e.most_humongous.used, s.run.heap_max.value_or(e.most_humongous.committed));
  if (filled < 0.5) return {};
  return Finding{kWarning,
                 fmt::format("Humongous objects took {}, {} of the heap.",
                             size_text(e.most_humongous.used), percent_text(100 * filled)),
                 std::string(kAdvice), e.most_humongous.event};
}

Judgement metaspace(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const std::vector<TimedBytes>& sizes = e.metaspace.points();
  if (sizes.size() >= 4) {
    const Bytes middle = sizes[sizes.size() / 2].bytes;
    const Bytes step = std::max(sizes.front().bytes / 10, 4 * kMiB);
    if (middle >= sizes.front().bytes + step && sizes.back().bytes >= middle + step) {
      return Finding{
          kWarning,
          fmt::format("Metaspace keeps growing after classes were unloaded, from {} to {} in {}.",
                      size_text(sizes.front().bytes), size_text(sizes.back().bytes),
                      span_text(sizes.back().time - sizes.front().time)),
          "Class loaders may be leaking; `jcmd PID VM.classloader_stats` lists them.",
          e.last_metaspace, static_cast<Count>(sizes.size())};
    }
  }
  if (e.late_metaspace.count == 0) return {};
  return finding_on(e.late_metaspace, e.late_metaspace.count >= 3 ? kWarning : kNote,
                    fmt::format("Metaspace set off {} after the first minute.",
                                count_text(e.late_metaspace.count, "collection")),
                    "Set -XX:MetaspaceSize above what the program settles at. If it never settles, "
                    "look for classes that are generated at run time.");
}

Judgement premature_promotion(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Summary& s = summary_of(a);
  if (s.run.collector != kSerial && s.run.collector != kParallel && s.run.collector != kCms &&
      s.run.collector != kG1)
    return {};
  const std::optional<Bytes> promoted = s.promoted.value();
  const std::optional<Bytes> allocated = s.allocated.value();
  if (s.of(CycleKind::kYoung).cycles < 10) return {};
  if (!promoted || !allocated) return lacking("sizes of the generations", Lack::kSizes, s.run);
  if (share(*promoted, *allocated) <= 0.2) return {};

  const Fullest& after_full =
      e.fullest_old.used > 0 && s.run.collector != kG1 ? e.fullest_old : e.fullest_heap;
  if (after_full.used == 0) {
    return Undecided{"much is promoted, but no full collection shows whether it then dies"};
  }
  if (after_full.share() >= 0.2 || *promoted < 2 * after_full.used) return {};
  return Finding{
      kWarning,
      fmt::format(
          "{} of what was allocated got promoted, yet at most {} survived a full collection.",
          percent_text(100 * share(*promoted, *allocated)), size_text(after_full.used)),
      s.run.collector == kG1 ? "Objects outlive the young generation and then die. Let it grow: "
                               "raise -XX:MaxGCPauseMillis or -Xmx."
                             : "Objects outlive the young generation and then die. Enlarge it "
                               "(-Xmn) or its survivor spaces (a lower -XX:SurvivorRatio).",
      after_full.event};
}

constexpr Rule kMemoryRules[] = {
    {"out-of-memory", out_of_memory}, {"memory-leak", memory_leak},
    {"heap-too-full", heap_too_full}, {"humongous-allocation", humongous_allocation},
    {"metaspace", metaspace},         {"premature-promotion", premature_promotion},
};

}  // namespace

std::span<const Rule> memory_rules() { return kMemoryRules; }

void add_memory_evidence(Analyses& analyses) { analyses.add<MemoryEvidence>(); }

}  // namespace gcconv::hotspot
