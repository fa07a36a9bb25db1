// Turns one chunk of a binary recording into events.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/jfr/chunk_header.h"
#include "parsers/jfr/constant_pools.h"
#include "parsers/jfr/event.h"
#include "parsers/jfr/metadata.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

class Chunk {
 public:
  // `bytes` are the whole chunk and must outlive it; `offset` is its place in the input.
  // Throws Malformed if the metadata cannot be read. Other damage is reported and left out.
  Chunk(const ChunkHeader& header, std::string_view bytes, std::uint64_t offset, Reading& reading);

  // The events that this chunk's JVM could have written.
  const EventTypes& declared() const { return declared_; }
  std::chrono::minutes zone() const { return metadata_.zone(); }

  // Where the chain of records ends, which is before the chunk's end if that chain is broken.
  std::size_t intact_size() const { return intact_size_; }

  // Replaces `events` by up to kBatchSize further ones, in the order of the file.
  void next_batch(std::vector<Event>& events);

 private:
  // One field to pass on the way through an event, and to keep if it has a spec.
  struct Step {
    const Field* field = nullptr;
    const FieldSpec* spec = nullptr;
    std::size_t number_index = 0;
  };
  struct Plan {
    EventType type = EventType::kCollection;
    std::vector<Step> steps;
  };

  void plan_events();
  void plan_fields(const Type& type, const std::string& prefix, Plan& plan);
  void index_records();
  const Plan* plan_for(TypeId id) const;

  Event read_event(std::size_t offset);
  bool read_field(ByteCursor& in, const Step& step, Event& event);
  bool read_number(ByteCursor& in, const Step& step, Event& event) const;
  std::optional<Nanos> to_span(std::int64_t value, const Field& field) const;
  void report(std::size_t offset, std::string_view what, std::string_view consequence);

  TickRate ticks_;
  std::string_view bytes_;
  std::uint64_t offset_;
  Reading& reading_;
  Metadata metadata_;
  ConstantPools pools_;
  EventTypes declared_;
  std::map<TypeId, Plan> plans_;
  std::vector<const Plan*> plans_by_low_id_;  // spares most records the search in plans_
  std::vector<std::uint32_t> event_offsets_;
  std::size_t next_event_ = 0;
  std::size_t intact_size_ = 0;
  std::size_t faults_ = 0;
  std::string text_;
};

}  // namespace gcconv::jfr
