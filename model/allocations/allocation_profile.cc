#include "model/allocations/allocation_profile.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace gcconv {
namespace {

Bytes size_class_of(std::optional<Bytes> size) {
  if (!(size >= kLeastLargeObject)) return 0;
  return std::max(kLeastLargeObject,
                  static_cast<Bytes>(std::bit_floor(static_cast<std::uint64_t>(*size))));
}

void keep_if_latest(std::vector<Allocation>& latest, const Allocation& allocation) {
  if (!latest.empty() && allocation.start.elapsed > latest.front().start.elapsed) latest.clear();
  if (latest.empty() || allocation.start.elapsed == latest.front().start.elapsed)
    latest.push_back(allocation);
}

}  // namespace

void Weight::add(const Weight& more) {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (__builtin_add_overflow(bytes, more.bytes, &bytes)) bytes = kLargest;
  if (__builtin_add_overflow(samples, more.samples, &samples)) samples = kLargest;
}

// The first cycle's figure reaches back to before a time window.
void AllocationProfile::on_cycle(const Cycle& cycle) {
  if (between_cycles_) {
    between_cycles_->add({.bytes = cycle.allocated.value_or(0)});
  } else {
    between_cycles_.emplace();
  }
}

// The heap's sizes include what is wasted at the ends of TLABs, so they get more slack.
std::optional<Bytes> AllocationProfile::total_if_samples_fall_short() const {
  constexpr double kLeastSampledShare = 0.75;
  Weight counted;
  for (const auto& [thread, weight] : thread_totals) counted.add(weight);
  if (static_cast<double>(sampled.bytes) < kLeastSampledShare * static_cast<double>(counted.bytes))
    return counted.bytes;
  if (between_cycles_ && sampled.bytes < between_cycles_->bytes / 2) return between_cycles_->bytes;
  return std::nullopt;
}

void AllocationProfile::on_allocation(const Allocation& allocation) {
  if (!table_) table_ = allocation.table->shared_from_this();
  const Weight weight{allocation.bytes.value_or(0), 1};
  switch (allocation.kind) {
    case AllocationKind::kSample:
      samples[{allocation.type, allocation.stack, size_class_of(allocation.object_bytes)}].add(
          weight);
      samples_by_thread[allocation.thread].add(weight);
      sampled.add(weight);
      heaviest_sample = std::max(heaviest_sample, weight.bytes);
      has_object_sizes |= allocation.object_bytes.has_value();
      break;
    case AllocationKind::kThreadTotal:
      thread_totals[allocation.thread].add({.bytes = weight.bytes});
      break;
    case AllocationKind::kSurvivor:
      keep_if_latest(survivors, allocation);
      break;
    case AllocationKind::kCensus:
      keep_if_latest(census, allocation);
      break;
  }
}

}  // namespace gcconv
