#include "parsers/dotnet/xpress.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "parsers/dotnet/bytes.h"

namespace gcconv::dotnet {
namespace {

// A length goes on in a wider field each time it fills one: 3 bits, 4 bits, 8, 16 and 32. Two
// matches share the byte that holds their 4-bit fields.
std::size_t match_length(std::size_t first, ByteReader& in, std::optional<std::size_t>& spare) {
  constexpr std::size_t kShortest = 3;
  if (first < 7) return kShortest + first;
  std::size_t nibble = 0;
  if (spare) {
    nibble = *std::exchange(spare, std::nullopt);
  } else {
    const std::size_t both = in.u8();
    nibble = both & 15;
    spare = both >> 4;
  }
  if (nibble < 15) return kShortest + 7 + nibble;
  if (const std::size_t byte = in.u8(); byte < 255) return kShortest + 7 + 15 + byte;
  const std::size_t word = in.u16();
  return kShortest + (word != 0 ? word : in.u32());
}

}  // namespace

std::size_t expand_xpress(std::string_view packed, std::span<char> out) {
  ByteReader in(packed);
  std::optional<std::size_t> spare_nibble;
  std::uint32_t flags = 0;
  int flags_left = 0;
  std::size_t size = 0;
  while (size < out.size()) {
    if (flags_left == 0) {
      flags = in.u32();
      flags_left = 32;
    }
    if ((flags >> --flags_left & 1) == 0) {
      const auto literal = static_cast<char>(in.u8());
      if (!in.ok()) break;
      out[size++] = literal;
      continue;
    }
    const std::size_t match = in.u16();
    const std::size_t distance = (match >> 3) + 1;
    const std::size_t length =
        std::min(match_length(match & 7, in, spare_nibble), out.size() - size);
    if (!in.ok() || distance > size) break;
    char* const to = &out[size];
    const char* const from = to - distance;
    if (distance >= length) {
      std::memcpy(to, from, length);
    } else {
      for (std::size_t i = 0; i < length; ++i) to[i] = from[i];  // repeats what it just wrote
    }
    size += length;
  }
  return size;
}

}  // namespace gcconv::dotnet
