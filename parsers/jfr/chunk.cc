#include "parsers/jfr/chunk.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parsers/jfr/run_facts.h"

namespace gcconv::jfr {
namespace {

constexpr std::size_t kWindow = 128 * kKiB;     // stays in the processor's cache
constexpr std::size_t kUsualChunk = 16 * kMiB;  // room for this much is reserved, not touched
constexpr std::size_t kMaxFaults = 1000;    // records; past this, the rest of a chunk is given up
constexpr std::size_t kMaxRecordHead = 18;  // a size and a type id

// Where a chunk begins in `bytes`, other than at their start.
std::optional<std::size_t> next_chunk_in(std::string_view bytes) {
  for (std::size_t at = 0; (at = bytes.find(FormatVersion::kMagic, at + 1)) != bytes.npos;) {
    if (begins_chunk(bytes.substr(at)) && !bytes.substr(0, at).ends_with(kBeforeCopiedHeader))
      return at;
  }
  return std::nullopt;
}

std::string_view require(BufferedInput& input, std::size_t size) {
  const std::string_view bytes = input.peek(size);
  if (bytes.size() == size) return bytes;
  throw CutOff(input.offset() + next_chunk_in(bytes).value_or(bytes.size()));
}

// Up to the end of the record at `offset`, or to `limit` if that comes first.
std::string_view through_record(BufferedInput& input, std::size_t offset, std::size_t limit) {
  const std::string_view head = require(input, std::min(offset + kMaxRecordHead, limit));
  const std::uint64_t size = ByteCursor(head.substr(offset)).varint();
  if (size > limit - offset) throw Malformed("a record's size is impossible");
  return require(input, offset + static_cast<std::size_t>(size));
}

ByteCursor metadata_body(BufferedInput& input, const ChunkHeader& header) {
  const Record record =
      record_at(through_record(input, header.metadata_offset, header.size), header.metadata_offset);
  if (record.type_id != Record::kMetadata) throw Malformed("its metadata is missing");
  return record.body;
}

// A thread writes its events as they end, so they come in long runs in which each is at most a few
// places from where it belongs. This tidies each run and then merges them. With std::stable_sort in
// its place, a summary of a G1 recording of 10,560 pauses took 8% more instructions (376 million
// against 349).
void sort_by_start(std::vector<Chunk::Store::Entry>& events) {
  constexpr std::size_t kNear = 32;
  std::vector<std::size_t> runs = {0};  // where each begins
  for (std::size_t i = 1; i < events.size(); ++i) {
    if (events[i - 1].start_ticks <= events[i].start_ticks) continue;
    const Chunk::Store::Entry moved = events[i];
    if (i - runs.back() > kNear && events[i - kNear].start_ticks > moved.start_ticks) {
      runs.push_back(i);
      continue;
    }
    std::size_t at = i;
    for (; at > runs.back() && events[at - 1].start_ticks > moved.start_ticks; --at) {
      events[at] = events[at - 1];
    }
    events[at] = moved;
  }
  const auto run = [&](std::size_t index) {
    return index < runs.size() ? events.begin() + static_cast<std::ptrdiff_t>(runs[index])
                               : events.end();
  };
  const auto start = &Chunk::Store::Entry::start_ticks;
  for (std::size_t width = 1; width < runs.size(); width *= 2) {
    for (std::size_t i = 0; i + width < runs.size(); i += 2 * width) {
      // Only the parts that overlap in time have to move.
      const auto middle = run(i + width);
      std::ranges::inplace_merge(
          std::ranges::upper_bound(run(i), middle, middle->start_ticks, {}, start), middle,
          std::ranges::lower_bound(middle, run(i + 2 * width), middle[-1].start_ticks, {}, start),
          {}, start);
    }
  }
}

}  // namespace

Chunk::Chunk(BufferedInput& input, Store& store, Reading& reading)
    : offset_(input.offset()),
      store_(store),
      reading_(reading),
      header_(read_chunk_header(require(input, ChunkHeader::kSize))),
      metadata_(metadata_body(input, header_)),
      decoder_(metadata_, header_.ticks, reading) {
  store_.bodies.clear();
  store_.events.clear();
  store_.checkpoints.clear();
  store_.bodies.reserve(std::min(header_.size, kUsualChunk));
  store_.events.reserve(std::min(header_.size, kUsualChunk) / 64);
  sift(input);

  if (reading.wants().allocations || holds(EventType::kSystemGc)) decoder_.keep_all_pools();
  for (const Store::Entry& checkpoint : store_.checkpoints) {
    if (faults_ > kMaxFaults) break;
    try {
      decoder_.add_checkpoint(body_of(checkpoint));
    } catch (const Malformed& fault) {
      report(Problem::kDamaged, checkpoint.offset, fault.what(), "some names may be missing");
    }
  }
  sort_by_start(store_.events);
}

// Passes over the records, and copies the wanted ones to the store.
void Chunk::sift(BufferedInput& input) {
  input.consume(ChunkHeader::kSize);
  for (std::size_t offset = ChunkHeader::kSize; offset < header_.size;) {
    const std::size_t left = header_.size - offset;
    std::size_t used = 0;
    try {
      sift_window(require(input, std::min(left, kWindow)), offset, used);
      // The first record is larger than a window.
      if (used == 0) sift_window(through_record(input, 0, left), offset, used);
      if (used == 0) throw Malformed("a record's size is impossible");
    } catch (const Malformed& fault) {
      // The chain of a chunk that was cut short breaks soon after it runs into the next one.
      if (const auto next = next_chunk_in(input.peek(std::min(left, used + kWindow)))) {
        input.consume(*next);
        throw CutOff(input.offset());
      }
      report(Problem::kUnreadData, offset + used, fault.what(),
             "the rest of that chunk was skipped");
      intact_ = false;
      return;
    }
    input.consume(used);
    offset += used;
  }
}

// Sets `used` to the end of the last record that lies wholly in the window.
void Chunk::sift_window(std::string_view window, std::size_t offset, std::size_t& used) {
  const bool is_last = offset + window.size() == header_.size;
  std::size_t at = 0;
  while (at < window.size()) {
    // Nearly all records are small events of the JVM's own, and most of those are not wanted.
    const auto size = static_cast<std::uint8_t>(window[at]);
    if (size >= 2 && size < 0x80 && size <= window.size() - at) {
      const auto id = static_cast<std::uint8_t>(window[at + 1]);
      if (id > Record::kCheckpoint && id < 0x80 && decoder_.plan_for(id) == nullptr) {
        at += size;
        continue;
      }
    }
    used = at;
    const std::string_view rest = window.substr(at);
    if (!is_last) {
      if (rest.size() < kMaxRecordHead) return;
      const std::uint64_t claimed = ByteCursor(rest).varint();
      if (claimed > rest.size() && claimed <= header_.size - offset - at) return;
    }
    const Record record = record_at(window, at);
    EventDecoder::Plan* plan = decoder_.plan_for(record.type_id);
    if (plan != nullptr || record.type_id == Record::kCheckpoint) {
      keep(record.body, offset + at, plan);
    }
    at += record.size;
  }
  used = at;
}

void Chunk::keep(ByteCursor body, std::size_t offset, EventDecoder::Plan* plan) {
  if (faults_ > kMaxFaults) return;
  std::int64_t start_ticks = 0;
  if (plan != nullptr) {
    try {
      start_ticks = EventDecoder::take_start_ticks(body, *plan);
    } catch (const Malformed& fault) {
      report(problem_of_skipping(plan->type), offset, fault.what(), "that event was skipped");
      return;
    }
    if (!held_[index_of(plan->type)]) note_first_of(plan->type);
  }
  (plan != nullptr ? store_.events : store_.checkpoints)
      .push_back({.start_ticks = start_ticks,
                  .plan = plan,
                  .at = static_cast<std::uint32_t>(store_.bodies.size()),
                  .size = static_cast<std::uint32_t>(body.rest().size()),
                  .offset = static_cast<std::uint32_t>(offset)});
  store_.bodies.append(body.rest());
}

void Chunk::note_first_of(EventType type) {
  held_.set(index_of(type));
  // Only Shenandoah needs the parts of its pauses for more than a list of phases.
  const bool rules_out_shenandoah =
      type == EventType::kG1HeapSummary || type == EventType::kParallelHeapSummary;
  if (rules_out_shenandoah && !reading_.wants().phases) {
    decoder_.stop_wanting(EventType::kPauseLevel1);
  }
}

ByteCursor Chunk::body_of(const Store::Entry& entry) const {
  return ByteCursor({store_.bodies.data() + entry.at, entry.size});
}

bool Chunk::has_gc_data() const {
  return std::ranges::any_of(kEventSpecs, [&](const EventSpec& spec) {
    return held_[index_of(spec.type)] && is_gc_data(spec.type);
  });
}

// The header has the chunk's length by the wall clock, and its last checkpoint is written at its
// end and has the ticks. That is some milliseconds late, so only a clear difference counts.
double Chunk::drift() const {
  using namespace std::chrono_literals;
  constexpr double kMostDrift = 0.01;
  constexpr std::size_t kLongestVarint = 9;
  if (header_.ticks.is_nanoseconds() || !header_.finished || header_.duration < 10s ||
      store_.checkpoints.empty() || store_.checkpoints.back().size < kLongestVarint ||
      !plausible(header_.start + 2 * header_.duration))
    return 0;
  const auto ticks = static_cast<std::int64_t>(body_of(store_.checkpoints.back()).varint());
  const Nanos gained = header_.end_uptime() - std::min(header_.ticks.to_nanos(ticks), kMaxElapsed);
  const double drift = to_seconds(gained) / to_seconds(header_.duration);
  return std::chrono::abs(gained) > 50ms && std::abs(drift) < kMostDrift ? drift : 0;
}

bool Chunk::next(Event& event) {
  while (next_ < store_.events.size() && faults_ <= kMaxFaults) {
    const Store::Entry& entry = store_.events[next_++];
    if (!has_stack_or_names(spec_of(entry.plan->type).need) && decode(entry, event)) return true;
  }
  return false;
}

bool Chunk::has_allocations() const {
  using enum EventType;
  return std::ranges::any_of(
      std::array{kAllocationSample, kInNewTlab, kOutsideTlab, kSurvivor, kCensus},
      [&](EventType type) { return holds(type); });
}

void Chunk::for_each_allocation(const TakeStruct& take) {
  for_each_struct(
      [](EventType type) {
        return spec_of(type).need == Need::kAllocations || type == EventType::kAllocationSample;
      },
      take);
}

void Chunk::for_each_call(const TakeStruct& take) {
  for_each_struct([](EventType type) { return spec_of(type).need == Need::kCalls; }, take);
}

void Chunk::for_each_struct(bool (*is_chosen)(EventType), const TakeStruct& take) {
  for (const Store::Entry& entry : store_.events) {
    const EventDecoder::Plan& plan = *entry.plan;
    if (faults_ > kMaxFaults) return;
    if (!is_chosen(plan.type)) continue;
    try {
      const Nanos time = header_.ticks.to_nanos(entry.start_ticks);
      if (!plausible(time)) throw Malformed("an event has an impossible time");
      const auto fields = std::span(plan.layout->fields).subspan(plan.start_is_first ? 1 : 0);
      take(plan.type, time, StructView(decoder_.pools(), fields, body_of(entry)));
    } catch (const Malformed& fault) {
      report(Problem::kDamaged, entry.offset, fault.what(), "that event was skipped");
    }
  }
}

std::optional<Event> Chunk::first(EventType type) {
  if (!held_[index_of(type)]) return std::nullopt;
  const auto found = std::ranges::find(store_.events, type,
                                       [](const Store::Entry& entry) { return entry.plan->type; });
  Event event;
  return decode(*found, event) ? std::optional(std::move(event)) : std::nullopt;
}

bool Chunk::decode(const Store::Entry& entry, Event& event) {
  try {
    const std::string_view left_out =
        decoder_.decode(entry.start_ticks, body_of(entry), *entry.plan, event);
    if (!left_out.empty()) {
      report(Problem::kDamaged, entry.offset,
             fmt::format("{} has an impossible {}", spec_of(event.type).name, left_out),
             "that value was left out");
    }
    return true;
  } catch (const Malformed& fault) {
    report(problem_of_skipping(entry.plan->type), entry.offset, fault.what(),
           "that event was skipped");
    return false;
  }
}

void Chunk::report(Problem problem, std::size_t offset, std::string_view what,
                   std::string_view consequence) {
  reading_.report(problem, fmt::format("byte {}: {}; {}", offset_ + offset, what, consequence));
  if (++faults_ > kMaxFaults) {
    reading_.report(
        Problem::kUnreadData,
        fmt::format("the rest of a chunk with over {} damaged records was skipped", kMaxFaults));
  }
}

}  // namespace gcconv::jfr
