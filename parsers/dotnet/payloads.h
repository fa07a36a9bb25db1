// The payloads of the runtime's and BenchmarkDotNet's events, which ETL and nettrace share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "parsers/dotnet/events.h"

namespace gcconv::dotnet {

enum class Provider : std::uint8_t { kOther, kRuntime, kRundown, kPrivate, kBenchmark };

Provider provider_named(std::string_view name);
Provider provider_with_guid(std::string_view guid);  // 16 bytes, as a record holds them

struct Payload {
  std::string_view bytes;
  std::size_t pointer_size = 8;
};

// Gives nothing for a payload that is too short or holds an absurd value. Later versions of an
// event only append, so its length tells all that its version would.
using Decoder = std::optional<EventBody> (*)(const Payload& payload);

// What is decoded besides what every command needs.
struct Extras {
  bool marking = false;
  bool allocation_details = false;
  bool methods = false;
};

// Null for an event that is of no use.
Decoder find_decoder(Provider provider, std::uint32_t event_id, Extras extras);
bool gives_method(Decoder decoder);

}  // namespace gcconv::dotnet
