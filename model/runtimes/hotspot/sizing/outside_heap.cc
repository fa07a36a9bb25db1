#include "model/runtimes/hotspot/sizing/outside_heap.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/liveset/steady_rise.h"
#include "model/analysis/liveset/stretch.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/evidence/class_evidence.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr double kMargin = 1.25;
constexpr Bytes kUnseen = 192 * kMiB;       // threads, compiled code and buffers
constexpr double kCollectorsTables = 0.06;  // of the heap

// More than a JVM's compilers and class loaders add as they finish warming up.
constexpr double kMoreThanWarmUp = 16.0 * kMiB;

std::optional<std::string> why_it_has_no_bound(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Points heap = e.heap_committed.points();
  const Points resident = resident_sizes(a);
  // The resident part of the heap lies between the most that was used and what is committed. A rise
  // can hide in the gap to either, so both are tried.
  const std::pair<std::string_view, std::vector<TimedBytes>> measures[] = {
      {"what native memory tracking saw outside the heap", less_the_heap(e.tracked.points(), heap)},
      {"the resident size beyond the committed heap", less_the_heap(resident, heap)},
      {"the resident size beyond the heap in use", less_the_heap(resident, e.heap_used.points())},
      {"the memory of direct buffers", e.direct_buffers.points()},
      {"metaspace", a.get<ClassEvidence>().kept.points()}};
  for (const auto& [what, sizes] : measures) {
    if (const std::optional<Stretch> rise =
            rise_at_end(sizes, *summary_of(a).duration, kMoreThanWarmUp)) {
      return fmt::format("No container limit is safe: {} was still rising, by {}/s to {}.", what,
                         size_text(rise->bytes_per_second), size_text(sizes.back().bytes));
    }
  }
  return std::nullopt;
}

}  // namespace

OutsideHeap outside_heap_of(const Analyses& a) {
  if (std::optional<std::string> why = why_it_has_no_bound(a)) return {.note = std::move(*why)};
  const Summary& s = summary_of(a);
  const auto [seen, resident] = seen_outside_heap(a);
  if (seen > 0 && seen >= resident) {
    return {
        kMargin * static_cast<double>(seen), 0, Bound::kEstimate,
        fmt::format("The container limit adds the {} that native memory tracking saw outside the "
                    "heap, and a quarter more; that misses what native libraries allocate.",
                    size_text(seen))};
  }
  const double assumed = kMargin * static_cast<double>(s.metadata_max.value_or(0)) + kUnseen;
  if (const std::optional<Bytes> peak = peak_footprint(a); peak && s.heap_before_max) {
    const auto between = static_cast<Bytes>(assumed / kMargin);
    const Bytes most = std::max(*peak - *s.heap_before_max, resident);
    const Bytes outside = std::clamp(between, resident, most);
    return {
        kMargin * static_cast<double>(outside), 0, Bound::kEstimate,
        fmt::format("The process took up to {}, of which {} to {} was outside the heap. The "
                    "container limit adds {}, and a quarter more.",
                    size_text(*peak), size_text(resident), size_text(most), size_text(outside))};
  }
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
                      "those, and they can take far more; `gcconv record` does.",
                      size_text(*s.metadata_max), size_text(kUnseen))};
}

}  // namespace gcconv::hotspot
