#include "model/rules/memory_rules.h"

#include <fmt/format.h>

#include <cmath>

#include "model/analysis/liveset/leak_outlook.h"
#include "model/records/quantities.h"
#include "model/rules/allocation_sites.h"

namespace gcconv {
namespace {

constexpr Threshold kEnoughFloors{
    "floors", Past::kFrom, 3,
    "Two points show no trend; this counts collections of the whole heap past the warm-up"};
constexpr Threshold kFullSoon{"heap_full_in_s", Past::kUnder, 3600,
                              "Critical: someone must act within the hour"};
constexpr Threshold kShortRise{
    "rise_s", Past::kUnder, 600,
    "A note if the rise is this short, as a program may still be warming up"};
constexpr Threshold kSlightRise{"rises_to_fill_heap", Past::kOver, 50,
                                "And if it would take this many times as long to fill the heap"};

constexpr Threshold kNoRoomToRise{"first_floor_pct", Past::kFrom, 90,
                                  "Of the limit. A live set that is level there, or in a run that "
                                  "ran out of memory, is not cleared"};

// "2026-03-14 03:11:58" in the log's own zone, or else as uptime.
std::string moment_text(Nanos elapsed, const Run& run) {
  if (!run.last.wall)
    return fmt::format("{:.0f} s {}", to_seconds(elapsed),
                       run.elapsed_is_uptime ? "of uptime" : "into the log");
  const WallTime local = *run.last.wall + (elapsed - *run.last.elapsed) + run.last.zone.offset();
  const std::string text = date_text(std::chrono::floor<std::chrono::seconds>(local));
  return text.substr(0, text.find('.'));
}

// How grave a leak is depends on how soon it fills the heap.
void add_outlook(Trial& t, const LiveTrend& live, Finding& finding) {
  const std::optional<LeakOutlook> outlook = project_leak(live, t.summary);
  if (!outlook) {
    finding.message +=
        " The input does not give the heap's limit, so it cannot tell when the heap is full.";
    return;
  }
  const std::string heap =
      fmt::format("the {} {}", size_text(outlook->room),
                  outlook->room_is_limit ? "heap" : "of heap committed so far");
  if (outlook->is_too_far_off()) {
    const double times = outlook->left / outlook->seen;
    if (t.passes(kShortRise, outlook->seen) && t.passes(kSlightRise, times))
      finding.severity = Severity::kNote;
    finding.message += fmt::format(
        " It would take {:.0f} times as long to fill {}, which is too far off to predict.", times,
        heap);
    return;
  }
  const auto moment_in = [&](double seconds) {
    const std::chrono::duration<double> ahead(std::min(seconds, to_seconds(kMaxElapsed)));
    return moment_text(live.last.time + std::chrono::round<Nanos>(ahead), t.run);
  };
  finding.message +=
      fmt::format(" At that rate {} is full {} after the input ends, at about {} (from {} to {}).",
                  heap, seconds_text(outlook->left), moment_in(outlook->left),
                  moment_in(outlook->least_left), moment_in(outlook->most_left));
  if (outlook->room_is_limit && t.passes(kFullSoon, outlook->left))
    finding.severity = Severity::kCritical;
}

Judgement measure_leak(Trial& t) {
  const std::optional<LiveTrend>& trend = t.get<LiveSet>().trend();
  if (!trend || trend->course == LiveCourse::kUndecided) {
    const bool has_enough = t.passes(kEnoughFloors, trend ? trend->points : 0);
    if (trend && trend->leak_lead) t.passes(kLeakLead, *trend->leak_lead);
    return Undecided{has_enough ? Lack::kClearTrend : Lack::kFloors};
  }
  const LiveTrend& live = *trend;
  t.note("floors", live.points);
  t.note("live_from_bytes", live.first.bytes);
  t.note("live_to_bytes", live.last.bytes);
  t.note("live_growth_bytes_per_s", *live.bytes_per_second);
  if (live.leak_lead) t.passes(kLeakLead, *live.leak_lead);
  if (!live.is_rising()) {
    // Floors that are all from a full heap are level because they cannot rise.
    const bool began_full =
        t.run.heap_max && t.passes(kNoRoomToRise, percent_of(live.first.bytes, *t.run.heap_max));
    if (began_full || first_marker(MarkerKind::kOutOfMemory, t.analyses))
      return Undecided{Lack::kRoomToRise};
    return Cleared{};
  }

  Finding finding{.message = fmt::format("The live set {} by {}/s, from {} to {} in {}.",
                                         live.course == LiveCourse::kLeak ? "grows" : "grew",
                                         size_text(*live.bytes_per_second),
                                         size_text(live.first.bytes), size_text(live.last.bytes),
                                         span_text(live.last.time - live.first.time)),
                  .worst = latest_floor(live),
                  .count = live.points};
  if (live.course == LiveCourse::kFilledHeap) {
    finding.severity = Severity::kCritical;
    finding.message +=
        fmt::format(" The heap has been full since {}.", moment_text(live.last.time, t.run));
  } else {
    add_outlook(t, live, finding);
  }
  name_survivors(finding, t.analyses);
  return finding;
}

Judgement measure_out_of_memory(Trial& t, const OutOfMemory& how) {
  const std::optional<Event>& event = first_marker(MarkerKind::kOutOfMemory, t.analyses);
  if (!t.saw("out_of_memory_errors", event ? 1 : 0)) {
    if (how.was_short_of_room != nullptr && how.was_short_of_room(t.analyses))
      return Undecided{Lack::kProgramOutput};
    return Cleared{};
  }
  return Finding{
      .severity = Severity::kCritical,
      .message =
          how.describe != nullptr
              ? how.describe(t.analyses)
              : fmt::format(
                    "The collector could not satisfy an allocation, and the program got an {}.",
                    t.run.runtime->out_of_memory_error),
      .worst = *event,
      .can_be_a_cause = false};
}

}  // namespace

RuleSpec out_of_memory_rule(OutOfMemory how) {
  return {.id = RuleId::kOutOfMemory,
          .finds = "The program got an error for want of heap, or died of it. Critical",
          .reads = analyses<FirstMarkers>(),
          .measure = [how](Trial& t) { return measure_out_of_memory(t, how); }};
}

RuleSpec memory_leak_rule() {
  return {
      .id = RuleId::kMemoryLeak,
      .finds = "The live set keeps rising, or rose until the heap was full, which is critical",
      .needs = {Lack::kTimestamps},
      .reads = analyses<AllocationProfile, FirstMarkers>(),
      .thresholds = {kEnoughFloors, kLeakLead, kFullSoon, kShortRise, kSlightRise, kNoRoomToRise},
      .measure = measure_leak};
}

}  // namespace gcconv
