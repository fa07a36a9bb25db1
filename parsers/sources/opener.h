// Opens the files of a source, and undoes their compression and encoding.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "parsers/io/decoded.h"
#include "parsers/sources/source.h"

namespace gcconv {

class Opener {
 public:
  // With `follow`, a file on disk ends only once it was rotated away.
  Opener(Diagnostics& diagnostics, Waiter& waiter, bool follow)
      : diagnostics_(diagnostics), waiter_(waiter), follow_(follow) {}

  // These throw InputError.
  std::unique_ptr<Decoded> open(const InputFile& file) const {
    return decode(file, damage_in(file.path));
  }
  // For a look at a file that will be opened again, when its damage is reported.
  std::unique_ptr<Decoded> open_quietly(const InputFile& file) const {
    return decode(file, [](Problem /*problem*/, const std::string& /*message*/) {});
  }

  OnDamage damage_in(Name file) const {
    return [&diagnostics = diagnostics_, file](Problem problem, std::string message) {
      diagnostics.report(problem, {.file = file}, std::move(message));
    };
  }

 private:
  std::unique_ptr<Decoded> decode(const InputFile& file, const OnDamage& on_damage) const {
    std::unique_ptr<ByteSource> bytes =
        file.open_member
            ? file.open_member()
            : std::make_unique<FileSource>(std::string(file.path.view()), waiter_, follow_);
    return std::make_unique<Decoded>(std::move(bytes), on_damage);
  }

  Diagnostics& diagnostics_;
  Waiter& waiter_;
  bool follow_;
};

}  // namespace gcconv
