// Follows the GC ids of one JVM, to notice collections that are missing from its log.
#pragma once

#include <optional>
#include <vector>

#include "parsers/hotspot/assembler.h"

namespace gcconv::hotspot {

class GcIds {
 public:
  GcIds(LogRun& run, Assembler& assembler) : run_(run), assembler_(assembler) {}

  // -1 before the first.
  GcId newest() const { return newest_; }

  // Call with the id of each line that has another id than the line before. `stamp_now` gives that
  // line's time.
  void see(GcId id, const auto& stamp_now) {
    if (id > newest_ + 1 && can_tell_a_skip()) skip_to(id, stamp_now());
    if (id > newest_) {
      next_not_before_.set(run_.info.last);
      newest_ = id;
      ++run_.ids_seen;
    } else if (!skipped_.empty()) {
      unmark_as_missing(id);
    }
  }
  // A pause that is a whole collection has ended.
  void see_whole_pause(GcId id, const PauseTitle& title);
  // Whether a collection with this id should have had its pause by now, but has not.
  bool lacks_pause(GcId id) const {
    return id == newest_ && id != latest_whole_ && latest_whole_ >= 0;
  }
  void see_marking_cycle() { logs_marking_ = true; }

  // Whether a file that starts with `id` cannot follow straight on the previous one.
  bool is_far_ahead(GcId id) const { return id > newest_ + 2; }
  // The ids before `id` are known to be missing.
  void resume_at(GcId id) { newest_ = id - 1; }

  void finish();

 private:
  struct Skipped {
    GcId id;
    Loss lost;
  };

  bool can_tell_a_skip() const;
  void skip_to(GcId id, const Stamp& now);
  void unmark_as_missing(GcId id);
  void report(const Skipped& skipped);

  LogRun& run_;
  Assembler& assembler_;
  GcId newest_ = -1;
  GcId latest_whole_ = -1;
  // The next id came after the newest began, or after it ended if it was one pause. A concurrent
  // cycle goes on writing lines after that.
  Stamp next_not_before_;
  bool latest_started_marking_ = false;
  bool logs_marking_ = false;
  std::vector<Skipped> skipped_;  // single ids, which may yet turn up
};

}  // namespace gcconv::hotspot
