#include "model/runtimes/hotspot/rules/young_size.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "model/records/quantities.h"
#include "model/rules/grading.h"
#include "model/rules/pause_rules.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kEnoughYoung{
    "evacuation_pauses", Past::kFrom, 20,
    "In a unified log, which has no flags: this many were set off by a full eden"};
constexpr Threshold kNeverResized{
    "same_size_pct", Past::kFrom, 95,
    "And this many found the young generation as large as the one before"};
constexpr Threshold kRoomToChoose{"heap_committed_bytes", Past::kFrom, 64 * kMiB,
                                  "In a heap of a few regions there are few sizes to choose from"};

constexpr Count kG1LeastYoungPct = 5;  // G1NewSizePercent
constexpr Count kLargestWorthSettingPct = 50;
// What survives does not shrink in step with the generation, so advice aims at a third of the
// limit.
constexpr int kPartOfLimit = 3;

Judgement measure_young_options(Trial& t) {
  const Name options[] = {"MaxNewSize", "NewSize", "NewRatio"};
  const auto* set = std::ranges::find_if(
      options, [&](Name flag) { return settings_of(t.analyses).is_users(flag); });
  if (!t.saw("young_size_options", set != std::end(options) ? 1 : 0) || t.run.collector != kG1)
    return Cleared{};
  return note_on_setting(*set, t,
                         fmt::format("The young generation's size is set by hand ({}), so G1 "
                                     "cannot fit it to the pause goal and the room that is left.",
                                     set->view()));
}

// Left alone, G1 keeps one size only at its bounds, which are 5% and 60% of the heap.
bool is_g1s_own_bound(double percent_of_heap) {
  constexpr double kLeastPct = 4;
  constexpr double kLeastInRegionsPct = 8;
  constexpr double kMostPct = 50;
  return (percent_of_heap >= kLeastPct && percent_of_heap <= kLeastInRegionsPct) ||
         percent_of_heap >= kMostPct;
}

Judgement measure_young_sizes(Trial& t) {
  if (settings_of(t.analyses).find("UseG1GC") != nullptr) return Cleared{};  // so it has the flags
  const auto& e = t.get<HeapEvidence>();
  const Bytes committed = t.summary.heap_committed_max.value_or(0);
  if (!t.passes(kEnoughYoung, e.g1_young_collections)) {
    if (e.g1_young_collections > 0) return Undecided{Lack::kCollections};
    return Undecided{Lack::kSettings};
  }
  const bool never_changes =
      t.passes(kNeverResized, percent_of(e.g1_young_unchanged, e.g1_young_collections)) &&
      t.passes(kRoomToChoose, committed) &&
      !is_g1s_own_bound(percent_of(e.g1_young_size, committed)) && !wants_more_heap(t.analyses) &&
      !keep_small_young_generation(t.analyses);
  if (!never_changes || !(t.passes(t.summary.goal.for_overhead(kSomeOverhead),
                                   worst_overhead_pct(t.summary).value_or(0)) ||
                          t.passes(long_pause_threshold(t.summary), t.summary.pauses.longest)))
    return Cleared{};
  return note_on_setting("MaxNewSize", t,
                         fmt::format("The young generation stayed at {} throughout, as when it is "
                                     "set by hand, so G1 could not fit it to the run.",
                                     size_text(e.g1_young_size)));
}

// Whether G1's young generation stayed at a whole percentage of the heap, as G1MaxNewSizePercent
// has it. Above its least size, G1 could have shrunk it, so a long pause there rules that out.
bool is_held_at_a_share(const Analyses& a) {
  constexpr Bytes kUsualRegions = 1024;  // at the fewest, for a heap of 1 GiB or more
  const auto& e = a.get<HeapEvidence>();
  const Summary& s = summary_of(a);
  const Bytes heap = s.heap_committed_max.value_or(0);
  const double share = percent_of(e.g1_young_size, heap);
  const double one_region =
      percent_of(settings_of(a).number("G1HeapRegionSize").value_or(heap / kUsualRegions), heap);
  return kEnoughYoung.passed_by(e.g1_young_collections) &&
         kNeverResized.passed_by(percent_of(e.g1_young_unchanged, e.g1_young_collections)) &&
         share < kLargestWorthSettingPct && std::ceil(share) - share < one_region &&
         (share <= kG1LeastYoungPct || s.pauses.longest <= long_pause_limit(s));
}

// What survives can be a fixed amount, such as a small cache. Then a far smaller young generation
// has had nearly as long a pause, and going back to that would only bring more of them.
bool is_as_long_when_small(const LongPause& longest, const Analyses& a) {
  constexpr Bytes kTimesSmaller = 4;
  constexpr double kNearlyAsLongPct = 70;
  return std::ranges::any_of(
      a.get<BlamedPauses>().longest(Blame::kOwnWork), [&](const LongPause& other) {
        return other.pause.kind == CycleKind::kYoung && other.young_before &&
               kTimesSmaller * *other.young_before <= longest.young_before &&
               percent_of(other.pause.duration, longest.pause.duration) >= kNearlyAsLongPct;
      });
}

// The JVM does not start with a least share above the most, and a log does not show the least.
Flags g1_young_share(double percent, const Analyses& a) {
  const Count most = std::clamp<Count>(std::lround(percent), 1, kLargestWorthSettingPct);
  Flags flags{turned_on("UnlockExperimentalVMOptions"), number_option("G1MaxNewSizePercent", most)};
  if (settings_of(a).number("G1NewSizePercent").value_or(100) > most)
    flags.push_back(number_option("G1NewSizePercent", std::min(most, kG1LeastYoungPct)));
  return flags;
}

}  // namespace

