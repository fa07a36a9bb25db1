#include "parsers/jfr/allocation_reader.h"

#include <algorithm>
#include <utility>

namespace gcconv::jfr {
namespace {

std::optional<Bytes> size_in(const StructView& event, std::string_view field) {
  const std::optional<Bytes> size = event.number(field);
  if (size && !plausible_size(*size)) throw Malformed("an allocation has an impossible size");
  return size;
}

}  // namespace

// Samples and TLAB events describe the same bytes. The second are not throttled, so they win.
void AllocationReader::read(Chunk& chunk, Reading& reading, const Take& take) {
  constexpr Nanos kLongestRotation = std::chrono::milliseconds(10);
  if (chunk.header().uptime - std::exchange(recorded_until_, chunk.header().end_uptime()) >
      kLongestRotation)
    forget_threads();
  const bool by_tlabs =
      chunk.holds(EventType::kInNewTlab) || !chunk.holds(EventType::kAllocationSample);
  const bool was_full = table_->is_full();
  names_.emplace(*table_);
  take_ = &take;
  chunk.for_each_allocation([&](EventType type, Nanos time, const StructView& event) {
    if (type == EventType::kAllocationSample && !by_tlabs) read_throttled_sample(event, time);
    if (type == EventType::kInNewTlab) read_sample(event, "tlabSize", time);
    if (type == EventType::kOutsideTlab && by_tlabs) read_sample(event, "allocationSize", time);
    if (type == EventType::kThreadCounter) read_counter(event, time);
    if (type == EventType::kSurvivor) read_survivor(event, time, chunk.header().ticks);
    if (type == EventType::kCensus) read_census(event, time);
    if (type == EventType::kThreadStart && sampled_or_started_.size() < kMaxThreads)
      sampled_or_started_.insert(event.key("thread"));
  });
  names_.reset();
  take_ = nullptr;
  if (table_->is_full() && !was_full) reading.report(Problem::kNotice, StackTable::why_full());
}

// After a gap, the first weights and counts reach back into it, as at a recording's start.
void AllocationReader::forget_threads() {
  sampled_or_started_.clear();
  counters_.clear();
  first_reading_.reset();
  carriers_before_.clear();
}

void AllocationReader::emit(Allocation allocation, Nanos time) {
  allocation.table = table_.get();
  (*take_)(allocation, time);
}

void AllocationReader::read_sample(const StructView& event, std::string_view weight, Nanos time) {
  const std::optional<Bytes> bytes = size_in(event, weight);
  if (!bytes) return;
  has_samples_ = true;
  emit({.bytes = bytes,
        .object_bytes = size_in(event, "allocationSize"),
        .type = names_->type(event, "objectClass"),
        .thread = names_->thread(event, "eventThread").name,
        .stack = names_->stack(event, "stackTrace")},
       time);
}

// A weight is all that the thread allocated since its last sample. So its first can reach back to
// long before the recording, unless the thread began during it.
void AllocationReader::read_throttled_sample(const StructView& event, Nanos time) {
  const bool reaches_back = names_->thread(event, "eventThread").is_virtual
                                ? is_first_of_carrier(event.number("weight").value_or(0))
                                : sampled_or_started_.size() < kMaxThreads &&
                                      sampled_or_started_.insert(event.key("eventThread")).second;
  if (!reaches_back) read_sample(event, "weight", time);
}

// The weight of a virtual thread's sample is counted by its carrier, which the event does not name.
// A carrier's first is at least what it had allocated before the recording.
bool AllocationReader::is_first_of_carrier(Bytes weight) {
  const auto larger = carriers_before_.upper_bound(weight);
  if (larger == carriers_before_.begin()) return false;
  carriers_before_.erase(std::prev(larger));
  return true;
}

// All threads are read at once, at each end of a chunk. One that was not there at first began
// since.
void AllocationReader::read_counter(const StructView& event, Nanos time) {
  constexpr Nanos kOneReading = std::chrono::milliseconds(10);
  const std::optional<Bytes> allocated = size_in(event, "allocated");
  if (!allocated || counters_.size() == kMaxThreads) return;
  if (!first_reading_) first_reading_ = time;
  const Symbol thread = names_->thread(event, "thread").name;
  const bool is_first_reading = time - *first_reading_ < kOneReading;
  const auto [entry, is_new] = counters_.try_emplace(
      event.key("thread"), Counter{*first_reading_, is_first_reading ? *allocated : 0});
  if (is_new && is_first_reading && *allocated > 0 && thread.view().starts_with("ForkJoinPool-"))
    carriers_before_.insert(*allocated);

  const Counter before = std::exchange(entry->second, {time, *allocated});
  if (*allocated <= before.allocated) return;
  emit({.kind = AllocationKind::kThreadTotal,
        .bytes = *allocated - before.allocated,
        .thread = thread},
       before.time);
}

void AllocationReader::read_survivor(const StructView& event, Nanos time, TickRate ticks) {
  const Nanos born = ticks.to_nanos(event.number("allocationTime").value_or(-1));
  emit({.kind = AllocationKind::kSurvivor,
        .object_bytes = size_in(event, "objectSize"),
        .age = born >= Nanos{} && born <= time ? std::optional(time - born) : std::nullopt,
        .type = names_->type(event.get("object"), "type"),
        .thread = names_->thread(event, "eventThread").name,
        .stack = names_->stack(event, "stackTrace"),
        .path = names_->path(event)},
       time);
}

// All counts after one collection get the time of the first.
void AllocationReader::read_census(const StructView& event, Nanos time) {
  if (const auto id = event.number("gcId"); std::exchange(census_id_, id) != id)
    census_time_ = time;
  emit({.kind = AllocationKind::kCensus,
        .bytes = size_in(event, "totalSize"),
        .objects = size_in(event, "count"),
        .type = names_->type(event, "objectClass")},
       census_time_);
}

}  // namespace gcconv::jfr
