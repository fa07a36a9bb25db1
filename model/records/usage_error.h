// Text from the user that makes no sense.
#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

namespace gcconv {

// The message says what would make sense.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "unknown metric 'pause_p99'; did you mean pause_p99_ms?"
UsageError unknown_word(std::string_view what, std::string_view word,
                        std::span<const std::string_view> known);

}  // namespace gcconv