bool survived_much(const LongPause& longest) {
  constexpr double kSlowCopyingPerSecond = 100 * kMiB;
  const Occupancy& heap = longest.pause.heap;
  if (!longest.young_before || !heap.before || !heap.after) return false;
  const Bytes survived = *longest.young_before - (*heap.before - *heap.after);
  return static_cast<double>(survived) >=
         to_seconds(longest.pause.duration) * kSlowCopyingPerSecond;
}

std::optional<Advice> lower_pause_goal(const Analyses& a, const LongPause& longest) {
  constexpr double kShareOfGoal = 0.6;
  const Summary& s = summary_of(a);
  if (s.run.collector != kG1 || is_as_long_when_small(longest, a) ||
      !(s.goal.pause && *s.goal.pause < s.run.pause_goal.value_or(s.run.runtime->long_pause)))
    return std::nullopt;
  const Flag flag =
      number_option("MaxGCPauseMillis",
                    std::max<Count>(std::llround(kShareOfGoal * to_millis(*s.goal.pause)), 1));
  return Advice{fmt::format("G1 was aiming at longer pauses. {} has it aim under {}, with a "
                            "margin. Collections then come more often.",
                            flag.text(), span_text(*s.goal.pause)),
                {flag}};
}

Advice smaller_young_generation(const Analyses& a, const Finding& found) {
  constexpr std::string_view kLead = "A young pause grows with what survives it.";
  constexpr double kLeastYoung = 4 * kMiB;
  const Summary& s = summary_of(a);
  const LongPause& longest = *found.pause;
  const Pause& pause = longest.pause;
  if (is_as_long_when_small(longest, a))
    return {
        fmt::format("{} It was nearly as long with a far smaller young generation, so no option is "
                    "offered. Keep less across collections.",
                    kLead)};
  if (std::optional<Advice> advice = lower_pause_goal(a, longest)) return *advice;
  if (!longest.young_before || pause.kind != CycleKind::kYoung)
    return {std::string(advice_on_work(Work::kCopying))};
  if (s.run.collector == kG1 && !(pause.heap.committed > 0)) return {std::string(kLead)};

  const Nanos limit = long_pause_limit(s);
  const auto present = static_cast<double>(*longest.young_before);
  const double young = std::max(
      present * to_seconds(limit) / to_seconds(pause.duration) / kPartOfLimit, kLeastYoung);
  const Flags flags =
      s.run.collector == kG1
          ? g1_young_share(percent_of(young, static_cast<double>(*pause.heap.committed)), a)
          : Flags{heap_option("-Xmn", rounded_up(young))};
  const std::string price =
      fmt::format("up to {:.0f} times as many collections", std::max(present / young, 2.0));
  const bool is_one_slip =
      !s.goal.pause && pause.duration < 2 * limit &&
      a.get<BlamedPauses>()
              .shares_over(limit, s.pause_log)[static_cast<std::size_t>(Blame::kOwnWork)]
              .count <= 1;
  if (is_one_slip) {
    return {
        fmt::format("{} A smaller young generation would mean {}, which one such pause is seldom "
                    "worth. If it is, give --pause-goal {:.0f}ms for the options.",
                    kLead, price, to_millis(limit))};
  }
  return {fmt::format("{} This one collected {}; {} scales that down to a third of {}.{} That "
                      "means {}; for a batch job, give --goal throughput.",
                      kLead, size_text(present), flags_text(flags), span_text(limit),
                      s.run.collector == kG1 ? " Remove -Xmn if it is set." : "", price),
          flags};
}

std::optional<Advice> keep_small_young_generation(const Analyses& a) {
  constexpr Bytes kSmallPartOfHeap = 5;
  const Summary& s = summary_of(a);
  const std::optional<Bytes> young = a.get<HeapEvidence>().young_committed_max;
  const bool is_held_small =
      s.run.collector == kG1
          ? is_held_at_a_share(a)
          : young && *young < s.heap_committed_max.value_or(0) / kSmallPartOfHeap;
  const bool has_little_to_spare = std::ranges::any_of(
      a.get<BlamedPauses>().longest(Blame::kOwnWork), [&](const LongPause& one) {
        return one.pause.kind == CycleKind::kYoung &&
               (kPartOfLimit + 1) * one.pause.duration > long_pause_limit(s) && survived_much(one);
      });
  if (!is_held_small || !has_little_to_spare ||
      kCriticalOverhead.passed_by(worst_overhead_pct(s).value_or(0)))
    return std::nullopt;
  return Advice{fmt::format(
      "The young generation is held small, as by -Xmn or G1MaxNewSizePercent, and a larger one "
      "would bring pauses near or past {}. "
      "Keep less across collections, or if that length does not matter, give --goal throughput.",
      span_text(long_pause_limit(s)))};
}

std::vector<RuleSpec> young_size_rules() {
  return {
      {.id = RuleId::kFixedYoungSize,
       .finds = "A flag sets the size of G1's young generation. A note",
       .collectors = {kG1},
       .reads = analyses<Settings>(),
       .measure = measure_young_options,
       .advise = saying("Remove -Xmn, -XX:NewSize, -XX:MaxNewSize and -XX:NewRatio. No added "
                        "option undoes them.")},
      {.id = RuleId::kFixedYoungSize,
       .finds = "It stays at one size that is not one of G1's own bounds, in a roomy heap with "
                "long or frequent pauses. A note",
       .collectors = {kG1},
       .reads = room_analyses(),
       .thresholds = {kEnoughYoung, kNeverResized, kRoomToChoose, kSomeOverhead},
       .measure = measure_young_sizes,
       .advise = saying("Remove -Xmn, -XX:NewSize, -XX:MaxNewSize or -XX:NewRatio, or raise "
                        "-XX:G1MaxNewSizePercent, whichever is set.")},
  };
}

}  // namespace gcconv::hotspot
