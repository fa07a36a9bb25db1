#include "model/records/shell_word.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "model/records/unicode.h"

namespace gcconv {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("_-+=@%:,./").find(c) != std::string_view::npos;
  };
  // zsh expands a word that starts with "=".
  if (!text.empty() && !text.starts_with('=') && std::ranges::all_of(text, is_plain))
    return std::string(text);

  std::string word = "'";
  while (!text.empty()) {
    const std::optional<Utf8Character> next = first_character(text);
    const std::string_view bytes = text.substr(0, next ? next->length : 1);
    if (!next || is_control_character(next->code)) {
      word += "'$'";
      for (const unsigned char byte : bytes) word += fmt::format("\\x{:02x}", byte);
      word += "''";
    } else {
      word += bytes == "'" ? R"('\'')" : bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return word + "'";
}

std::string shell_path(std::string_view path) {
  return (path.size() > 1 && path.starts_with('-') ? "./" : "") + shell_word(path);
}

}  // namespace gcconv
