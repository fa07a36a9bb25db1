// Logs that have every line twice, as when a runtime writes to standard output and to standard
// error.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string_view>

namespace gcconv {

class DoubledLines {
 public:
  // Whether `text` is the second copy of a line. Sound logs have a few equal lines too, so it takes
  // some in a row to be sure. Until then a copy counts as one only if it is `harmless` to lose.
  bool is_copy(std::string_view text, bool harmless) {
    constexpr int kCopiesToBeSure = 4;
    const std::size_t hash = std::hash<std::string_view>()(text);
    auto* const first = std::find(unpaired_.begin(), unpaired_.end(), hash);
    if (first == unpaired_.end()) {
      // Being pushed out unpaired is what a line of a sound log does.
      if (unpaired_[next_] != 0) copies_in_a_row_ = 0;
      unpaired_[next_] = hash;
      next_ = (next_ + 1) % unpaired_.size();
      return false;
    }
    *first = 0;
    // Lines that take turns can be equal by chance, so only a copy that comes at once is evidence.
    const bool came_at_once =
        first == &unpaired_[(next_ + unpaired_.size() - 1) % unpaired_.size()];
    sure_ |= came_at_once && ++copies_in_a_row_ == kCopiesToBeSure;
    return sure_ || harmless;
  }

  bool sure() const { return sure_; }

 private:
  // The latest lines whose copy has not come. Another thread's lines can come between the two.
  std::array<std::size_t, 4> unpaired_{};
  std::size_t next_ = 0;
  int copies_in_a_row_ = 0;
  bool sure_ = false;
};

}  // namespace gcconv
