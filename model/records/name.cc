#include "model/records/name.h"

#include <fmt/format.h>

#include <mutex>
#include <set>
#include <string>

#include "model/records/diagnostics.h"

namespace gcconv {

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

Name NameTable::intern(std::string_view text) {
  if (text.empty()) return {};
  text = text.substr(0, kMaxLength);
  if (const auto found = names_.find(text); found != names_.end()) return *found;

  if (names_.size() == kMaxNames) {
    throw InputError(fmt::format(
        "more than {} distinct names of pauses, phases and causes; the rest was not read",
        kMaxNames));
  }
  return *names_.insert(Name::intern(text)).first;
}

}  // namespace gcconv
