#include "parsers/dotnet/etl_record.h"

#include <algorithm>

#include "parsers/dotnet/bytes.h"

namespace gcconv::dotnet {
namespace {

struct Layout {
  EtlRecord::Kind kind = EtlRecord::Kind::kOther;
  std::size_t header = 8;
  std::size_t pointer_size = 8;
};

constexpr std::size_t kPerfInfoHeader = 16;

// Each process writes records with its own pointer size, so one file has both.
constexpr Layout layout_of(std::uint8_t header_type) {
  using enum EtlRecord::Kind;
  switch (header_type) {
    case 0x01:
      return {kKernel, 32, 4};
    case 0x02:
      return {kKernel, 32, 8};
    case 0x03:
      return {kKernel, 24, 4};
    case 0x04:
      return {kKernel, 24, 8};
    case 0x10:
      return {kKernel, kPerfInfoHeader, 4};
    case 0x11:
      return {kKernel, kPerfInfoHeader, 8};
    case 0x12:
      return {kManifest, 80, 4};
    case 0x13:
      return {kManifest, 80, 8};
    default:
      return {};
  }
}

// Stacks and the like, each a u16 size, a u16 type and a u16 whose low bit says that more follow.
bool skip_extended_items(std::string_view& payload) {
  for (bool more = true; more;) {
    if (payload.size() < 8) return false;
    const std::size_t size = field<std::uint16_t>(payload, 0);
    more = (field<std::uint16_t>(payload, 4) & 1) != 0;
    if (size < 8 || size > payload.size()) return false;
    payload.remove_prefix(size);
  }
  return true;
}

// The version's upper bits count the hardware counter values that come before the payload.
bool skip_counter_values(std::uint16_t version, std::string_view& payload) {
  const std::size_t size = std::size_t{8} * ((version >> 8 & 7) + (version >> 15));
  if (size > payload.size()) return false;
  payload.remove_prefix(size);
  return true;
}

}  // namespace

std::optional<EtlRecord> frame_etl_record(std::string_view bytes) {
  if (bytes.size() < 8) return std::nullopt;
  const bool has_type = (field<std::uint8_t>(bytes, 3) & 0xc0) == 0xc0;  // else a WPP message
  const Layout layout = has_type ? layout_of(field<std::uint8_t>(bytes, 2)) : Layout{};
  const bool kernel = layout.kind == EtlRecord::Kind::kKernel;
  const std::size_t size = field<std::uint16_t>(bytes, kernel ? 4 : 0);
  if (size < layout.header || size > bytes.size()) return std::nullopt;

  EtlRecord record{
      .kind = layout.kind,
      .size = std::min((size + 7) / 8 * 8, bytes.size()),
      .payload = {bytes.substr(layout.header, size - layout.header), layout.pointer_size}};
  if (layout.kind == EtlRecord::Kind::kOther) return record;
  if (layout.header == kPerfInfoHeader) {
    record.timestamp = field<std::uint64_t>(bytes, 8);
  } else {
    record.tid = field<std::uint32_t>(bytes, 8);
    record.pid = field<std::uint32_t>(bytes, 12);
    record.timestamp = field<std::uint64_t>(bytes, 16);
  }
  if (kernel) {
    record.id = field<std::uint16_t>(bytes, 6);
    record.version = field<std::uint8_t>(bytes, 0);
    if (!skip_counter_values(field<std::uint16_t>(bytes, 0), record.payload.bytes)) {
      return std::nullopt;
    }
  } else {
    record.provider = bytes.substr(24, 16);
    record.id = field<std::uint16_t>(bytes, 40);
    const bool extended = (field<std::uint16_t>(bytes, 4) & 1) != 0;
    if (extended && !skip_extended_items(record.payload.bytes)) return std::nullopt;
  }
  return record;
}

}  // namespace gcconv::dotnet
