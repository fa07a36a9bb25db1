#include "parsers/hotspot/unified/g1.h"

#include <bit>
#include <span>

namespace gcconv::hotspot {
namespace {

// A figure on a line, and the text that comes before it. Figures are listed in the line's order.
struct Figure {
  std::string_view after;
  SampleName kind;
};

// "Young PLAB allocation: allocated: 1201856B, wasted: 9216B, unused: 28352B, used: 1164288B,
//  undo waste: 0B, "
constexpr Figure kYoungPlab[] = {{"allocated: ", "g1_young_plab_allocated_bytes"},
                                 {"wasted: ", "g1_young_plab_wasted_bytes"},
                                 {" used: ", "g1_young_plab_used_bytes"},
                                 {"undo waste: ", "g1_young_plab_undo_waste_bytes"}};
constexpr Figure kOldPlab[] = {{"allocated: ", "g1_old_plab_allocated_bytes"},
                               {"wasted: ", "g1_old_plab_wasted_bytes"},
                               {" used: ", "g1_old_plab_used_bytes"},
                               {"undo waste: ", "g1_old_plab_undo_waste_bytes"}};

// "Young other allocation: region end waste: 0B, regions filled: 2, num plab filled: 12,
//  direct allocated: 0B, num direct allocated: 0, failure used: 0B, failure wasted: 0B"
constexpr Figure kYoungOther[] = {{"region end waste: ", "g1_young_plab_region_end_waste_bytes"},
                                  {"regions filled: ", "g1_young_plab_regions_refilled"},
                                  {"direct allocated: ", "g1_young_plab_direct_allocated_bytes"},
                                  {"failure used: ", "g1_young_plab_failure_used_bytes"},
                                  {"failure wasted: ", "g1_young_plab_failure_waste_bytes"}};
constexpr Figure kOldOther[] = {{"region end waste: ", "g1_old_plab_region_end_waste_bytes"},
                                {"regions filled: ", "g1_old_plab_regions_refilled"},
                                {"direct allocated: ", "g1_old_plab_direct_allocated_bytes"},
                                {"failure used: ", "g1_old_plab_failure_used_bytes"},
                                {"failure wasted: ", "g1_old_plab_failure_waste_bytes"}};

// "Basic information (value update), threshold: 26424115B (45.00), target occupancy: 58720256B,
//  current occupancy: 34177184B, recent allocation size: 0B, recent allocation duration: 31.99ms,
//  recent old gen allocation rate: 0.00B/s, recent marking phase length: 74.87ms"
constexpr Figure kBasicIhop[] = {{"threshold: ", "g1_ihop_threshold_bytes"},
                                 {"(", "g1_ihop_threshold_pct"},
                                 {"target occupancy: ", "g1_ihop_target_occupancy_bytes"},
                                 {" occupancy: ", "g1_ihop_occupancy_bytes"},
                                 {"allocation size: ", "g1_ihop_recent_allocation_bytes"},
                                 {"allocation duration: ", "g1_ihop_recent_mutator_ms"},
                                 {"allocation rate: ", "g1_ihop_allocation_rate_bytes_per_s"},
                                 {"phase length: ", "g1_ihop_marking_ms"}};

// "Adaptive IHOP information (value update), threshold: 26424115B (52.94), internal target
//  occupancy: 49912217B, occupancy: 34177184B, additional buffer size: 10485760B, predicted old gen
//  allocation rate: 256132218.31B/s, predicted marking phase length: 149.74ms, prediction active:
//  false"
// JDK 27 has "old-gen occupancy: " in both lines, and "cycle duration: " in this one.
constexpr Figure kAdaptiveIhop[] = {
    {"threshold: ", "g1_adaptive_ihop_threshold_bytes"},
    {"(", "g1_adaptive_ihop_threshold_pct"},
    {"target occupancy: ", "g1_adaptive_ihop_target_occupancy_bytes"},
    {" occupancy: ", "g1_adaptive_ihop_occupancy_bytes"},
    {"buffer size: ", "g1_adaptive_ihop_buffer_bytes"},
    {"allocation rate: ", "g1_adaptive_ihop_allocation_rate_bytes_per_s"},
    {"phase length: ", "g1_adaptive_ihop_marking_ms"},
    {"cycle duration: ", "g1_adaptive_ihop_marking_ms"}};

// "86.0ms (200.0ms/201.0ms)"
constexpr Figure kMmu[] = {
    {"", "g1_mmu_gc_time_ms"}, {"(", "g1_mmu_pause_target_ms"}, {"/", "g1_mmu_time_slice_ms"}};

// "1048576 bytes, new threshold 15 (max threshold 15)"
constexpr Figure kTenuring[] = {{"", "g1_tenuring_desired_survivor_bytes"},
                                {"new threshold ", "g1_tenuring_threshold"}};

bool emit_figures(std::span<const Figure> figures, Cursor in, const Message& message, LogRun& run) {
  const Stamp at = message.stamp(run);
  for (const Figure& figure : figures) {
    Decimal number;
    // A number at the very end of a line may have been cut.
    if (in.skip_past(figure.after) && in.decimal(number) && !in.done()) {
      run.sample(figure.kind, number.value(), at, message.id);
    }
  }
  return true;
}

}  // namespace

// "  Evacuate Collection Set: 13.28ms"
[[gnu::always_inline]] inline bool G1Lines::usual_phase(Name name, Cursor in,
                                                        const Message& message) {
  Nanos duration{};
  PauseDraft& draft = assembler_.draft(std::nullopt);
  if (draft.pause.gc_id != message.id || !in.millis(duration) || !in.skip("ms") || !in.done())
    return false;
  if (run_.wants.phases) draft.phases.end(name, duration);
  return true;
}

[[gnu::always_inline]] inline bool G1Lines::regions(Space space, Cursor in,
                                                    const Message& message) {
  run_.suggest(kG1);
  const bool for_metrics = space == kOldSpace || space == kHumongous;
  if (!(for_metrics ? run_.wants.metrics || run_.wants.spaces : run_.wants.spaces)) return true;

  Count before = 0;
  Count after = 0;
  if (!in.integer(before) || !in.skip("->") || !in.integer(after)) return true;
  PauseDraft& draft = assembler_.draft(message.id);
  if (space == kHumongous) draft.humongous_regions = before;
  constexpr Count kMaxRegions = Count{1} << 20;
  if (space == kHumongous && !run_.wants.spaces) return true;
  if (before > kMaxRegions || after > kMaxRegions) return true;
  if (!region_size_) {
    if (space == kEden || unsized_.id != message.id) unsized_ = {.id = message.id};
    ++unsized_.lines;
    unsized_.all_before += before;
    if (space == kHumongous) unsized_.humongous = {before, after};
    return true;
  }

  const auto set_sizes = [&](Space of, Bytes size_before, Bytes size_after) {
    Occupancy& sizes = draft.spaces[of];
    sizes.before = size_before;
    sizes.after = size_after;
  };
  set_sizes(space, before * *region_size_, after * *region_size_);
  if (space != kSurvivor) return true;
  if (const Occupancy& eden = draft.spaces[kEden]; eden.before) {
    set_sizes(kYoungSpace, *eden.before + before * *region_size_,
              *eden.after + after * *region_size_);
  }
  return true;
}

bool G1Lines::detail(const Message& message) {
  Cursor in(message.text);
  if (in.skip("  ")) {
    if (in.skip("Pre Evacuate Collection Set: "))
      return usual_phase("Pre Evacuate Collection Set", in, message);
    if (in.skip("Merge Heap Roots: ")) return usual_phase("Merge Heap Roots", in, message);
    if (in.skip("Evacuate Collection Set: "))
      return usual_phase("Evacuate Collection Set", in, message);
    if (in.skip("Post Evacuate Collection Set: "))
      return usual_phase("Post Evacuate Collection Set", in, message);
    return in.skip("Other: ") && usual_phase("Other", in, message);
  }
  if (in.skip("Eden regions: ")) return regions(kEden, in, message);
  if (in.skip("Survivor regions: ")) return regions(kSurvivor, in, message);
  if (in.skip("Old regions: ")) return regions(kOldSpace, in, message);
  return in.skip("Humongous regions: ") && regions(kHumongous, in, message);
}

// A region's size is a power of two, and the regions in use are on average over half full. A few
// archive regions are not counted, so the heap can also be a little more than they hold.
void G1Lines::size_humongous_regions(Bytes heap_before) {
  constexpr Count kFewestRegions = 20;
  constexpr Bytes kLargestRegion = 512 * kMiB;
  const UnsizedRegions counted = std::exchange(unsized_, {});
  if (counted.all_before < kFewestRegions) return;
  const Bytes least = heap_before / counted.all_before * 9 / 10;
  const auto size = static_cast<Bytes>(std::bit_ceil(static_cast<std::uint64_t>(least)));
  if (size < kMiB || size > kLargestRegion) return;
  assembler_.draft(counted.id).spaces[kHumongous] = {.before = counted.humongous.first * size,
                                                     .after = counted.humongous.second * size};
}

// "Concurrent Cycle" to JDK 15; "Concurrent Mark Cycle" and "Concurrent Undo Cycle" from 16.
bool G1Lines::marking_cycle(const Message& message) {
  run_.suggest(kG1);
  const Stamp now = message.stamp(run_);
  Timed timed;
  if (!scan_timed(trim_end(message.text), timed)) {
    if (!trim_end(message.text).ends_with("Cycle")) return false;
    const OpenCycle* same = message.id ? assembler_.find(Generation::kOld, message.id) : nullptr;
    if (same == nullptr || !same->begun) assembler_.open(Generation::kOld, message.id, now);
    return true;
  }

  const Stamp start = now.shifted(-timed.duration);
  OpenCycle* marking = assembler_.join(Generation::kOld, message.id, start);
  if (marking == nullptr) return true;
  const bool undone = message.text.starts_with("Concurrent Undo");
  if (undone) marking->cycle.name = "Concurrent Undo Cycle";
  // An aborted cycle ends with the same line. Plain -Xlog:gc shows it only by the missing cleanup.
  marking->done = !undone && (marking->reached == Role::kCloses || !marking->begun);
  const PauseDraft* held = assembler_.held();
  const bool ended_by_full =
      marking->aborted || (held != nullptr && held->pause.kind == CycleKind::kFull);
  if (!marking->done && !undone && !ended_by_full && run_.has_pauses) {
    lacked_pauses_ = message.id;
    lacked_since_ = start.elapsed;
  }
  if (!marking->begun) marking->cycle.start = start;
  marking->cycle.duration = timed.duration;
  assembler_.close(Generation::kOld);
  return true;
}

// "MMU: 86.0ms (200.0ms/201.0ms)" at debug level, "MMU target violated: 201.0ms (...)" at info.
bool G1Lines::mmu(Cursor in, const Message& message) {
  const bool violated = in.skip(" target violated: ");
  if (!violated && !in.skip(": ")) return false;
  run_.info.covers.mmu_violations = true;
  if (Cursor goal = in; goal.skip_past("(")) {
    if (Nanos target{}; goal.millis(target) && goal.at("ms")) run_.info.pause_goal = target;
  }
  if (violated) run_.sample("g1_mmu_violation", 1, message.stamp(run_), message.id);
  return emit_figures(kMmu, in, message, run_);
}

// "- age   1:    2093880 bytes,    2093880 total"
bool G1Lines::tenuring(Cursor in, const Message& message) {
  std::string_view age;
  Bytes bytes = 0;
  if (run_.wants.all_samples && scan_age(in, age, bytes)) {
    run_.sample("g1_tenuring_age_bytes", static_cast<double>(bytes), message.stamp(run_),
                message.id, run_.reading.intern(age));
  }
  return true;
}

// A recording's "bytes copied" is the space that copying took, so the four PLAB lines add up to it.
// The log's own "Copied Bytes" leaves out what was wasted.
void G1Lines::add_up_copied(Cursor in, const Message& message) {
  if (in.at("Young PLAB allocation: ")) {
    copied_ = {};
    plab_lines_ = 0;
  } else if (!in.at("Old PLAB allocation: ") && !in.at("Young other allocation: ") &&
             !in.at("Old other allocation: ")) {
    return;
  }
  for (const std::string_view label :
       {"allocation: allocated: ", "region end waste: ", "direct allocated: "}) {
    Cursor figure = in;
    if (Bytes size = 0; figure.skip_past(label) && figure.size(size)) copied_.add(size);
  }
  if (++plab_lines_ == 4 && copied_.value()) {
    run_.sample("g1_copied_bytes", static_cast<double>(*copied_.value()), message.stamp(run_),
                message.id);
  }
}

bool G1Lines::tuning_figures(const Message& message) {
  if (run_.info.collector != kG1) return false;
  Cursor in(message.text);
  if (in.at("Young ") || in.at("Old ")) add_up_copied(in, message);
  if (in.skip("MMU")) return mmu(in, message);
  if (in.skip("- age")) return tenuring(in, message);
  if (in.skip("Desired survivor size ")) return emit_figures(kTenuring, in, message, run_);
  if (in.skip("Young PLAB allocation: ")) return emit_figures(kYoungPlab, in, message, run_);
  if (in.skip("Old PLAB allocation: ")) return emit_figures(kOldPlab, in, message, run_);
  if (in.skip("Young other allocation: ")) return emit_figures(kYoungOther, in, message, run_);
  if (in.skip("Old other allocation: ")) return emit_figures(kOldOther, in, message, run_);
  if (in.skip("Basic information (value update)")) {
    return emit_figures(kBasicIhop, in, message, run_);
  }
  if (!in.skip("Adaptive IHOP information (value update)")) return false;

  emit_figures(kAdaptiveIhop, in, message, run_);
  if (in.skip_past("prediction active: ") && (in.at("true") || in.at("false"))) {
    run_.sample("g1_adaptive_ihop_active", in.at("true") ? 1 : 0, message.stamp(run_), message.id);
  }
  return true;
}

}  // namespace gcconv::hotspot
