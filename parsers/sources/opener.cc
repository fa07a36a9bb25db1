#include "parsers/sources/opener.h"

#include <functional>
#include <utility>

#include "parsers/io/read_ahead.h"

namespace gcconv {

std::unique_ptr<Decoded> Opener::decode(const InputFile& file, const OnDamage& on_damage) const {
  if (file.open_member) return std::make_unique<Decoded>(file.open_member(), on_damage);
  const std::string path(file.path.view());
  if (!reads_ahead_ || !file.rereadable) {
    return std::make_unique<Decoded>(std::make_unique<FileSource>(path, waiter_, on_damage),
                                     on_damage);
  }
  auto helper = std::make_unique<ReadAhead>(waiter_, on_damage);
  const OnDamage held_back = std::bind_front(&ReadAhead::on_damage, helper.get());
  auto content =
      std::make_unique<Decoded>(std::make_unique<FileSource>(path, *helper, held_back), held_back);
  content->input().allow(std::move(helper));
  return content;
}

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
                    "it is cut off, and too little can be unpacked to read; fetch the file again");
  }
  return true;
}

}  // namespace gcconv
