#include "model/rules/leak_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/leak_outlook.h"
#include "model/records/quantities.h"
#include "model/rules/allocation_sites.h"

namespace gcconv {
namespace {

constexpr Threshold kNearlyFull{"live_pct", Past::kFrom, 80,
                                "Of the limit. Critical, whatever it is that grows"};
constexpr Threshold kWasLevel{
    "level_before_s", Past::kFrom, 60,
    "Critical only after a level stretch under load, which a filling cache does not have"};
constexpr Threshold kLastingRise{
    "rise_s", Past::kFrom, 300, "And only if it has risen for longer than most bursts and jobs do"};
constexpr Threshold kFullSoon{"heap_full_in_s", Past::kUnder, 3600,
                              "And only if someone must act within the hour"};
constexpr Threshold kSlightRise{
    "rises_to_fill_heap", Past::kOver, 50,
    "A note if a shorter rise would take this many times as long to fill the heap"};

// "2026-03-14 03:11:58" in the log's own zone, or else as uptime.
std::string moment_text(Nanos elapsed, const Run& run) {
  if (!run.last.wall)
    return fmt::format("{:.0f} s {}", to_seconds(elapsed),
                       run.elapsed_is_uptime ? "of uptime" : "into the log");
  const WallTime local = *run.last.wall + (elapsed - *run.last.elapsed) + run.last.zone.offset();
  const std::string text = date_text(std::chrono::floor<std::chrono::seconds>(local));
  return text.substr(0, text.find('.'));
}

// From and to are sizes that the input itself gives.
std::string growth_text(const Growth& growth) {
  return fmt::format("from {} to {} in {}", size_text(growth.first.seen),
                     size_text(growth.last.seen),
                     span_text(*growth.last.start.elapsed - *growth.first.start.elapsed));
}

void note_growth(Trial& t, const Growth& growth) {
  t.note_rise_over({growth.first.time, growth.last.time});
  t.note("from_bytes", growth.first.seen);
  t.note("to_bytes", growth.last.seen);
  t.note("growth_bytes_per_s", growth.bytes_per_second);
}

// ---- memory-leak

std::string outlook_text(const std::optional<LeakOutlook>& outlook, Nanos from, const Run& run) {
  if (!outlook)
    return "The input does not give the heap's limit, so it cannot tell when the heap is full.";
  const std::string heap =
      fmt::format("the {} {}", size_text(outlook->room),
                  outlook->room_is_limit ? "heap" : "of heap committed so far");
  if (outlook->is_too_far_off()) {
    return fmt::format(
        "It would take {:.0f} times as long to fill {}, which is too far off to predict.",
        outlook->left / outlook->seen, heap);
  }
  const auto moment_in = [&](double seconds) {
    const std::chrono::duration<double> ahead(std::min(seconds, to_seconds(kMaxElapsed)));
    return moment_text(from + std::chrono::round<Nanos>(ahead), run);
  };
  return fmt::format("At that rate {} is full {} after that, at about {} (from {} to {}).", heap,
                     seconds_text(outlook->left), moment_in(outlook->left),
                     moment_in(outlook->least_left), moment_in(outlook->most_left));
}

Severity grade_leak(Trial& t, const LiveTrend& live, const std::optional<LeakOutlook>& outlook) {
  if (t.saw("heap_under_pressure", t.get<LiveSet>().history().pressure != Pressure::kNone ? 1 : 0))
    return Severity::kCritical;
  if (!outlook) return Severity::kWarning;
  if (outlook->room_is_limit && t.passes(kNearlyFull, percent_of(outlook->live, outlook->room)))
    return Severity::kCritical;
  if (!t.passes(kLastingRise, outlook->seen)) {
    return t.passes(kSlightRise, outlook->left / outlook->seen) ? Severity::kNote
                                                                : Severity::kWarning;
  }
  const bool is_urgent = t.passes(kWasLevel, live.level_before) && outlook->room_is_limit &&
                         !outlook->is_too_far_off() && t.passes(kFullSoon, outlook->left);
  return is_urgent ? Severity::kCritical : Severity::kWarning;
}

Finding finding_on_leak(Trial& t, const LiveTrend& live) {
  const Growth& growth = *live.growth;
  const bool has_filled = live.course == LiveCourse::kFilledHeap;
  Finding finding{.message = fmt::format("The live set {} by {}/s: what collections left rose {}. ",
                                         has_filled ? "grew" : "grows",
                                         size_text(growth.bytes_per_second), growth_text(growth)),
                  .worst = occasion_of(growth.last),
                  .count = std::ssize(live.floors),
                  .will_run_out = true};
  if (has_filled) {
    t.saw("rises_to_limit", 1);
    finding.severity = Severity::kCritical;
    finding.message += fmt::format(
        "The heap has been full since {}. A cache or a job that has outgrown the heap looks the "
        "same, and needs a higher limit.",
        moment_text(growth.last.time, t.run));
    return finding;
  }
  t.passes(kRisingPace, growth.pace_pct);
  const std::optional<LeakOutlook> outlook = project_leak(live, t.summary);
  finding.severity = grade_leak(t, live, outlook);
  finding.message += t.get<LiveSet>().history().pressure != Pressure::kNone
                         ? "The heap is all but full: the last collections freed little, and took "
                           "much of the time."
                         : outlook_text(outlook, growth.last.time, t.run);
  finding.message +=
      live.level_before > Nanos{}
          ? fmt::format(" It had been level for {} before.", span_text(live.level_before))
          : " It was never seen level, and a cache that is still filling or a job that is still "
            "loading looks the same.";
  return finding;
}

Judgement measure_leak(Trial& t) {
  const LiveTrend& live = t.get<LiveSet>().trend();
  const Count true_floors = std::ranges::count_if(
      live.floors, [](const Floor& floor) { return floor.kind != FloorKind::kYoung; });
  if (!live.growth) {
    t.passes(kEnoughFloors, true_floors);
    if (live.creep) {
      note_growth(t, *live.creep);
      t.passes(kRisingPace, live.creep->pace_pct);
    }
    return Undecided{lack_for(live.course)};
  }
  t.note("floors", true_floors);
  note_growth(t, *live.growth);
  if (!live.is_rising()) {
    t.note("level_s", live.growth->length());
    return Cleared{};
  }
  Finding finding = finding_on_leak(t, live);
  name_survivors(finding, t.analyses);
  return finding;
}

// ---- rising-heap

Judgement measure_rising_heap(Trial& t) {
  const LiveTrend& live = t.get<LiveSet>().trend();
  if (!t.saw("unexamined_rises", live.heap_growth ? 1 : 0)) {
    const bool has_young = t.get<LiveSet>().history().after_young.last().has_value();
    return has_young || live.growth ? Judgement(Cleared{}) : Undecided{Lack::kFloors};
  }
  const Growth& growth = *live.heap_growth;
  note_growth(t, growth);
  t.passes(kRisingPace, growth.pace_pct);
  return Finding{
      .severity = Severity::kNote,
      .message = fmt::format(
          "The heap after young collections rises by {}/s, {}. That may be a leak of up to that "
          "rate, or garbage: the whole heap was not collected often enough to tell.",
          size_text(growth.bytes_per_second), growth_text(growth)),
      .worst = occasion_of(growth.last),
      .can_be_a_cause = false};
}

std::string when_the_log_will_tell(const std::optional<RoomInOld>& room, const Growth& growth) {
  const auto time_for = [&](Bytes bytes) {
    return seconds_text(static_cast<double>(bytes) / growth.bytes_per_second);
  };
  std::string text = "The log will tell after three collections of the old generation.";
  if (!room) return text;
  if (room->now > 0) {
    text += fmt::format(" At this rate the next is due in about {}", time_for(room->now));
    return text + (room->at_limit > room->now
                       ? fmt::format(", or in up to {} if the heap grows first.",
                                     time_for(*room->at_limit))
                       : ".");
  }
  return room->at_limit > 0
             ? fmt::format("{} The next may come at any time, and at this rate within {}.", text,
                           time_for(*room->at_limit))
             : text + " The next is due any moment.";
}

// They must be far enough apart for a leak to show, and for their agreement to rule one out.
std::string how_to_tell_now(const Growth& growth, const Run& run) {
  constexpr double kStepToShow = 0.04;  // of the heap
  constexpr double kLeastStep = 2.0 * kMiB;
  constexpr double kMinute = 60;
  if (run.runtime->how_to_collect_fully.empty()) return {};
  const double step = std::max(kStepToShow * static_cast<double>(growth.last.seen), kLeastStep);
  return fmt::format(
      " To tell sooner, run `{}` three times, {} or more apart, and diagnose again. Each stops the "
      "program to collect its whole heap.",
      run.runtime->how_to_collect_fully,
      seconds_text(kMinute * std::ceil(step / growth.bytes_per_second / kMinute)));
}

}  // namespace

Lack lack_for(LiveCourse undecided) {
  switch (undecided) {
    case LiveCourse::kTooFewFloors:
      return Lack::kFloors;
    case LiveCourse::kNoLateFloor:
      return Lack::kLateFloor;
    case LiveCourse::kCreeping:
      return Lack::kSteepRise;
    case LiveCourse::kNoRoomToRise:
      return Lack::kRoomToRise;
    default:
      return Lack::kClearTrend;
  }
}

RuleSpec memory_leak_rule() {
  return {.id = RuleId::kMemoryLeak,
          .finds =
              "The live set is still rising at the end, which is a warning. Critical if it "
              "rose until the heap was full or the program died",
          .needs = {Lack::kTimestamps},
          .reads = analyses<AllocationProfile>(),
          .thresholds = {kEnoughFloors, kRisingPace, kNearlyFull, kWasLevel, kLastingRise,
                         kFullSoon, kSlightRise},
          .measure = measure_leak};
}

RuleSpec rising_heap_rule(std::optional<RoomInOld> (*room_in_old)(const Analyses&)) {
  return {.id = RuleId::kRisingHeap,
          .finds =
              "`memory-leak` is not decided, and the heap after young collections has risen "
              "steadily for a third of the run or more. A note",
          .needs = {Lack::kTimestamps},
          .thresholds = {kRisingPace},
          .measure = measure_rising_heap,
          .advise = [room_in_old](const Analyses& a, const Finding& /*found*/) {
            const Growth& growth = *a.get<LiveSet>().trend().heap_growth;
            return Advice{when_the_log_will_tell(
                              room_in_old != nullptr ? room_in_old(a) : std::nullopt, growth) +
                          how_to_tell_now(growth, summary_of(a).run)};
          }};
}

}  // namespace gcconv
