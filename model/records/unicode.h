// Unicode text. Inside gcconv all text is UTF-8, though text from an input may not be valid.
// Only unicode.cc includes utfcpp, so that no other unit pays for its headers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gcconv {

// UTF-16 writes a character past U+FFFF as a pair: a high surrogate, then a low one.
constexpr bool is_high_surrogate(char32_t unit) { return unit >= 0xd800 && unit <= 0xdbff; }
constexpr bool is_low_surrogate(char32_t unit) { return unit >= 0xdc00 && unit <= 0xdfff; }

// Whether a character does something to the text around it, in place of being shown: a control
// character, or one that sets the direction of writing and so can make a name read as another.
constexpr bool is_control_character(char32_t code) {
  const bool sets_direction = code == 0x61c || code == 0x200e || code == 0x200f ||
                              (code >= 0x202a && code <= 0x202e) ||
                              (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || sets_direction;
}

// Each of these appends `units` to `text` as UTF-8, up to the first unit that is not part of a
// valid character. It returns how many units it took.
std::size_t append_valid_prefix(std::string& text, std::u16string_view units);
std::size_t append_valid_prefix(std::string& text, std::u32string_view units);

// Appends all of `units` as UTF-8. Half a surrogate pair becomes U+FFFD.
void append_utf16(std::string& text, std::u16string_view units);
void append_latin1(std::string& text, std::string_view latin1);

struct Utf8Character {
  char32_t code = 0;
  std::size_t length = 0;  // in bytes
};

// Empty if `text` does not start with a whole and valid character.
std::optional<Utf8Character> first_character(std::string_view text);

}  // namespace gcconv
