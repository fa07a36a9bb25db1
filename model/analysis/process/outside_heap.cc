#include "model/analysis/process/outside_heap.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/core/summary.h"
#include "model/analysis/liveset/steady_rise.h"
#include "model/analysis/process/process_use.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// The most that the heap had been up to the first collection after `time`.
Bytes heap_around(Nanos time, Points heap_sizes) {
  const std::size_t until_next = before_time(heap_sizes, time).size() + 1;
  return highest_of(heap_sizes.first(std::min(until_next, heap_sizes.size())));
}

}  // namespace

const Threshold& least_growth_for(const Stretch& rise) {
  return is_in_warm_up(rise.points.front().time) ? kGrowthInWarmUp : kNativeGrowth;
}

void HeapPeaks::on_cycle(const Cycle& cycle) {
  const std::optional<Bytes> most = std::max(cycle.heap.before, cycle.heap.committed);
  if (most && cycle.start.elapsed) sizes.add({*cycle.start.elapsed, *most});
}

std::vector<TimedBytes> less_the_heap(Points totals, Points heap_sizes) {
  std::vector<TimedBytes> rest;
  if (heap_sizes.empty()) return rest;
  for (const TimedBytes total : totals) {
    const Bytes heap = heap_around(total.time, heap_sizes);
    if (total.bytes > heap) rest.push_back({total.time, total.bytes - heap});
  }
  return rest;
}

std::optional<RiseOutsideHeap> find_rise_outside_heap(const Analyses& a, Bytes most_unseen) {
  const Points totals = a.get<ProcessUse>().private_memory.points();
  const Points heap = a.get<HeapPeaks>().sizes.points();
  const std::optional<Stretch> rise = rise_at_end(
      less_the_heap(totals, heap), summary_of(a).duration.value_or(Nanos{}), kNativeGrowth.value);
  if (!rise || !least_growth_for(*rise).passed_by(rise->rise())) return std::nullopt;

  const Bytes heap_growth = highest_of(heap) - heap_around(rise->points.front().time, heap);
  const Points since_collection = from_time(totals, heap.back().time);
  const Bytes unseen = since_collection.empty()
                           ? 0
                           : std::clamp<Bytes>(totals.back().bytes - since_collection.front().bytes,
                                               0, 2 * highest_of(heap) + most_unseen);
  const double beyond_heap = rise->rise() - static_cast<double>(heap_growth + unseen);
  return RiseOutsideHeap{*rise, !least_growth_for(*rise).passed_by(beyond_heap)};
}

// The kernel drops mapped files before it kills, but the runtime's own code must stay.
std::optional<Bytes> peak_footprint(const Analyses& a) {
  constexpr Bytes kMostForCode = 128 * kMiB;
  const auto& use = a.get<ProcessUse>();
  if (use.private_memory.points().empty() || !use.resident_peak) return std::nullopt;
  const Bytes own = highest_of(use.private_memory.points());
  return std::clamp(*use.resident_peak, own, own + kMostForCode);
}

bool use_measured_container(Sizing& sizing, const Analyses& a) {
  constexpr double kMargin = 1.25;
  constexpr Bytes kStep = 16 * kMiB;
  const std::optional<Bytes> peak = peak_footprint(a);
  const std::optional<Bytes> heap = summary_of(a).heap_before_max;
  // A peak under the heap's own was missed between two samples.
  if (!heap || peak <= heap || !summary_of(a).run.covers.process) return false;
  if (const auto found = find_rise_outside_heap(a, 0)) {
    for (HeapForecast& row : sizing.heaps) row.container_limit.reset();
    sizing.notes.push_back(fmt::format(
        "No container limit is safe: the memory beyond the heap was still rising, by {}/s to {}.",
        size_text(found->rise.bytes_per_second), size_text(found->rise.size())));
    return true;
  }
  // Committed pages need not be resident, so only the heap in use is sure to be in the peak.
  const Bytes outside = *peak - *heap;
  const auto added = static_cast<Bytes>(kMargin * static_cast<double>(outside));
  for (HeapForecast& row : sizing.heaps)
    row.container_limit = ((row.heap + added) / kStep + 1) * kStep;
  sizing.container_bound = Bound::kEstimate;
  sizing.notes.push_back(
      fmt::format("The process took up to {}, which is {} more than the most heap in use. With a "
                  "quarter more for that, its container needs {} besides the heap.",
                  size_text(*peak), size_text(outside), size_text(added)));
  return true;
}

}  // namespace gcconv
