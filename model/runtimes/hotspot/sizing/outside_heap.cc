#include "model/runtimes/hotspot/sizing/outside_heap.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/liveset/stretch.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/evidence/heap_evidence.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr double kMargin = 1.25;
constexpr Bytes kUnseen = 192 * kMiB;       // threads, compiled code and buffers
constexpr double kCollectorsTables = 0.06;  // of the heap

// It is still rising if it has done so for this share of the run, and by more than a JVM's
// compilers and class loaders add as they finish warming up.
constexpr double kLastingShare = 1.0 / 3;
constexpr double kMoreThanWarmUp = 16.0 * kMiB;
constexpr std::size_t kFewestSizes = 4;

// A sample lies between two collections, so the heap may have grown up to the next one's.
std::vector<TimedBytes> less_the_heap(Points totals, Points heap_sizes) {
  std::vector<TimedBytes> rest;
  if (heap_sizes.empty()) return rest;
  for (const TimedBytes total : totals) {
    const std::size_t until_next = before_time(heap_sizes, total.time).size() + 1;
    const Bytes heap = highest_of(heap_sizes.first(std::min(until_next, heap_sizes.size())));
    if (total.bytes > heap) rest.push_back({total.time, total.bytes - heap});
  }
  return rest;
}

// In bytes for each second.
std::optional<double> rise_at_end(Points sizes, Nanos run) {
  for (const Stretch& rise : stretches_of(sizes, kFewestSizes, 0)) {
    if (rise.length() >= kLastingShare * run && rise.rise() >= kMoreThanWarmUp &&
        rises_steadily(rise, run))
      return rise.bytes_per_second;
  }
  return std::nullopt;
}

bool maps_pages_thrice(const Analyses& a) {
  const Summary& s = summary_of(a);
  const std::optional<bool> stated = settings_of(a).is_on("ZGenerational");
  return s.run.collector == kZgc && s.of(CycleKind::kYoung).cycles == 0 &&
         !stated.value_or(is_at_least(Jdk::kGenerationalZgcByDefault, s.run));
}

std::optional<std::string> why_it_has_no_bound(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Points heap = e.heap_committed.points();
  const Points resident = maps_pages_thrice(a) ? Points() : e.resident.points();
  // The resident part of the heap lies between the most that was used and what is committed. A rise
  // can hide in the gap to either, so both are tried.
  const std::pair<std::string_view, std::vector<TimedBytes>> measures[] = {
      {"what native memory tracking saw outside the heap", less_the_heap(e.tracked.points(), heap)},
      {"the resident size beyond the committed heap", less_the_heap(resident, heap)},
      {"the resident size beyond the heap in use", less_the_heap(resident, e.heap_used.points())},
      {"metaspace", a.get<HeapEvidence>().metaspace.points()}};
  for (const auto& [what, sizes] : measures) {
    if (const std::optional<double> rate = rise_at_end(sizes, *summary_of(a).duration)) {
      return fmt::format("No container limit is safe: {} was still rising, by {}/s to {}.", what,
                         size_text(*rate), size_text(sizes.back().bytes));
    }
  }
  return std::nullopt;
}

}  // namespace

OutsideHeap outside_heap_of(const Analyses& a) {
  if (std::optional<std::string> why = why_it_has_no_bound(a)) return {.note = std::move(*why)};
  const Summary& s = summary_of(a);
  const Bytes heap = s.heap_committed_max.value_or(kMaxBytes);
  const Points tracked = a.get<MemoryEvidence>().tracked.points();
  const Bytes seen = tracked.empty() ? 0 : highest_of(tracked) - heap;
  const Bytes resident = maps_pages_thrice(a) ? 0 : s.run.peak_working_set.value_or(0) - heap;
  if (seen > 0 && seen >= resident) {
    return {
        kMargin * static_cast<double>(seen), 0, Bound::kEstimate,
        fmt::format("The container limit adds the {} that native memory tracking saw outside the "
                    "heap, and a quarter more; that misses what native libraries allocate.",
                    size_text(seen))};
  }
  const double assumed = kMargin * static_cast<double>(s.metadata_max.value_or(0)) + kUnseen;
  if (resident > 0 && (seen > 0 || kMargin * static_cast<double>(resident) > assumed)) {
    return {kMargin * static_cast<double>(resident), 0, Bound::kAtLeast,
            fmt::format("The container limit adds the {} by which the resident size passed the "
                        "committed heap, and a quarter more. It is too low if a part of the heap "
                        "was never touched.",
                        size_text(resident))};
  }
  if (!s.metadata_max) return {};
  return {assumed, kCollectorsTables, Bound::kAtLeast,
          fmt::format("The container limit adds the {} of metaspace and a quarter more, 6% of the "
                      "heap for the collector, and an "
                      "assumed {} for threads, compiled code and buffers. This input does not show "
                      "those, and they can take far more; JFR with "
                      "-XX:NativeMemoryTracking=summary does.",
                      size_text(*s.metadata_max), size_text(kUnseen))};
}

}  // namespace gcconv::hotspot
