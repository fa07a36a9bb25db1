#include "model/rules/verdict.h"

#include <fmt/format.h>

#include "model/records/quantities.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/profile.h"

namespace gcconv {
namespace {

std::string share_text(Nanos part, Nanos whole) {
  return fmt::format("{:.0f}%", 100 * to_seconds(part) / to_seconds(whole));
}

std::string explain(const ListedStop& stop) {
  const std::string length = span_text(stop.duration);
  if (stop.kind == StopKind::kStall) {
    return fmt::format(
        "GC explains this: a thread waited {} for the collector, though no pause was that long.",
        length);
  }
  if (stop.time_to_safepoint > stop.duration / 2) {
    return fmt::format(
        "GC does not explain this: {} of the longest stop ({}) went to reaching the safepoint. A "
        "thread was slow to "
        "stop, as in a long counted loop, a page fault or a wait for a CPU.",
        share_text(*stop.time_to_safepoint, stop.duration), length);
  }
  if (stop.kind == StopKind::kSafepoint && stop.paused) {
    return fmt::format("GC does not explain this: the pause was only {} of the longest stop ({}).",
                       span_text(*stop.paused), length);
  }
  if (stop.kind == StopKind::kSafepoint) {
    return fmt::format("GC does not explain this: the longest stop ({}) was a safepoint for {}.",
                       length, stop.operation.empty() ? "something else" : stop.operation.view());
  }
  std::string text =
      fmt::format("GC explains this: the longest stop ({}) was {}", length, stop.name.view());
  if (!stop.cause.empty()) text += fmt::format(", caused by {}", stop.cause.view());
  if (stop.cpu && is_starved(*stop.cpu)) {
    return fmt::format(
        "{}. It got only {} of CPU time, so look at CPU limits, swapping or the log's disk first.",
        text, span_text(stop.cpu->user + stop.cpu->system));
  }
  if (stop.longest_phase && stop.longest_phase->duration <= stop.duration) {
    text += fmt::format(", with {} in {}", share_text(stop.longest_phase->duration, stop.duration),
                        stop.longest_phase->name.view());
  }
  return text + ".";
}

}  // namespace

std::string verdict_on(LongestStops& stops, Nanos spike) {
  const ListedStop* longest = stops.sorted().empty() ? nullptr : &stops.sorted().front();
  if (longest != nullptr && longest->duration >= spike / 2) {
    // With no pauses to match it to, a safepoint may be GC's or not.
    if (longest->kind != StopKind::kSafepoint || !stops.without_pauses ||
        longest->time_to_safepoint > longest->duration / 2) {
      return explain(*longest);
    }
  }

  const Nanos stalled = stops.stalls.total.value_or_zero().value_or(kMaxElapsed);
  if (stalled >= spike / 2) {
    return fmt::format(
        "GC may explain this: threads waited {} for the collector, in {} of up to {}.",
        span_text(stalled), count_text(stops.stalls.count, "stall"),
        span_text(stops.stalls.longest));
  }
  if (stops.without_pauses && stops.without_pauses->format->is_fragment()) {
    return fmt::format("This input cannot tell, as it is no GC log and lists no pauses; add {}.",
                       how_to_record(Lack::kPauses, *stops.without_pauses));
  }
  if (stops.without_pauses) {
    return fmt::format("This log cannot tell, as it shows no pauses; add {}.",
                       how_to_record(Lack::kPauses, *stops.without_pauses));
  }
  const std::string bound = longest == nullptr
                                ? "there was no stop"
                                : "no stop was longer than " + span_text(longest->duration);
  if (stops.without_safepoints) {
    return fmt::format("This log cannot tell: {}, but it shows GC pauses only; add {}.", bound,
                       how_to_record(Lack::kSafepoints, *stops.without_safepoints));
  }
  if (stops.pacing_collector.known()) {
    return fmt::format(
        "This log cannot tell: {}, but {} also slows single threads that allocate, which "
        "is not listed here.",
        bound, stops.pacing_collector->name);
  }
  return fmt::format("GC does not explain this: {}. Look outside the runtime.", bound);
}

}  // namespace gcconv
