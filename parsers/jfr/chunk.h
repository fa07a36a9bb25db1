// Takes one chunk from a binary recording, and gives its wanted events in time order.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/io/buffered_input.h"
#include "parsers/jfr/chunk_header.h"
#include "parsers/jfr/event.h"
#include "parsers/jfr/event_decoder.h"
#include "parsers/jfr/metadata.h"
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
      std::uint32_t at = 0;      // in `records`
      std::uint32_t offset = 0;  // in the chunk
    };
    std::string records;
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

  // False if the chain of records broke, which leaves the input inside the chunk.
  bool intact() const { return intact_; }

  // An event that is damaged gives nothing.
  std::size_t size() const { return store_.events.size(); }
  std::optional<Event> event(std::size_t index);
  std::optional<Event> first(EventType type);

 private:
  void sift(BufferedInput& input);
  void sift_window(std::string_view window, std::size_t offset, std::size_t& used);
  void keep(std::string_view bytes, std::size_t offset, ByteCursor body, const EventDecoder::Plan* plan);
  void report(std::size_t offset, std::string_view what, std::string_view consequence);

  std::uint64_t offset_;  // in the input
  Store& store_;
  Reading& reading_;
  ChunkHeader header_;
  Metadata metadata_;
  EventDecoder decoder_;
  EventTypes held_;
  bool intact_ = true;
  std::size_t faults_ = 0;
};

}  // namespace gcconv::jfr
