// The values that are particular to one of HotSpot's collectors.
#pragma once

#include <stdexcept>
#include <string_view>

#include "model/records/process_samples.h"
#include "model/records/terms.h"

namespace gcconv::hotspot {

inline constexpr SampleInfo kSamples[] = {
    {"g1_young_type", "1 for each young or mixed collection; detail is its type"},
    {"g1_cset_regions", "Regions in the collection set", Fold::kMax, "g1_cset_regions_max"},
    {"g1_cset_used_before_bytes", "Collection set occupancy before the pause"},
    {"g1_cset_used_after_bytes", "Collection set occupancy after the pause"},
    {"g1_allocation_regions", "Regions that survivors were copied into"},
    {"g1_allocation_regions_used_before_bytes", "Their occupancy before the pause"},
    {"g1_allocation_regions_used_after_bytes", "Their occupancy after the pause"},
    {"g1_copied_bytes", "Space that evacuation filled with copies, waste included", Fold::kSum},
    {"g1_regions_freed", "Regions that evacuation freed", Fold::kSum},
    {"g1_failed_objects", "Objects that could not be evacuated", Fold::kSum},
    {"g1_failed_first_bytes", "Size of the first object that could not be evacuated"},
    {"g1_failed_smallest_bytes", "Size of the smallest object that could not be evacuated"},
    {"g1_failed_total_bytes", "Size of all objects that could not be evacuated", Fold::kSum},
    {"g1_young_plab_allocated_bytes", "Survivor space handed out as PLABs", Fold::kSum},
    {"g1_young_plab_wasted_bytes", "Survivor PLAB space left empty", Fold::kSum},
    {"g1_young_plab_used_bytes", "Survivor PLAB space filled"},
    {"g1_young_plab_undo_waste_bytes", "Survivor PLAB space lost to undone copies"},
    {"g1_young_plab_region_end_waste_bytes", "Space left at the ends of survivor regions"},
    {"g1_young_plab_regions_refilled", "Survivor regions filled"},
    {"g1_young_plab_direct_allocated_bytes", "Survivors copied outside a PLAB"},
    {"g1_young_plab_failure_used_bytes", "Live data in young regions that failed evacuation"},
    {"g1_young_plab_failure_waste_bytes", "Dead space in young regions that failed evacuation"},
    {"g1_old_plab_allocated_bytes", "Old space handed out as PLABs", Fold::kSum},
    {"g1_old_plab_wasted_bytes", "Old PLAB space left empty", Fold::kSum},
    {"g1_old_plab_used_bytes", "Old PLAB space filled"},
    {"g1_old_plab_undo_waste_bytes", "Old PLAB space lost to undone copies"},
    {"g1_old_plab_region_end_waste_bytes", "Space left at the ends of old regions"},
    {"g1_old_plab_regions_refilled", "Old regions filled"},
    {"g1_old_plab_direct_allocated_bytes", "Objects promoted outside a PLAB"},
    {"g1_old_plab_failure_used_bytes",
     "Live data in regions that failed evacuation and became old"},
    {"g1_old_plab_failure_waste_bytes",
     "Dead space in regions that failed evacuation and became old"},
    {"g1_ihop_threshold_bytes", "Occupancy at which marking starts", Fold::kLast},
    {"g1_ihop_threshold_pct", "That threshold as a share of the target occupancy", Fold::kLast},
    {"g1_ihop_target_occupancy_bytes", "Occupancy by which marking should be done"},
    {"g1_ihop_occupancy_bytes", "Heap occupancy when the threshold was updated", Fold::kLast},
    {"g1_ihop_recent_allocation_bytes", "Growth of the old generation since the previous pause"},
    {"g1_ihop_recent_mutator_ms", "Time that growth took"},
    {"g1_ihop_allocation_rate_bytes_per_s", "Recent growth rate of the old generation",
     Fold::kLast},
    {"g1_ihop_marking_ms", "Length of the most recent marking", Fold::kLast},
    {"g1_adaptive_ihop_threshold_bytes", "Adaptive threshold for marking", Fold::kLast},
    {"g1_adaptive_ihop_threshold_pct", "That threshold as a share of the internal target"},
    {"g1_adaptive_ihop_target_occupancy_bytes",
     "Internal target occupancy, less reserve and waste"},
    {"g1_adaptive_ihop_occupancy_bytes", "Heap occupancy at the adaptive update"},
    {"g1_adaptive_ihop_buffer_bytes", "Room kept for the young generation during marking"},
    {"g1_adaptive_ihop_allocation_rate_bytes_per_s", "Predicted growth rate of the old generation",
     Fold::kLast},
    {"g1_adaptive_ihop_marking_ms", "Predicted length of marking", Fold::kLast},
    {"g1_adaptive_ihop_active", "1 when the prediction sets the threshold, else 0", Fold::kLast},
    {"g1_mmu_gc_time_ms", "Pause time within G1's time slice", Fold::kMax, "g1_mmu_gc_time_max_ms"},
    {"g1_mmu_pause_target_ms", "Pause time allowed in a slice (MaxGCPauseMillis)", Fold::kLast},
    {"g1_mmu_time_slice_ms", "Length of the slice (GCPauseIntervalMillis)"},
    {"g1_mmu_violation", "1 for each pause that took its slice past the pause goal"},
    {"g1_humongous_regions", "Humongous regions before a collection", Fold::kMax,
     "g1_humongous_regions_max"},
    {"g1_tenuring_threshold", "Age at which survivors are promoted", Fold::kLast},
    {"g1_tenuring_desired_survivor_bytes", "Survivor occupancy that the threshold aims for"},
    {"g1_tenuring_age_bytes", "Survivors of one age; detail is the age"},

    {"zgc_live_bytes", "Live data found by marking; detail is the generation", Fold::kMax,
     "zgc_live_max_bytes"},
    {"zgc_allocated_bytes", "Allocated while a collection ran", Fold::kMax,
     "zgc_allocated_max_bytes"},
    {"zgc_garbage_bytes", "Garbage found by marking"},
    {"zgc_reclaimed_bytes", "Reclaimed by a collection", Fold::kSum},
    {"zgc_promoted_bytes", "Promoted by a young collection"},
    {"zgc_compacted_bytes", "Moved within a generation"},
    {"zgc_used_high_bytes", "Peak heap use during a collection", Fold::kMax},
    {"zgc_mmu_2ms_pct", "ZGC's own minimum mutator utilisation so far, over 2 ms", Fold::kMin},
    {"zgc_mmu_5ms_pct", "ZGC's own minimum mutator utilisation so far, over 5 ms"},
    {"zgc_mmu_10ms_pct", "ZGC's own minimum mutator utilisation so far, over 10 ms"},
    {"zgc_mmu_20ms_pct", "ZGC's own minimum mutator utilisation so far, over 20 ms"},
    {"zgc_mmu_50ms_pct", "ZGC's own minimum mutator utilisation so far, over 50 ms"},
    {"zgc_mmu_100ms_pct", "ZGC's own minimum mutator utilisation so far, over 100 ms"},
    {"zgc_load_1m", "System load average over 1 minute", Fold::kMax, "zgc_load_1m_max"},
    {"zgc_load_5m", "System load average over 5 minutes"},
    {"zgc_load_15m", "System load average over 15 minutes"},
    {"zgc_references_encountered", "References met; detail is their strength"},
    {"zgc_references_discovered", "References whose referent was not yet marked"},
    {"zgc_references_enqueued", "References cleared and enqueued"},
    {"zgc_pages", "Candidate pages for relocation; detail is the generation and page size"},
    {"zgc_pages_bytes", "Size of those pages"},
    {"zgc_pages_empty_bytes", "Size of those with nothing live"},
    {"zgc_pages_relocated_bytes", "Live data moved out of them"},
    {"zgc_pages_in_place", "Pages compacted in place for lack of a free one"},
    {"zgc_statistic_counter", "A JFR statistics counter's increment; detail is its name"},
    {"zgc_statistic_sampler",
     "A JFR statistics sampler's value, in ZGC's own unit; detail is its name"},
    {"zgc_warmup_cycle", "Warm-up cycles completed so far"},
    {"zgc_cycle_duration_avg_ms",
     "Decaying average of whole-heap cycle duration, 0.7 on the newest, without ZGC's unlogged "
     "boost factor",
     Fold::kLast},
    {"zgc_idle_before_cycle_s",
     "Time from the previous whole-heap cycle's end, or JVM start, to this one's start"},

    {"cms_young_period_ms", "Decaying average of the time from one young pause's start to the next",
     Fold::kLast},
    {"cms_young_duration_ms", "Decaying average of young pause time", Fold::kLast},
    {"cms_young_promoted_bytes", "Decaying average of bytes promoted by a young pause",
     Fold::kLast},
    {"cms_direct_allocated_bytes",
     "Decaying average of bytes allocated in the old generation between young pauses", Fold::kLast},
    {"cms_promotion_rate_bytes_per_s", "cms_young_promoted_bytes over cms_young_period_ms",
     Fold::kLast},
    {"cms_allocation_rate_bytes_per_s", "cms_direct_allocated_bytes over cms_young_period_ms",
     Fold::kLast},
    {"cms_consumption_rate_bytes_per_s", "The sum of the promotion and allocation rates",
     Fold::kLast},
    {"cms_cycle_period_ms",
     "Decaying average of the time from one background cycle's start to the next", Fold::kLast},
    {"cms_cycle_duration_ms", "Decaying average of background cycle duration", Fold::kLast},
    {"cms_cycle_to_sweep_ms",
     "Decaying average of the time from initial mark to the start of the sweep", Fold::kLast},

    {"native_committed_bytes",
     "All that the JVM has committed, the heap included, by native memory tracking", Fold::kMax,
     "native_committed_max_bytes"},
    {.name = "native_category_bytes",
     .meaning = "What native memory tracking saw committed; detail is its category",
     .is_for_rules = true},
    {"direct_buffer_bytes", "Memory of direct buffers, also of dead ones that await a collection",
     Fold::kMax, "direct_buffer_max_bytes"},
    {"direct_buffer_limit_bytes", "The most that direct buffers may take", Fold::kLast},
    {"java_threads", "Live platform threads", Fold::kMax, "java_threads_max"},
    {"classes_loaded", "Classes loaded since the JVM started", Fold::kLast},
    {"classes_unloaded", "Classes unloaded since the JVM started", Fold::kLast},
    {.name = "references_cleared",
     .meaning = "References that a collection found to clear; detail is their strength",
     .is_for_rules = true},
    {.name = "explicit_gc_call",
     .meaning = "1 for each call of System.gc() whose stack was read; detail is the caller",
     .is_for_rules = true},
    {"lifetime_s", "The JVM's age when `record` last read its counters", Fold::kLast},
    {"lifetime_cycles_young", "Its young and mixed collections in all that time", Fold::kLast},
    {"lifetime_cycles_full", "Its full collections in all that time", Fold::kLast},
    {"lifetime_pause_ms", "Its pauses in all that time", Fold::kLast},
    {"shenandoah_trigger", "1 for each cycle whose trigger is known; detail is the trigger"},
    {"shenandoah_degenerated", "1 for each degenerated cycle; detail is the point of failure"},
    {"shenandoah_full",
     "1 for each full compaction; detail is the point of failure, if one led to it"},
};

// A row of kSamples or kProcessSamples, given by its name. A misspelt one does not compile.
struct SampleName : SampleKind {
  constexpr SampleName() = default;
  consteval SampleName(const char* name) : SampleKind(row_named(name)) {}

 private:
  static consteval const SampleInfo& row_named(std::string_view name) {
    for (const SampleInfo& row : kSamples) {
      if (row.name == name) return row;
    }
    for (const SampleInfo& row : kProcessSamples) {
      if (row.name == name) return row;
    }
    throw std::logic_error("no such sample");
  }
};

}  // namespace gcconv::hotspot
