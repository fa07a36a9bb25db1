#include "model/records/usage_error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace gcconv {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

UsageError unknown_word(std::string_view what, std::string_view word,
                        std::span<const std::string_view> known) {
  // A name that lacks only its end, such as its unit, is the likeliest slip.
  const auto distance = [&](std::string_view name) {
    return std::pair(word.size() > 3 && name.starts_with(word) ? 1 : edit_distance(word, name),
                     name.size());
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  std::string message = fmt::format("unknown {} '{}'", what, word);
  if (nearest != known.end() &&
      distance(*nearest).first <= std::max<std::size_t>(2, word.size() / 2)) {
    message += fmt::format("; did you mean {}?", *nearest);
  } else if (constexpr std::size_t kShortList = 20;
             known.size() <= kShortList && !word.starts_with('-')) {
    message += fmt::format("; there are {}", fmt::join(known, ", "));
  }
  return UsageError{message};
}

}  // namespace gcconv
