#include "parsers/hotspot/unified/gc_ids.h"

#include <fmt/format.h>

#include <algorithm>

namespace gcconv::hotspot {

// A log can begin on lines of concurrent cycles, which have older ids.
bool GcIds::can_tell_a_skip() const {
  const bool is_under_way = run_.announced || (latest_whole_ >= 0 && latest_whole_ == newest_) ||
                            (run_.ids_seen >= 3 && run_.has_complete_cycles);
  return is_under_way && run_.info.dropped_messages == 0;
}

void GcIds::skip_to(GcId id, const Stamp& now) {
  const Loss lost = Loss::between(next_not_before_.elapsed ? next_not_before_ : run_.info.first,
                                  now, LossKind::kCollections, id - newest_ - 1, run_.position());
  if (!is_far_ahead(id)) {
    // `grep Pause` leaves out a marking cycle that has no pause.
    const bool may_be_unlogged = latest_started_marking_ && !logs_marking_;
    if (!may_be_unlogged) skipped_.push_back({id - 1, lost});
    constexpr std::size_t kMostRemembered = 64;
    if (skipped_.size() > kMostRemembered) {
      report(skipped_.front());
      skipped_.erase(skipped_.begin());
    }
    return;
  }
  assembler_.skip_collections();
  run_.sink->on_loss(lost);
  run_.reading.report(
      Problem::kGap,
      fmt::format(
          "GC({}) to GC({}) are missing, so throughput and rates look better than they were",
          newest_ + 1, id - 1),
      run_.line_number);
}

void GcIds::unmark_as_missing(GcId id) {
  std::erase_if(skipped_, [&](const Skipped& skipped) { return skipped.id == id; });
}

void GcIds::see_whole_pause(GcId id, const PauseTitle& title) {
  // Serial and CMS take an id for a young collection that they then give up without a line.
  if (title.kind == CycleKind::kFull && run_.info.collector != kG1 &&
      run_.info.collector != kParallel)
    unmark_as_missing(id - 1);
  // A young pause that became a full one ends after it, and Shenandoah's may keep its id.
  const bool is_expected = id > latest_whole_ ||
                           (id + 1 == latest_whole_ && title.kind == CycleKind::kYoung) ||
                           run_.info.collector == kShenandoah;
  if (!is_expected) {
    run_.reading.report(
        Problem::kClock,
        fmt::format("GC({}) comes after GC({}); if this is the log of more than one JVM, split it",
                    id, latest_whole_),
        run_.line_number);
  }
  if (id == newest_) next_not_before_.set(run_.info.last);
  latest_whole_ = id;
  latest_started_marking_ = title.type == "Concurrent Start";
}

void GcIds::report(const Skipped& skipped) {
  run_.sink->on_loss(skipped.lost);
  run_.reading.report_at(
      Problem::kGap, skipped.lost.where,
      fmt::format("GC({}) is missing, so throughput and rates look better than they were",
                  skipped.id));
}

void GcIds::finish() {
  for (const Skipped& skipped : skipped_) report(skipped);
  skipped_.clear();
}

}  // namespace gcconv::hotspot
