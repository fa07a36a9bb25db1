// The records inside an ETL buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "parsers/dotnet/events.h"
#include "parsers/dotnet/payloads.h"

namespace gcconv::dotnet {

struct EtlRecord {
  enum class Kind : std::uint8_t { kOther, kKernel, kManifest };

  Kind kind = Kind::kOther;
  std::size_t size = 0;  // with its header and padding
  std::uint64_t timestamp = 0;
  Pid pid = kNoPid;
  Tid tid = 0;
  std::string_view provider;  // a manifest record's GUID
  std::uint16_t id = 0;  // its event id; in a kernel record, the group times 256 plus the opcode
  std::uint8_t version = 0;
  Payload payload;
};

// The record at the start of `bytes`, or nothing if it does not fit in them.
std::optional<EtlRecord> frame_etl_record(std::string_view bytes);

}  // namespace gcconv::dotnet
