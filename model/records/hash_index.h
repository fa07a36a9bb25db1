// Finds an item by its hash, in a list that the caller keeps and only appends to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace gcconv {

// One array, with linear probing. A standard map follows several pointers for each look-up, and
// with some hundred thousand stacks each of those misses the processor's cache.
class HashIndex {
 public:
  // The item's place in the list. `is_at(place)` says whether the item there is the one sought.
  std::optional<std::size_t> find(std::size_t hash, const auto& is_at) const {
    if (slots_.empty()) return std::nullopt;
    const std::uint32_t key = key_of(hash);
    for (std::size_t i = wrapped(key); slots_[i].place != kFree; i = wrapped(i + 1)) {
      if (slots_[i].key == key && is_at(slots_[i].place)) return slots_[i].place;
    }
    return std::nullopt;
  }

  // For the item that was appended to the list, and was not in it before.
  void add(std::size_t hash) {
    constexpr std::size_t kFirstSize = 8;
    if (2 * std::size_t{count_} >= slots_.size()) {
      std::vector<Slot> larger(std::max(2 * slots_.size(), kFirstSize));
      for (const Slot slot : std::exchange(slots_, std::move(larger))) {
        if (slot.place != kFree) put(slot);
      }
    }
    put({key_of(hash), count_++});
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;
  struct Slot {
    std::uint32_t key = 0;
    std::uint32_t place = kFree;
  };

  // Hashes of addresses differ in few bits, so they are mixed, by 2^64 over the golden ratio.
  static std::uint32_t key_of(std::uint64_t hash) {
    return static_cast<std::uint32_t>((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32);
  }
  std::size_t wrapped(std::size_t i) const { return i & (slots_.size() - 1); }
  void put(Slot slot) {
    std::size_t i = wrapped(slot.key);
    while (slots_[i].place != kFree) i = wrapped(i + 1);
    slots_[i] = slot;
  }

  std::vector<Slot> slots_;  // a power of two, of which at most half are in use
  std::uint32_t count_ = 0;
};

}  // namespace gcconv
