#include "parsers/jfr/byte_cursor.h"

#include "model/records/unicode.h"

namespace gcconv::jfr {
namespace {

enum class Encoding : std::uint8_t { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };

void read_utf16(ByteCursor& in, std::string& text) {
  // Nearly all of it is ASCII, which needs no converting.
  std::u16string units;
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto unit = static_cast<char16_t>(in.varint());
    if (unit < 0x80 && units.empty()) {
      text += static_cast<char>(unit);
    } else {
      units += unit;
    }
  }
  if (!units.empty()) append_utf16(text, units);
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
        append_latin1(*text, latin1);
      }
      return std::nullopt;
  }
  throw Malformed("a string has an unknown encoding");
}

}  // namespace gcconv::jfr
