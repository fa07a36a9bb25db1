// What the rules keep of why collections ran, and how they failed.
#pragma once

#include "model/analysis/core/occurrences.h"
#include "model/records/sink.h"
#include "model/runtimes/hotspot/evidence/huge_allocations.h"

namespace gcconv::hotspot {

// Why a collection ran. JDK 6 and 7 name no cause when PermGen fills, so there the sizes must tell.
CauseClass trigger_of(const Cycle& cycle, Format format);

inline constexpr Threshold kManyFullInARow{
    "full_in_a_row", Past::kFrom, 5, "Under Serial and Parallel; one or two in a row are routine"};

class TriggerEvidence final : public RunSink {
 public:
  explicit TriggerEvidence(const RunStart& run) : format_(run.format) {}

  void on_cycle(const Cycle& cycle) override;
  Count full_for_room() const { return unexplained_full.count + full_after_failure.count; }

  Occurrences<Cycle> evacuation_failures;
  Occurrences<Cycle> pinned_regions;
  Occurrences<Cycle> promotion_failures;
  Occurrences<Cycle> concurrent_mode_failures;
  Occurrences<Cycle> degenerated;
  Occurrences<Cycle> full_after_failure;
  Occurrences<Cycle> taken_over;        // of those, the ones that had not failed themselves
  Occurrences<Cycle> unexplained_full;  // for lack of room, and not after a failure
  Occurrences<Cycle> periodic_full;
  Occurrences<Cycle>
      full_in_a_row;  // the longest such series for lack of room, with no young one between

  HugeAllocations huge_allocations;

  Occurrences<Cycle> diagnostic_gc;
  Occurrences<Cycle> gc_locker;
  Occurrences<Cycle> humongous;
  Occurrences<Cycle> code_cache;
  Occurrences<Cycle> metaspace;
  Count metaspace_after_start_up = 0;  // of those
  Count metaspace_without_growth =
      0;  // of those: it freed under 1%, and had not grown by that since the last
  // After such a collection there was still no room for a class, or PermGen had not grown.
  Occurrences<Cycle> metaspace_exhausted;
  bool has_permgen = false;

 private:
  void add_trigger(const Cycle& cycle, CauseClass trigger);
  void add_metaspace(const Cycle& cycle);
  void add_failure(const Cycle& cycle);
  void explain_if_full(const Cycle& cycle, CauseClass trigger);
  void count_in_a_row(const Cycle& cycle, CauseClass trigger);

  Format format_;
  bool last_cycle_failed_ = false;
  Occurrences<Cycle> current_row_;
  std::optional<Bytes> last_full_permgen_;
  std::optional<Bytes> last_metaspace_;
};

}  // namespace gcconv::hotspot
