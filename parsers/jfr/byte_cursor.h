// The primitive values of the binary JFR format, read with every length checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gcconv::jfr {

// Some part of a chunk cannot be right. The reader reports it and goes on after that part.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Malformed rather than read past its end.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view bytes(std::uint64_t size) {
    if (size > rest_.size()) overrun();
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint8_t byte() { return static_cast<std::uint8_t>(bytes(1)[0]); }

  std::uint64_t big_endian(std::size_t size) {
    std::uint64_t value = 0;
    for (const char c : bytes(size)) value = value << 8 | static_cast<std::uint8_t>(c);
    return value;
  }

  // Seven bits a byte, low bits first. A ninth byte holds eight.
  std::uint64_t varint() {
    const std::string_view rest = rest_;  // a local stays in registers
    std::uint64_t value = 0;
#pragma GCC unroll 9
    for (std::size_t i = 0; i < 9; ++i) {
      if (i == rest.size()) overrun();
      const std::uint64_t next = static_cast<std::uint8_t>(rest[i]);
      if (next < 0x80 || i == 8) {
        rest_.remove_prefix(i + 1);
        return value | next << (7 * i);
      }
      value |= (next & 0x7f) << (7 * i);
    }
    return value;
  }

  void skip_varints(std::size_t count) {
    ByteCursor in = *this;  // a local stays in registers
    for (; count > 0; --count) in.varint();
    *this = in;
  }

  // The number of items that follow, each of which takes at least a byte.
  std::size_t count() {
    const std::uint64_t value = varint();
    if (value > rest_.size()) overrun();
    return static_cast<std::size_t>(value);
  }

  // Reads a string into `text` as UTF-8, or skips it if that is null. Where the string is in the
  // chunk's pool instead, returns its key.
  std::optional<std::uint64_t> string(std::string* text);

 private:
  [[noreturn]] static void overrun();

  std::string_view rest_;
};

// A record is its size, which counts itself, then a type id and a body.
struct Record {
  static constexpr std::uint64_t kMetadata = 0;
  static constexpr std::uint64_t kCheckpoint = 1;

  std::size_t size;
  std::uint64_t type_id;
  ByteCursor body;
};

// `offset` is at most chunk.size().
inline Record record_at(std::string_view chunk, std::size_t offset) {
  const std::string_view rest = chunk.substr(offset);
  ByteCursor in(rest);
  const std::uint64_t size = in.varint();
  const std::uint64_t type_id = in.varint();
  const std::size_t used = rest.size() - in.rest().size();
  if (size < used || size > rest.size()) throw Malformed("a record's size is impossible");
  return {static_cast<std::size_t>(size), type_id, ByteCursor(in.bytes(size - used))};
}

}  // namespace gcconv::jfr
