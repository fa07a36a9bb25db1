#include "parsers/dotnet/heap_growth.h"

#include <algorithm>
#include <utility>

namespace gcconv::dotnet {

double HeapGrowth::at_recent_rate(const Space& space, Nanos span) const {
  return recent_seconds_ > 0 ? space.recent_bytes / recent_seconds_ * to_seconds(span) : 0;
}

// `has_newer_sizes` is for when a foreground GC ran since the background one took its own.
Bytes HeapGrowth::during_background(const Space& space, const GenerationSizes& sizes, Nanos unseen,
                                    bool has_newer_sizes, bool is_server) const {
  const Bytes least =
      std::max<Bytes>(sizes.after - (has_newer_sizes ? space.size : sizes.before), 0);
  const Bytes most = sizes.after - (has_newer_sizes ? space.objects : sizes.objects_before());
  if (most <= least) return least;
  const auto estimate = static_cast<Bytes>(std::clamp(
      at_recent_rate(space, unseen), static_cast<double>(least), static_cast<double>(most)));
  // Under workstation GC, recordings put the truth midway: threads are slowed while it runs.
  return is_server ? estimate : (least + estimate) / 2;
}

std::optional<HeapGrowth::Growth> HeapGrowth::take(const Collection& gc, bool is_server) {
  constexpr double kMemory = 0.5;
  constexpr std::array<std::size_t, 3> kAllocatedInto{0, 3, 4};
  const PerHeapHistory* history = gc.heap.history();
  if (history == nullptr || !gc.end) {
    interrupt();
    return std::nullopt;
  }
  const std::optional<Nanos> last_end = std::exchange(last_end_, gc.end);
  const bool has_baseline = last_end || gc.announced.number == 1;
  const bool had_foreground = gc.concurrent && last_end > gc.started;
  const bool is_measured = last_end && !had_foreground && *last_end < gc.begin;
  if (is_measured) recent_seconds_ = recent_seconds_ * kMemory + to_seconds(gc.begin - *last_end);

  Growth growth;
  for (const std::size_t generation : kAllocatedInto) {
    Space& space = spaces_[generation];
    const GenerationSizes& sizes = history->sizes[generation];
    const bool is_gen0 = generation == 0;
    // A foreground GC since the sweep has counted what there was to count.
    if (is_gen0 && gc.concurrent && !gen0_was_swept_) continue;

    Bytes seen = std::max<Bytes>(sizes.objects_before() - space.objects, 0);
    if (is_gen0 && had_foreground) seen = 0;
    if (is_gen0 && !gc.concurrent && gen0_was_swept_)
      seen = std::max(seen, sizes.before - space.size);
    if (is_measured) space.recent_bytes = space.recent_bytes * kMemory + static_cast<double>(seen);
    growth.bytes += seen;

    if (gc.concurrent) {
      const Nanos unseen = *gc.end - (had_foreground ? *last_end : gc.started);
      const bool has_newer_sizes = had_foreground && (is_gen0 || seen == 0);
      const Bytes meanwhile = during_background(space, sizes, unseen, has_newer_sizes, is_server);
      growth.bytes += meanwhile;
      if (!is_gen0) {
        growth.before_net9 += meanwhile;
        doubtful_ += std::max(at_recent_rate(space, unseen) - static_cast<double>(meanwhile), 0.0);
      }
    }
    space.size = sizes.after;
    space.objects = sizes.objects_after();
  }
  gen0_was_swept_ = false;
  counted_ += static_cast<double>(growth.bytes);
  return has_baseline ? std::optional(growth) : std::nullopt;
}

}  // namespace gcconv::dotnet
