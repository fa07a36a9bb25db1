#include "parsers/jfr/chunk_header.h"

#include <fmt/format.h>

#include "parsers/jfr/byte_cursor.h"

namespace gcconv::jfr {

Nanos TickRate::scaled(std::int64_t ticks) const {
  __extension__ using Wide = __int128;
  const Wide nanos = Wide{ticks} * std::nano::den / per_second_;
  if (ticks < 0 || nanos > kMaxElapsed.count()) return Nanos::max();
  return Nanos(static_cast<std::int64_t>(nanos));
}

std::optional<FormatVersion> format_version(std::string_view bytes) {
  if (bytes.size() < FormatVersion::kSize || !bytes.starts_with(FormatVersion::kMagic)) {
    return std::nullopt;
  }
  ByteCursor in(bytes.substr(FormatVersion::kMagic.size()));
  return FormatVersion{static_cast<int>(in.big_endian(2)), static_cast<int>(in.big_endian(2))};
}

bool begins_chunk(std::string_view bytes) {
  const std::optional<FormatVersion> version = format_version(bytes);
  return version && version->supported();
}

ChunkHeader read_chunk_header(std::string_view bytes) {
  ByteCursor in(bytes);
  const auto signed_field = [&] { return static_cast<std::int64_t>(in.big_endian(8)); };
  ChunkHeader header;
  in.bytes(FormatVersion::kSize);
  const std::uint64_t size = in.big_endian(8);
  in.bytes(8);  // the offset of the last checkpoint; all are met on the way through the chunk
  const std::uint64_t metadata_offset = in.big_endian(8);
  header.start = WallTime(Nanos(signed_field()));
  header.duration = Nanos(signed_field());
  const std::int64_t start_ticks = signed_field();
  const std::int64_t ticks_per_second = signed_field();
  header.finished = in.byte() == 0;

  if (metadata_offset == 0) throw Malformed("the JVM ended before it first flushed it");
  if (size > ChunkHeader::kMaxChunkSize) {
    throw Malformed(fmt::format("it claims {} bytes, and the limit is 1 GiB", size));
  }
  if (metadata_offset < ChunkHeader::kSize || metadata_offset >= size) {
    throw Malformed("its header places the metadata outside it");
  }
  header.size = static_cast<std::size_t>(size);
  header.metadata_offset = static_cast<std::size_t>(metadata_offset);
  if (ticks_per_second <= 0) throw Malformed("its header has an impossible tick rate");
  header.ticks = TickRate(ticks_per_second);
  header.uptime = header.ticks.to_nanos(start_ticks);
  if (!plausible(header.uptime) || !plausible(header.start) || !plausible(header.duration) ||
      !plausible(header.origin()) || !plausible(header.end_uptime()) ||
      !plausible(header.start + header.duration)) {
    throw Malformed("its header has an impossible time");
  }
  return header;
}

}  // namespace gcconv::jfr
