#include "model/records/name.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "model/records/diagnostics.h"

namespace gcconv {
namespace {

// Names are a few words long, so whole words are mixed in and the last one may overlap.
std::uint64_t hash_of(std::string_view text) {
  constexpr std::uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  std::uint64_t hash = text.size();
  std::uint64_t word = 0;
  if (text.size() < sizeof word) {
    for (const char c : text) word = word << 8 | static_cast<unsigned char>(c);
  } else {
    for (std::size_t at = 0; at + sizeof word < text.size(); at += sizeof word) {
      std::memcpy(&word, text.data() + at, sizeof word);
      hash = (hash ^ word) * kMultiplier;
      hash ^= hash >> 32;
    }
    std::memcpy(&word, text.data() + text.size() - sizeof word, sizeof word);
  }
  hash = (hash ^ word) * kMultiplier;
  return ((hash ^ hash >> 32) * kMultiplier) >> 32;
}

}  // namespace

Name Name::intern(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> pool;
  const std::scoped_lock lock(mutex);
  auto found = pool.find(text);
  if (found == pool.end()) found = pool.emplace(text).first;
  Name name;
  name.text_ = *found;
  return name;
}

Name& NameTable::slot(std::string_view text) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash_of(text) & mask;
  while (!slots_[at].empty() && slots_[at] != text) at = (at + 1) & mask;
  return slots_[at];
}

Name NameTable::intern(std::string_view text) {
  if (text.empty()) return {};
  text = text.substr(0, kMaxLength);
  Name& found = slot(text);
  if (!found.empty()) return found;

  if (size_ == kMaxNames) {
    throw InputError(fmt::format(
        "more than {} distinct names of pauses, phases and causes; the rest was not read",
        kMaxNames));
  }
  const Name name = found = Name::intern(text);
  if (++size_ * 2 > slots_.size()) {
    for (const Name known : std::exchange(slots_, std::vector<Name>(slots_.size() * 2))) {
      if (!known.empty()) slot(known.view()) = known;
    }
  }
  return name;
}

}  // namespace gcconv
