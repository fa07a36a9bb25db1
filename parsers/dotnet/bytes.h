// Little-endian fields, read with every length checked.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace gcconv::dotnet {

static_assert(std::endian::native == std::endian::little, "the .NET readers copy fields as is");

// The field at `offset`, which the caller has checked to lie within `bytes`.
template <typename T>
T field(std::string_view bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

inline std::uint64_t pointer_field(std::string_view bytes, std::size_t offset,
                                   std::size_t pointer_size) {
  return pointer_size == 8 ? field<std::uint64_t>(bytes, offset)
                           : field<std::uint32_t>(bytes, offset);
}

// A read past the end gives zero or nothing and fails the reader for good, so that one check of
// ok() can follow a whole row of reads.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool done() const { return rest_.empty(); }
  std::size_t left() const { return rest_.size(); }

  std::string_view bytes(std::uint64_t size) {
    if (size > rest_.size()) return fail();
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void skip(std::uint64_t size) { bytes(size); }

  std::uint8_t u8() { return fixed<std::uint8_t>(); }
  std::uint16_t u16() { return fixed<std::uint16_t>(); }
  std::uint32_t u32() { return fixed<std::uint32_t>(); }
  std::uint64_t u64() { return fixed<std::uint64_t>(); }

  // Seven bits a byte, lowest first.
  std::uint64_t varint() {
    const std::string_view rest = rest_;  // a local stays in registers
    std::uint64_t value = 0;
#pragma GCC unroll 10
    for (std::size_t i = 0; i < 10; ++i) {
      if (i == rest.size()) break;
      const auto byte = static_cast<std::uint8_t>(rest[i]);
      value |= std::uint64_t{byte & 0x7fU} << (7 * i);
      if (byte >= 0x80) continue;
      rest_.remove_prefix(i + 1);
      return value;
    }
    fail();
    return 0;
  }
  std::uint32_t varint32() { return static_cast<std::uint32_t>(varint()); }

  std::string_view counted_text() { return bytes(varint()); }

  // 8-bit text that ends in a zero.
  std::string_view text() {
    const std::string_view taken = bytes(rest_.find('\0'));
    skip(1);
    return taken;
  }

  // UTF-16 that ends in a zero, as UTF-8. Half a surrogate pair becomes U+FFFD.
  std::string wide_text();

 private:
  template <typename T>
  T fixed() {
    const std::string_view taken = bytes(sizeof(T));
    return taken.empty() ? T{} : field<T>(taken, 0);
  }

  std::string_view fail() {
    ok_ = false;
    rest_ = {};
    return {};
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace gcconv::dotnet
