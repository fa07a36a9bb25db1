// The fixed part at the start of each chunk of a binary recording.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ratio>
#include <string_view>

#include "model/records/units.h"

namespace gcconv::jfr {

class TickRate {
 public:
  // `per_second` is positive.
  explicit TickRate(std::int64_t per_second) : per_second_(per_second) {}

  // The caller checks that the result is plausible. An optional here would stall the processor.
  Nanos to_nanos(std::int64_t ticks) const {
    return per_second_ == std::nano::den ? Nanos(ticks) : scaled(ticks);
  }

  // Otherwise they are the processor's counter, whose rate the JVM only estimates.
  bool is_nanoseconds() const { return per_second_ == std::nano::den; }

  bool operator==(const TickRate&) const = default;

 private:
  Nanos scaled(std::int64_t ticks) const;

  std::int64_t per_second_;
};

struct ChunkHeader {
  static constexpr std::size_t kSize = 68;
  static constexpr std::size_t kMaxChunkSize = kGiB;  // the JVM starts a new chunk at 12 MiB

  std::size_t size = 0;  // of the chunk, with this header
  std::size_t metadata_offset = 0;
  WallTime start;
  Nanos uptime{};  // at `start`; HotSpot counts ticks from its own start
  Nanos duration{};
  TickRate ticks{1};
  bool finished = false;  // if not, the other fields describe the chunk at its last flush

  WallTime origin() const { return start - uptime; }
  Nanos end_uptime() const { return uptime + duration; }
};

struct FormatVersion {
  static constexpr std::string_view kMagic{"FLR\0", 4};
  static constexpr std::size_t kSize = 8;  // with the magic number

  int major = 0;
  int minor = 0;

  bool supported() const { return major == 1 || major == 2; }
};

// Nothing unless `bytes` begin with the magic number and a version.
std::optional<FormatVersion> format_version(std::string_view bytes);

// Whether they begin with those of a version that can be read.
bool begins_chunk(std::string_view bytes);

// At each flush the JVM puts a copy of the header into the chunk, after these bytes: one value,
// with the key 1, of 68 bytes. No chunk begins there.
inline constexpr std::string_view kBeforeCopiedHeader = "\x01\x01\x44";

// Throws Malformed.
ChunkHeader read_chunk_header(std::string_view bytes);

}  // namespace gcconv::jfr
