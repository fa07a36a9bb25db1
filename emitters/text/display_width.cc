#include "emitters/text/display_width.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <string>

#include "model/records/unicode.h"

namespace gcconv {
namespace {

// In bytes, of the most characters that fit in `width`. It is at least one character.
std::size_t length_that_fits(std::string_view text, std::size_t width) {
  std::size_t length = 0;
  for (std::size_t used = 0; length < text.size();) {
    const std::optional<Utf8Character> next = first_character(text.substr(length));
    const std::size_t size = next ? next->length : 1;
    used += display_width(text.substr(length, size));
    if (used > width && length > 0) break;
    length += size;
  }
  return length;
}

}  // namespace

// fmt knows the wide characters, and RE2 has Unicode's classes of those that take no room: marks,
// joiners, and the later letters of a Korean syllable that is spelt in parts.
std::size_t display_width(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char c : text) all_bits |= static_cast<unsigned char>(c);
  if (all_bits < 0x80) return text.size();

  static const RE2 kTakesNoRoom(R"([\p{Mn}\p{Me}\p{Cf}\x{1160}-\x{11ff}])");
  std::string spacing(text);
  RE2::GlobalReplace(&spacing, kTakesNoRoom, "");
  // fmt tells a width only by how much it pads. No character has more columns than bytes.
  const std::size_t field = spacing.size() + 1;
  const std::size_t padding = fmt::format("{:<{}}", spacing, field).size() - spacing.size();
  return field - padding;
}

std::vector<std::string_view> broken_into_lines(std::string_view text, std::size_t width,
                                                LongWords long_words) {
  constexpr std::size_t kNone = std::string_view::npos;
  std::vector<std::string_view> lines;
  for (std::size_t fits = 0; (fits = length_that_fits(text, width)) < text.size();) {
    const std::size_t indent = std::min(text.find_first_not_of(' '), fits);
    std::size_t end = text.rfind(' ', fits);
    if (end == kNone || end < indent) {
      if (long_words == LongWords::kOverflow) {
        end = text.find(' ', indent);
        if (end == kNone) break;
      } else {
        // A path, a class or a metric is best broken between its parts.
        const std::size_t mark = text.find_last_of("/._", fits - 1);
        end = mark != kNone && mark > indent ? mark + 1 : fits;
      }
    }
    lines.push_back(text.substr(0, end));
    text.remove_prefix(text[end] == ' ' ? end + 1 : end);
  }
  lines.push_back(text);
  return lines;
}

}  // namespace gcconv
