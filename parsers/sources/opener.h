// Opens the files of a source, and undoes their compression and encoding.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "parsers/io/decoded.h"
#include "parsers/sources/source.h"

namespace gcconv {

class Opener {
 public:
  // With `reads_ahead`, a large file on disk is read on a second thread.
  Opener(Diagnostics& diagnostics, Waiter& waiter, bool reads_ahead)
      : diagnostics_(diagnostics), waiter_(waiter), reads_ahead_(reads_ahead) {}

  // These throw InputError.
  std::unique_ptr<Decoded> open(const InputFile& file) const {
    return decode(file, damage_in(file.path));
  }
  // For a look at a file that will be opened again, when its damage is reported.
  std::unique_ptr<Decoded> open_quietly(const InputFile& file) const {
    return decode(file, [](Problem /*problem*/, const std::string& /*message*/) {});
  }

  // Reports what it is given as damage in `file`. It must not outlive this object.
  OnDamage damage_in(Name file) const;

  // Whether `file`, or a member of it, was reported as cut off or as impossible to unpack.
  bool unpacking_failed(Name file) const;
  // For a file that could not be read. If it was not unpacked whole, nothing can be said of what it
  // holds: this then makes sure that it is reported as Problem::kCannotUnpack, and returns true.
  bool blame_unpacking(Name file) const;

 private:
  using Paths = std::set<std::string_view>;  // views of Names
  static bool has_file_or_member(const Paths& paths, Name file);

  std::unique_ptr<Decoded> decode(const InputFile& file, const OnDamage& on_damage) const;

  Diagnostics& diagnostics_;
  Waiter& waiter_;
  bool reads_ahead_;
  // Notes on what was reported. They change nothing about how files are opened.
  mutable Paths cut_off_;
  mutable Paths not_unpacked_;
};

}  // namespace gcconv
