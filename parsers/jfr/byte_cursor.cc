#include "parsers/jfr/byte_cursor.h"

namespace gcconv::jfr {
namespace {

enum class Encoding : std::uint8_t { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };

void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::uint32_t kLeads[] = {0x00, 0xc0, 0xe0, 0xf0};
  const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLeads[trailing] | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

// A surrogate without its partner becomes U+FFFD.
void read_utf16(ByteCursor& in, std::string& text) {
  constexpr std::uint32_t kReplacement = 0xfffd;
  std::uint32_t high = 0;
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto unit = static_cast<std::uint32_t>(in.varint() & 0xffff);
    if (unit < 0x80 && high == 0) {
      text += static_cast<char>(unit);
      continue;
    }
    const bool is_high = (unit & 0xfc00) == 0xd800;
    const bool is_low = (unit & 0xfc00) == 0xdc00;
    if (high != 0 && is_low) {
      append_utf8(text, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
    } else {
      if (high != 0) append_utf8(text, kReplacement);
      if (!is_high) append_utf8(text, is_low ? kReplacement : unit);
    }
    high = is_high ? unit : 0;
  }
  if (high != 0) append_utf8(text, kReplacement);
}

}  // namespace

void ByteCursor::overrun() { throw Malformed("a value runs past the end of its record"); }

std::optional<std::uint64_t> ByteCursor::string(std::string* text) {
  if (text != nullptr) text->clear();
  switch (static_cast<Encoding>(byte())) {
    case Encoding::kNull:
    case Encoding::kEmpty:
      return std::nullopt;
    case Encoding::kPooled:
      return varint();
    case Encoding::kUtf8:
      if (const std::string_view utf8 = bytes(varint()); text != nullptr) *text = utf8;
      return std::nullopt;
    case Encoding::kUtf16:
      if (text != nullptr) {
        read_utf16(*this, *text);
      } else {
        for (std::size_t left = count(); left > 0; --left) varint();
      }
      return std::nullopt;
    case Encoding::kLatin1:
      if (const std::string_view latin1 = bytes(varint()); text != nullptr) {
        for (const char c : latin1) append_utf8(*text, static_cast<std::uint8_t>(c));
      }
      return std::nullopt;
  }
  throw Malformed("a string has an unknown encoding");
}

}  // namespace gcconv::jfr
