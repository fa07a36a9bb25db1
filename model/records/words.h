// The words that stand for enumerators in output and on the command line.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace gcconv {

// Specialised beside each enum: the word for each enumerator, in order. An empty word means
// unknown.
template <typename Enum>
inline constexpr auto kWords = nullptr;

template <typename... Word>
constexpr auto words(Word... word) {
  return std::array{std::string_view(word)...};
}

template <typename Enum>
constexpr std::string_view word_for(Enum value) {
  return kWords<Enum>[static_cast<std::size_t>(value)];
}

template <typename Enum>
constexpr std::optional<Enum> enum_for(std::string_view word) {
  for (std::size_t i = 0; i < kWords<Enum>.size(); ++i) {
    if (kWords<Enum>[i] == word) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace gcconv
