// Short texts that records share: names of pauses, phases, causes and files.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <unordered_set>

namespace gcconv {

// Text that lives as long as the program, so a record can be copied and kept freely.
// An empty Name means unknown.
class Name {
 public:
  constexpr Name() = default;
  // Implicit, so that a literal can stand wherever a Name does.
  consteval Name(const char* literal) : text_(literal) {}

  // For text of which there is little, such as paths. Text from an input goes through a NameTable.
  static Name intern(std::string_view text);

  constexpr std::string_view view() const { return text_; }
  constexpr bool empty() const { return text_.empty(); }
  // Whether both are the same text in the same place.
  constexpr bool is_same_as(Name other) const {
    return text_.data() == other.text_.data() && text_.size() == other.text_.size();
  }

  friend constexpr bool operator==(Name a, std::string_view b) {
    return a.text_.size() == b.size() && (a.text_.data() == b.data() || a.text_ == b);
  }
  friend constexpr bool operator==(Name a, const char* b) { return a == std::string_view(b); }
  friend constexpr bool operator==(Name a, Name b) { return a == b.text_; }

 private:
  std::string_view text_;
};

// Interns the names of one input without taking a lock, and bounds how many there can be.
class NameTable {
 public:
  static constexpr std::size_t kMaxNames = 16384;
  static constexpr std::size_t kMaxLength = 256;  // longer names are cut

  // Throws InputError past kMaxNames.
  Name intern(std::string_view text);

 private:
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const {
      return std::hash<std::string_view>()(text);
    }
    std::size_t operator()(Name name) const { return (*this)(name.view()); }
  };
  std::unordered_set<Name, Hash, std::equal_to<>> names_;
};

}  // namespace gcconv
