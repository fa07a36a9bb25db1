#include "parsers/jfr/chunk.h"

#include <fmt/core.h>

#include <algorithm>

#include "parsers/jfr/run_facts.h"

namespace gcconv::jfr {
namespace {

constexpr std::size_t kWindow = 128 * kKiB;    // stays in the processor's cache
constexpr std::size_t kUsualChunk = 16 * kMiB;  // room for this much is reserved, not touched
constexpr std::size_t kMaxFaults = 1000;       // records; past this, the rest of a chunk is given up
constexpr std::size_t kMaxRecordHead = 18;     // a size and a type id

// Where a chunk begins in `bytes`, other than at their start.
std::optional<std::size_t> next_chunk_in(std::string_view bytes) {
  for (std::size_t at = 0; (at = bytes.find(FormatVersion::kMagic, at + 1)) != bytes.npos;) {
    if (begins_chunk(bytes.substr(at))) return at;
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
  return require(input, offset + size);
}

ByteCursor metadata_body(BufferedInput& input, const ChunkHeader& header) {
  const Record record = record_at(through_record(input, header.metadata_offset, header.size),
                                  header.metadata_offset);
  if (record.type_id != Record::kMetadata) throw Malformed("its metadata is missing");
  return record.body;
}

}  // namespace

Chunk::Chunk(BufferedInput& input, Store& store, Reading& reading)
    : offset_(input.offset()),
      store_(store),
      reading_(reading),
      header_(read_chunk_header(require(input, ChunkHeader::kSize))),
      metadata_(metadata_body(input, header_)),
      decoder_(metadata_, header_.ticks, reading) {
  store_.records.clear();
  store_.events.clear();
  store_.checkpoints.clear();
  store_.records.reserve(std::min(header_.size, kUsualChunk));
  store_.events.reserve(std::min(header_.size, kUsualChunk) / 64);
  sift(input);

  for (const Store::Entry& checkpoint : store_.checkpoints) {
    if (faults_ > kMaxFaults) break;
    try {
      decoder_.add_checkpoint(record_at(store_.records, checkpoint.at).body);
    } catch (const Malformed& fault) {
      report(checkpoint.offset, fault.what(), "some names may be missing");
    }
  }
  std::ranges::stable_sort(store_.events, {}, &Store::Entry::start_ticks);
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
      report(offset + used, fault.what(), "the rest of that chunk was skipped");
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
    if (!is_last && (rest.size() < kMaxRecordHead || ByteCursor(rest).varint() > rest.size())) {
      if (rest.size() >= kMaxRecordHead && ByteCursor(rest).varint() > header_.size - offset - at) {
        throw Malformed("a record's size is impossible");
      }
      return;
    }
    const Record record = record_at(window, at);
    const EventDecoder::Plan* plan = decoder_.plan_for(record.type_id);
    if (plan != nullptr || record.type_id == Record::kCheckpoint) {
      keep(rest.substr(0, record.size), offset + at, record.body, plan);
    }
    at += record.size;
  }
  used = at;
}

// A checkpoint has no plan.
void Chunk::keep(std::string_view bytes, std::size_t offset, ByteCursor body,
                 const EventDecoder::Plan* plan) {
  if (faults_ > kMaxFaults) return;
  Store::Entry entry{.at = static_cast<std::uint32_t>(store_.records.size()),
                     .offset = static_cast<std::uint32_t>(offset)};
  if (plan == nullptr) {
    store_.checkpoints.push_back(entry);
  } else {
    try {
      entry.start_ticks = EventDecoder::start_ticks(body, *plan);
    } catch (const Malformed& fault) {
      report(offset, fault.what(), "that event was skipped");
      return;
    }
    held_.set(index_of(plan->type));
    store_.events.push_back(entry);
  }
  store_.records.append(bytes);
}

bool Chunk::has_gc_data() const {
  return std::ranges::any_of(kEventSpecs, [&](const EventSpec& spec) {
    return held_[index_of(spec.type)] && is_gc_data(spec.type);
  });
}

std::optional<Event> Chunk::event(std::size_t index) {
  std::optional<Event> event;
  if (faults_ > kMaxFaults) return event;
  const Store::Entry& entry = store_.events[index];
  try {
    const Record record = record_at(store_.records, entry.at);
    const std::string_view left_out =
        decoder_.decode(record.body, *decoder_.plan_for(record.type_id), event.emplace());
    if (!left_out.empty()) {
      report(entry.offset,
             fmt::format("{} has an impossible {}", spec_of(event->type).name, left_out),
             "that value was left out");
    }
  } catch (const Malformed& fault) {
    report(entry.offset, fault.what(), "that event was skipped");
    event.reset();
  }
  return event;
}

std::optional<Event> Chunk::first(EventType type) {
  if (!held_[index_of(type)]) return std::nullopt;
  const auto found = std::ranges::find(store_.events, type, [&](const Store::Entry& entry) {
    return decoder_.plan_for(record_at(store_.records, entry.at).type_id)->type;
  });
  return event(found - store_.events.begin());
}

void Chunk::report(std::size_t offset, std::string_view what, std::string_view consequence) {
  reading_.report(Problem::kDamaged,
                  fmt::format("byte {}: {}; {}", offset_ + offset, what, consequence));
  if (++faults_ > kMaxFaults) {
    reading_.report(Problem::kNotice,
                    fmt::format("the rest of a chunk with over {} damaged records was skipped",
                                kMaxFaults));
  }
}

}  // namespace gcconv::jfr
