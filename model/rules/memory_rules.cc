#include "model/rules/memory_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/leak_outlook.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// "2026-03-14 03:11:58" in the log's own zone, or else as uptime.
std::string moment_text(Nanos elapsed, const Run& run) {
  if (!run.last.wall)
    return fmt::format("{:.0f} s {}", to_seconds(elapsed),
                       run.elapsed_is_uptime ? "of uptime" : "into the log");
  const WallTime local = *run.last.wall + (elapsed - *run.last.elapsed) + run.last.zone;
  const std::string text = date_text(std::chrono::floor<std::chrono::seconds>(local));
  return text.substr(0, text.find('.'));
}

// How grave a leak is depends on how soon it fills the heap.
void add_outlook(const LiveTrend& live, const Summary& s, Finding& finding) {
  const std::optional<LeakOutlook> outlook = project_leak(live, s);
  if (!outlook) {
    finding.message +=
        " The input does not give the heap's limit, so it cannot tell when the heap is full.";
    return;
  }
  const std::string heap =
      fmt::format("the {} {}", size_text(outlook->room),
                  outlook->room_is_limit ? "heap" : "of heap committed so far");
  if (outlook->is_too_far_off()) {
    // So short and slight a rise is common in a program that is still warming up.
    if (outlook->seen < 600 && outlook->left > 50 * outlook->seen)
      finding.severity = Severity::kNote;
    finding.message += fmt::format(
        " It would take {:.0f} times as long to fill {}, which is too far off to predict.",
        outlook->left / outlook->seen, heap);
    return;
  }
  const auto moment_in = [&](double seconds) {
    return moment_text(
        live.last.time + Nanos(std::llround(std::min(seconds, to_seconds(kMaxElapsed)) * 1e9)),
        s.run);
  };
  finding.message +=
      fmt::format(" At that rate {} is full {} after the input ends, at about {} (from {} to {}).",
                  heap, seconds_text(outlook->left), moment_in(outlook->left),
                  moment_in(outlook->least_left), moment_in(outlook->most_left));
  if (outlook->room_is_limit && outlook->left < 3600) finding.severity = Severity::kCritical;
}

}  // namespace

Event latest_floor(const LiveTrend& live) { return {.start = live.start, .where = live.where}; }

Judgement judge_out_of_memory(const Analyses& a) {
  const std::optional<Event>& event = first_marker(MarkerKind::kOutOfMemory, a);
  if (!event) return {};
  return Finding{.severity = Severity::kCritical,
                 .message = fmt::format(
                     "The collector could not satisfy an allocation, and the program got an {}.",
                     summary_of(a).run.runtime->out_of_memory_error),
                 .worst = *event};
}

Judgement judge_memory_leak(const Analyses& a) {
  const Summary& s = summary_of(a);
  const std::optional<LiveTrend>& trend = a.get<LiveSet>().trend();
  if (!s.duration) return lacking("timestamps", Lack::kTimestamps, s.run);
  if (!trend || (trend->course == LiveCourse::kUndecided && trend->points < 3)) {
    return Undecided{
        fmt::format("the whole heap was collected too seldom to tell a leak from garbage; a "
                    "longer run would tell{}",
                    s.run.runtime->how_to_show_live_set)};
  }
  if (trend->course == LiveCourse::kUndecided) {
    return Undecided{
        "the heap's floor fits a leak and a level course about equally; a longer run would tell"};
  }
  if (!trend->is_rising()) return {};

  const LiveTrend& live = *trend;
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
        fmt::format(" The heap has been full since {}.", moment_text(live.last.time, s.run));
  } else {
    add_outlook(live, s, finding);
  }
  return finding;
}

}  // namespace gcconv
