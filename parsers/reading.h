// What a reader is given besides its bytes.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/records/diagnostics.h"
#include "model/records/name.h"
#include "model/records/sink.h"

namespace gcconv {

// The reading of one source: a file, a member of an archive, or a rotated set.
class Reading {
 public:
  // The most runs that may be open at once in one source.
  static constexpr std::size_t kMaxOpenRuns = 10000;

  Reading(Name source, Destination& destination, Diagnostics& diagnostics)
      : source_(source),
        file_(source),
        destination_(destination),
        diagnostics_(diagnostics),
        wants_(destination.wants()) {}

  // Gives `run` its id and returns its sink, on which the reader must call finish(). Until then
  // `run` must not move, and its `first` should be set before the first record.
  std::unique_ptr<RunSink> open_run(Run& run) {
    run.id = {.source = source_, .number = ++runs_};
    return destination_.open_run(run);
  }
  // For saved data, whose runs have their ids already.
  Destination& destination() { return destination_; }
  Count runs() const { return runs_; }

  const Wants& wants() const { return wants_; }
  Name intern(std::string_view text) { return names_.intern(text); }

  // Gives a time without a zone the one that the user named, if any. `Time` has `wall` and `zone`.
  template <typename Time>
  void complete_zone(Time& time) const {
    if (time.zone.known() || !time.wall) return;
    *time.wall -= zone_.offset();
    time.zone = zone_;
  }
  void set_zone(Zone zone) { zone_ = zone; }

  // The file being read, which in a rotated set is not the source.
  Name file() const { return file_; }
  // Whether the numbers in the names of a rotated set show that a file is missing before this one.
  bool follows_missing_file() const { return follows_missing_file_; }
  void set_file(Name file, bool follows_missing_file = false) {
    follows_missing_file_ = follows_missing_file;
    if (file != file_) earlier_files_.push_back(std::exchange(file_, file));
  }
  // Whether `path` is a file that was read for this source, a folder or an archive around one, or a
  // file inside the source's own folder.
  bool involves(Name path) const {
    const auto is_in = [](std::string_view inner, std::string_view outer) {
      return inner.starts_with(outer) &&
             (inner.size() == outer.size() || inner[outer.size()] == '/');
    };
    return is_in(file_.view(), path.view()) || is_in(path.view(), source_.view()) ||
           std::ranges::find(earlier_files_, path) != earlier_files_.end();
  }
  Diagnostics& diagnostics() const { return diagnostics_; }

  void report(Problem problem, std::string message, std::optional<Count> line = std::nullopt) {
    report_at(problem, {.file = file_, .line = line}, std::move(message));
  }
  void report_at(Problem problem, const Position& where, std::string message) {
    diagnostics_.report(problem, where, std::move(message));
  }
  void report_cut_off(std::string_view what, std::optional<Count> line) {
    report(Problem::kCutOff, std::string(what) + " is cut off; all that was whole is reported",
           line);
  }

 private:
  Name source_;
  Name file_;
  std::vector<Name> earlier_files_;
  bool follows_missing_file_ = false;
  Destination& destination_;
  Diagnostics& diagnostics_;
  Wants wants_;
  Zone zone_ = Zone::unknown();
  NameTable names_;
  Count runs_ = 0;
};

// Calls `read`, then `finish`, which also runs before an InputError is passed on. So all that was
// readable is still reported.
template <typename Read, typename Finish>
void read_then_finish(const Read& read, const Finish& finish) {
  try {
    read();
  } catch (const InputError&) {
    finish();
    throw;
  }
  finish();
}

}  // namespace gcconv
