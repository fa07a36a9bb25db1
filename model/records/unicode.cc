#include "model/records/unicode.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <iterator>

// utfcpp's checked functions throw at each bad character, which is slow on damaged input and does
// not say where it was. So the valid part is found first, and given to the unchecked ones.

namespace gcconv {
namespace {

constexpr bool is_surrogate(char32_t unit) {
  return is_high_surrogate(unit) || is_low_surrogate(unit);
}

}  // namespace

std::size_t append_valid_prefix(std::string& text, std::u16string_view units) {
  std::size_t valid = 0;
  while (valid < units.size()) {
    if (!is_surrogate(units[valid])) {
      ++valid;
    } else if (is_high_surrogate(units[valid]) && valid + 1 < units.size() &&
               is_low_surrogate(units[valid + 1])) {
      valid += 2;
    } else {
      break;
    }
  }
  // Making room once is quicker than growing the text by each byte.
  constexpr std::size_t kMostBytesPerUnit = 3;
  const std::size_t size_before = text.size();
  text.resize(size_before + kMostBytesPerUnit * valid);
  const char* end =
      utf8::unchecked::utf16to8(units.begin(), units.begin() + valid, text.data() + size_before);
  text.resize(end - text.data());
  return valid;
}

std::size_t append_valid_prefix(std::string& text, std::u32string_view units) {
  const auto is_invalid = [](char32_t code) { return code > U'\U0010ffff' || is_surrogate(code); };
  const std::size_t valid = std::ranges::find_if(units, is_invalid) - units.begin();
  utf8::unchecked::utf32to8(units.begin(), units.begin() + valid, std::back_inserter(text));
  return valid;
}

void append_utf16(std::string& text, std::u16string_view units) {
  while (true) {
    units.remove_prefix(append_valid_prefix(text, units));
    if (units.empty()) return;
    utf8::unchecked::append(U'\ufffd', std::back_inserter(text));
    units.remove_prefix(1);
  }
}

void append_latin1(std::string& text, std::string_view latin1) {
  for (const char byte : latin1) {
    utf8::unchecked::append(static_cast<unsigned char>(byte), std::back_inserter(text));
  }
}

std::optional<Utf8Character> first_character(std::string_view text) {
  constexpr std::size_t kLongestCharacter = 4;
  const char* const begin = text.data();
  if (utf8::find_invalid(begin, begin + std::min(text.size(), kLongestCharacter)) == begin) {
    return std::nullopt;
  }
  const char* end = begin;
  const char32_t code = utf8::unchecked::next(end);
  return Utf8Character{code, static_cast<std::size_t>(end - begin)};
}

}  // namespace gcconv
