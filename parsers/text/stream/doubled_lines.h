// Logs that have every line twice, as when a runtime writes to standard output and to standard
// error.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "parsers/text/runs/record_memory.h"

namespace gcconv {

// Pairs each line of GC output with its copy, which follows within a few lines. The program's own
// lines play no part. Watching costs time, so it ends at the first line that gets no copy. It is on
// at the start of a stream, and again after a record has come twice.
class DoubledLines {
 public:
  enum class Kind : std::uint8_t {
    kDetail,
    kRecord,
    kMayBeEqual,  // a record whose real neighbour can look the same
  };

  bool is_watching() const { return is_watching_; }
  void watch() {
    if (!is_watching_) *this = {};
  }

  // The lines so far will have no copies.
  void forget() { unpaired_ = {}; }

  void add(Fingerprint line, Kind kind) {
    latest_ = (latest_ + 1) % unpaired_.size();
    if (std::exchange(unpaired_[latest_], {{line, kind}})) is_watching_ = false;
  }

  // The kind of the line that `line` is a copy of, if it is one.
  std::optional<Kind> take_original_of(Fingerprint line) {
    // Sound logs have equal lines too, so the first copy must come at once.
    const auto is_original = [&](const std::optional<Seen>& seen) {
      return seen && seen->line == line &&
             (has_copies_ || (seen->kind != Kind::kMayBeEqual && &seen == &unpaired_[latest_]));
    };
    const auto found = std::ranges::find_if(unpaired_, is_original);
    if (found == unpaired_.end()) return std::nullopt;
    const Kind kind = std::exchange(*found, std::nullopt)->kind;
    if (!std::exchange(has_copies_, true)) {
      // Those were given the benefit of the doubt, and wait for no copy.
      for (std::optional<Seen>& seen : unpaired_) {
        if (seen && seen->kind == Kind::kMayBeEqual) seen.reset();
      }
    }
    return kind;
  }

 private:
  struct Seen {
    Fingerprint line;
    Kind kind;
  };

  std::array<std::optional<Seen>, 4> unpaired_;
  std::size_t latest_ = 0;
  bool is_watching_ = true;
  bool has_copies_ = false;
};

}  // namespace gcconv
