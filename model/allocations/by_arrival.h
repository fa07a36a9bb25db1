// A map from a symbol, a stack or the like, in the order in which the keys came.
#pragma once

#include <utility>
#include <vector>

#include "model/records/hash_index.h"

namespace gcconv {

// That order is the same whenever an input is read, so output needs no sorting to be repeatable. It
// is also the order of the stacks in memory, so a pass over many of them stays quick.
template <typename Key, typename Mapped>
class ByArrival {
 public:
  using Entry = std::pair<Key, Mapped>;

  // The result is valid until the next call.
  Mapped& operator[](const Key& key) {
    const auto is_at = [&](std::size_t place) { return entries_[place].first == key; };
    if (const auto place = index_.find(key.hash(), is_at)) return entries_[*place].second;
    index_.add(key.hash());
    return entries_.emplace_back(key, Mapped()).second;
  }
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  std::vector<Entry> entries_;
  HashIndex index_;
};

}  // namespace gcconv
