#include "parsers/sources/opener.h"

#include <utility>

namespace gcconv {

OnDamage Opener::damage_in(Name file) const {
  return [this, file](Problem problem, std::string message) {
    if (problem == Problem::kCannotUnpack) not_unpacked_.insert(file.view());
    if (problem == Problem::kPackedCutOff) cut_off_.insert(file.view());
    diagnostics_.report(problem, {.file = file}, std::move(message));
  };
}

bool Opener::has_file_or_member(const Paths& paths, Name file) {
  const std::string inside = std::string(file.view()) + '/';
  const auto member = paths.lower_bound(inside);
  return paths.contains(file.view()) || (member != paths.end() && member->starts_with(inside));
}

bool Opener::unpacking_failed(Name file) const {
  return has_file_or_member(not_unpacked_, file) || has_file_or_member(cut_off_, file);
}

bool Opener::blame_unpacking(Name file) const {
  if (!unpacking_failed(file)) return false;
  if (!has_file_or_member(not_unpacked_, file)) {
    damage_in(file)(Problem::kCannotUnpack,
                    "cannot unpack enough of it to read; fetch the file again");
  }
  return true;
}

}  // namespace gcconv
