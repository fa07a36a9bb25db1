// Takes one chunk from a binary recording, and gives its wanted events in time order.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/io/buffered_input.h"
#include "parsers/jfr/chunk_header.h"
#include "parsers/jfr/event.h"
#include "parsers/jfr/event_decoder.h"
#include "parsers/jfr/metadata.h"
#include "parsers/jfr/struct_view.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

// The input ends, or another chunk begins, before a chunk's end.
struct CutOff : std::exception {
  explicit CutOff(std::uint64_t at) : offset(at) {}
  std::uint64_t offset;
};

// An event can come before the metadata and the constants that it uses, and threads write theirs
// in no order. So the input is held up to the metadata, and the wanted records up to the end.
class Chunk {
 public:
  // What is kept of a chunk. It outlives each, so that one's memory serves the next.
  struct Store {
    struct Entry {
      std::int64_t start_ticks = 0;
      EventDecoder::Plan* plan = nullptr;  // null for a checkpoint
      std::uint32_t at = 0;                // of its body, in `bodies`
      std::uint32_t size = 0;
      std::uint32_t offset = 0;  // of its record, in the chunk
    };
    std::string bodies;
    std::vector<Entry> events;
    std::vector<Entry> checkpoints;
  };

  // Consumes the chunk that `input` is at. Throws CutOff, or Malformed if the header or the
  // metadata cannot be read. Other damage is reported and left out.
  Chunk(BufferedInput& input, Store& store, Reading& reading);

  const ChunkHeader& header() const { return header_; }
  const EventTypes& declared() const { return decoder_.declared(); }
  std::chrono::minutes zone() const { return metadata_.zone(); }
  bool has_gc_data() const;
  // See TimeBase.
  double drift() const;

  // False if the chain of records broke, which leaves the input inside the chunk.
  bool intact() const { return intact_; }

  // Overwrites `event` with the next one. False after the last.
  bool next(Event& event);
  std::optional<Event> first(EventType type);

  bool holds(EventType type) const { return held_[index_of(type)]; }
  bool has_allocations() const;
  // It may throw Malformed.
  using TakeStruct = std::function<void(EventType, Nanos, const StructView&)>;
  // The events about allocation, of which next() gives only the samples.
  void for_each_allocation(const TakeStruct& take);
  // The calls of System.gc().
  void for_each_call(const TakeStruct& take);

 private:
  void for_each_struct(bool (*is_chosen)(EventType), const TakeStruct& take);
  void sift(BufferedInput& input);
  void sift_window(std::string_view window, std::size_t offset, std::size_t& used);
  void keep(ByteCursor body, std::size_t offset, EventDecoder::Plan* plan);
  void note_first_of(EventType type);
  ByteCursor body_of(const Store::Entry& entry) const;
  bool decode(const Store::Entry& entry, Event& event);
  void report(Problem problem, std::size_t offset, std::string_view what,
              std::string_view consequence);

  std::uint64_t offset_;  // in the input
  Store& store_;
  Reading& reading_;
  ChunkHeader header_;
  Metadata metadata_;
  EventDecoder decoder_;
  EventTypes held_;
  bool intact_ = true;
  std::size_t next_ = 0;
  std::size_t faults_ = 0;
};

}  // namespace gcconv::jfr
