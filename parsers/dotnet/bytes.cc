#include "parsers/dotnet/bytes.h"

#include <array>

namespace gcconv::dotnet {
namespace {

constexpr bool is_high_surrogate(std::uint32_t unit) { return (unit & ~0x3ffU) == 0xd800; }
constexpr bool is_low_surrogate(std::uint32_t unit) { return (unit & ~0x3ffU) == 0xdc00; }

void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> kLeads{0x00, 0xc0, 0xe0, 0xf0};
  int following = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
  text += static_cast<char>(kLeads[following] | code >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80 | (code >> (6 * following) & 0x3f));
}

}  // namespace

std::string ByteReader::wide_text() {
  std::string text;
  for (std::uint32_t code = u16(); code != 0; code = u16()) {
    if (is_high_surrogate(code) && is_low_surrogate(ByteReader(rest_).u16())) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (u16() & 0x3ffU);
    }
    append_utf8(text, is_high_surrogate(code) || is_low_surrogate(code) ? 0xfffd : code);
  }
  return text;
}

}  // namespace gcconv::dotnet
