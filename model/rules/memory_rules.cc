#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/rules/rule.h"

namespace gcconv {
namespace {

using enum Collector;
using enum Severity;

double share(Bytes part, Bytes whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

Event at_elapsed(Nanos elapsed, const Position& where, const Run& run) {
  return {.start = run.first.shifted(elapsed - *run.first.elapsed), .where = where};
}

Judgement out_of_memory(const Evidence& e) {
  if (!e.out_of_memory) return {};
  return Finding{
      kCritical,
      "The collector could not satisfy an allocation, and the program got an OutOfMemoryError.",
      "Raise -Xmx, or find what fills the heap with -XX:+HeapDumpOnOutOfMemoryError.",
      *e.out_of_memory};
}

Judgement memory_leak(const Evidence& e) {
  const Summary& s = e.summary;
  if (s.run.collector == kEpsilon) return {};
  if (!s.duration) return lacking("timestamps", Detail::kTimestamps, s.run);
  if (!s.live) {
    return Undecided{
        "the old generation was collected too seldom after warm-up; a longer run would tell"};
  }
  if (!s.live->bytes_per_second) {
    return Undecided{"the heap's floor is too uneven to show a trend; a longer run would tell"};
  }
  if (!s.live->rising) return {};

  const LiveTrend& live = *s.live;
  std::string message =
      fmt::format("The live set grows by {}/s, from {} to {} in {}.",
                  size_text(*live.bytes_per_second), size_text(live.first.bytes),
                  size_text(live.last.bytes), span_text(live.last.time - live.first.time));
  const bool dotnet = s.run.runtime == Runtime::kDotnet;
  const std::optional<Bytes> configured = s.run.heap_max ? s.run.heap_max : s.run.heap_max_estimate;
  const std::optional<Bytes> limit = configured || dotnet ? configured : s.heap_committed_max;
  Severity severity = kWarning;
  if (limit) {
    const double seconds_left =
        static_cast<double>(std::max<Bytes>(*limit - live.last.bytes, 0)) / *live.bytes_per_second;
    message +=
        fmt::format(" At that rate the {} {} is full in {}.", size_text(*limit),
                    configured ? "heap" : "of heap committed so far", seconds_text(seconds_left));
    if (configured && seconds_left < 3600) severity = kCritical;
  } else {
    message +=
        " The input does not give the heap's limit, so it cannot tell when the heap is full.";
  }
  return Finding{
      severity, message,
      dotnet ? "Take two dumps some minutes apart (`dotnet-gcdump collect`), and look for the "
               "types that grew."
             : "Take two class histograms some minutes apart (`jcmd PID GC.class_histogram`), and "
               "look for the classes that grew. A larger heap only delays the failure.",
      at_elapsed(live.last.time, live.where, s.run), live.points};
}

// Against the configured limit where it is known. Otherwise against the committed size, which most
// collectors enlarge after a full collection if they can. Parallel does not.
std::optional<Fullest> fullest_heap(const Evidence& e) {
  const Summary& s = e.summary;
  std::optional<Fullest> fullest;
  const auto consider = [&](Fullest candidate) {
    if (s.run.heap_max) candidate.committed = *s.run.heap_max;
    if (candidate.used > 0 && candidate.committed > 0 &&
        (!fullest || candidate.share() > fullest->share()))
      fullest = candidate;
  };
  if (s.run.heap_max || s.run.collector != kParallel) consider(e.fullest_heap);
  consider(e.most_live);
  if (s.live && !fullest) {
    consider(
        {.used = s.live->last.bytes, .event = at_elapsed(s.live->last.time, s.live->where, s.run)});
  }
  return fullest;
}

Judgement heap_too_full(const Evidence& e) {
  constexpr double kTooFull = 0.8;
  const Run& run = e.summary.run;
  if (run.runtime == Runtime::kDotnet || run.collector == kEpsilon) return {};

  std::optional<Fullest> fullest = fullest_heap(e);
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
  if (!fullest && e.fullest_heap.used > 0) return lacking("heap limit", Detail::kSizes, run);
  if (!fullest) return Undecided{"no collection shows what is live in the whole heap"};
  if (fullest->share() < kTooFull) return {};
  // Without the limit, only a heap that stays this tight shows that it cannot grow.
  if (!run.heap_max && e.tight_full_collections < 3) {
    return lacking("heap limit", Detail::kSizes, run);
  }
  return Finding{fullest->share() >= 0.95 ? kCritical : kWarning,
                 fmt::format("The {} was {} full after it was collected ({} of {}).", space,
                             percent_text(100 * fullest->share()), size_text(fullest->used),
                             size_text(fullest->committed)),
                 "With so little room the collector runs all the time. Raise -Xmx to two or three "
                 "times the live set, or keep less.",
                 fullest->event};
}

Judgement humongous_allocation(const Evidence& e) {
  const Summary& s = e.summary;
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

Judgement metaspace(const Evidence& e) {
  if (e.summary.run.runtime == Runtime::kDotnet) return {};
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

Judgement premature_promotion(const Evidence& e) {
  const Summary& s = e.summary;
  if (s.run.collector != kSerial && s.run.collector != kParallel && s.run.collector != kCms &&
      s.run.collector != kG1)
    return {};
  const std::optional<Bytes> promoted = s.promoted.value();
  const std::optional<Bytes> allocated = s.allocated.value();
  if (s.of(CycleKind::kYoung).cycles < 10) return {};
  if (!promoted || !allocated) return lacking("sizes of the generations", Detail::kSizes, s.run);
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

Judgement pinning(const Evidence& e) {
  if (e.pinned_gen0.count < 3 || e.pinned_gen0.count * 4 < e.summary.cycles) return {};
  const DotnetDetails& worst = *e.pinned_gen0.worst.dotnet;
  return finding_on(
      e.pinned_gen0, kWarning,
      fmt::format(
          "After {}, gen0 was mostly free space that could not be given up, such as {} around {}.",
          count_text(e.pinned_gen0.count, "collection"), size_text(*worst.gen0_free_after),
          count_text(*worst.pinned_objects, "pinned object")),
      "Pin for less time, or reuse long-lived buffers; from .NET 5, GC.AllocateArray(n, pinned: "
      "true) keeps them out of gen0.");
}

constexpr Rule kMemoryRules[] = {
    {"out-of-memory", out_of_memory},
    {"memory-leak", memory_leak},
    {"heap-too-full", heap_too_full},
    {"humongous-allocation", humongous_allocation},
    {"metaspace", metaspace},
    {"premature-promotion", premature_promotion},
    {"pinning", pinning},
};

}  // namespace

std::span<const Rule> memory_rules() { return kMemoryRules; }

}  // namespace gcconv
