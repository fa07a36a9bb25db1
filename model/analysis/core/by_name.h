// Figures kept for each of a few names.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "model/records/name.h"

namespace gcconv {

// Keeps the order in which the names came, which the standard maps do not. Names past a limit share
// one entry.
template <typename Figures>
class ByName {
 public:
  static constexpr std::size_t kMaxNames = 64;
  struct Entry {
    Name name;
    Figures figures{};
  };

  Figures& operator[](Name name) {
    // Equal names nearly always share their memory, so this seldom has to compare any text.
    for (Entry& entry : entries_) {
      if (entry.name.is_same_as(name)) return entry.figures;
    }
    return find_or_add(name);
  }
  Figures of(Name name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    return found == entries_.end() ? Figures{} : found->figures;
  }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  [[gnu::noinline]] Figures& find_or_add(Name name) {
    for (Entry& entry : entries_) {
      if (entry.name == name) return entry.figures;
    }
    if (entries_.size() <= kMaxNames) {
      entries_.push_back({entries_.size() < kMaxNames ? name : Name("(others)")});
    }
    return entries_.back().figures;
  }

  std::vector<Entry> entries_;
};

}  // namespace gcconv
