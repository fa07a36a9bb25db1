#include "cmd/record/kernel_text.h"

#include <algorithm>
#include <charconv>

namespace gcconv::recorder {

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t to = std::min(text.find_first_of(separators, from), text.size());
    if (to > from) parts.push_back(text.substr(from, to - from));
    from = to + 1;
  }
  return parts;
}

std::optional<Count> leading_number(std::string_view text) {
  Count number = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return is_number && number >= 0 ? std::optional(number) : std::nullopt;
}

std::vector<std::string_view> words_after(std::string_view key, std::string_view text) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const std::string_view rest = text.substr(at + key.size());
    if ((at == 0 || text[at - 1] == '\n') && (rest.starts_with(' ') || rest.starts_with('\t')))
      return words_of(rest.substr(0, rest.find('\n')));
  }
  return {};
}

std::optional<Count> number_after(std::string_view key, std::string_view text) {
  const std::vector<std::string_view> words = words_after(key, text);
  return words.empty() ? std::nullopt : leading_number(words.front());
}

std::optional<Bytes> kibibytes_after(std::string_view key, std::string_view text) {
  const std::optional<Count> number = number_after(key, text);
  return number ? std::optional(*number * kKiB) : std::nullopt;
}

}  // namespace gcconv::recorder
