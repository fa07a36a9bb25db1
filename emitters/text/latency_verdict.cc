#include "emitters/text/latency_verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/records/profile.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// Fewer than this are too few to miss.
constexpr double kLeastDueInside = 20;
// The backlog of work that takes this much of the time lasts into the rest.
constexpr double kMostOfTimePct = 70;
constexpr double kLargelyStoppedPct = 30;

bool requests_end_during_stops(const StopsPart& part) {
  return part.due_inside >= kLeastDueInside &&
         static_cast<double>(part.ends_inside) > part.due_inside / 2;
}

bool requests_rarely_start_during_stops(const StopsPart& part) {
  return part.due_inside >= kLeastDueInside &&
         static_cast<double>(part.starts_inside) < part.due_inside / 4;
}

std::string offset_text(Nanos offset) {
  using std::chrono::minutes;
  const Nanos size = std::chrono::abs(offset);
  const auto whole = std::chrono::floor<minutes>(size);
  std::string length =
      whole.count() > 0 ? fmt::format("{}:{:02} h", whole.count() / 60, whole.count() % 60) : "";
  if (size != whole)
    length += fmt::format("{}{:.3f} s", length.empty() ? "" : " and ", to_seconds(size - whole));
  return fmt::format("{} {}", length, offset < Nanos{} ? "behind" : "ahead");
}

std::string note_on_clock(const Latency& latency) {
  const Nanos offset = latency.clock.offset;
  switch (latency.clock.basis) {
    case ClockOffset::Basis::kGiven:
      return {};
    case ClockOffset::Basis::kSilence:
      return fmt::format("{}: at that offset, requests cease to end during the stops.",
                         offset == Nanos{} ? "The two logs' clocks agree"
                                           : "The request log's clock is " + offset_text(offset));
    case ClockOffset::Basis::kZone:
      return fmt::format(
          "One of the logs names no zone, so the request log's clock was taken on trust to be {}; "
          "--clock-offset corrects that.",
          offset_text(offset));
    case ClockOffset::Basis::kTrust:
      break;
  }
  return "The clocks were taken on trust, as these logs cannot show an offset. One of a few "
         "seconds would hide the stops' part; --clock-offset corrects it.";
}

void add_notes_on_requests(const Latency& latency, std::vector<std::string>& notes) {
  const StopsPart& part = *latency.stops;
  if (latency.is_estimate) {
    notes.push_back(
        fmt::format("This is an estimate, as the request log's times are too coarse to place a "
                    "request beside a stop. It is {} at most. For an exact answer log "
                    "milliseconds, as with nginx's $msec or Tomcat's %{{msec}}t.",
                    part.explained_at_most));
  }
  if (part.beats_chance && part.explained < latency.slow_requests) {
    notes.emplace_back(
        "A request is explained if stops cover half of it. That is a floor: others may have waited "
        "in the backlog that a stop leaves, which the figures without stops still hold.");
  }
  if (requests_end_during_stops(part)) {
    notes.push_back(
        fmt::format("{} requests ended while the program was stopped. So the log holds other "
                    "servers' requests, or its clock is further off than was assumed.",
                    part.ends_inside));
  } else if (requests_rarely_start_during_stops(part)) {
    notes.push_back(
        fmt::format("Of about {:.0f} requests that were due during the stops, {} began then. A "
                    "server's own log misses the time in its queue, as does a client that waits "
                    "for each answer. A proxy's log would show more slow requests.",
                    part.due_inside, part.starts_inside));
  }
}

void add_notes_on_stops(const RunStops& stops, std::vector<std::string>& notes) {
  const Run& run = stops.run;
  if (stops.stalls.count > 0) {
    notes.push_back(
        fmt::format("The collector also held up single threads {}, for up to {}. Those stalls are "
                    "not counted, as a request's thread is unknown; `gcconv top` lists them.",
                    count_text(stops.stalls.count, "time"), span_text(stops.stalls.longest)));
  } else if (hides_pacing(run) && stops.cycles.empty()) {
    notes.emplace_back(
        "This collector also slows threads that allocate fast, which no stop shows.");
  }
  if (!run.covers.safepoints && run.runtime->stops_for_more_than_gc) {
    notes.push_back(fmt::format(
        "Only GC's pauses were counted, and not the time to reach them or other stops{}.",
        remedy_for(Lack::kSafepoints, run)));
  }
  if (run.format->is_partial())
    notes.push_back(
        fmt::format("The log has only {}, so stops are missing.", run.format->logs_only));
  if (stops.lost_records) notes.emplace_back("The input lost records, so stops may be missing.");
}

std::string verdict_on_stops(const Latency& latency, const std::string& slow) {
  const StopsPart& part = *latency.stops;
  if (!part.beats_chance && part.of_time_pct >= kLargelyStoppedPct &&
      2 * part.explained_at_most >= latency.slow_requests && !requests_end_during_stops(part)) {
    return fmt::format(
        "Stops are the first suspect: they took {:.0f}% of the time, and cover half or more of "
        "{}{} of the {}. So many stops leave no way to test that against chance.",
        part.of_time_pct, latency.is_estimate ? "up to " : "", part.explained_at_most, slow);
  }
  if (!part.explained) {
    return fmt::format(
        "These logs cannot tell what held up the {}: with times this coarse, nearly any could have "
        "met a stop.",
        slow);
  }

  const double share =
      static_cast<double>(*part.explained) / static_cast<double>(latency.slow_requests);
  const std::string counted =
      fmt::format("{}{} of the {} ({:.0f}%)", latency.is_estimate ? "about " : "", *part.explained,
                  slow, 100 * share);
  if (part.beats_chance) {
    constexpr double kSmallShare = 0.15;
    return fmt::format(
        "Stops explain {}{}{}{}.", share < kSmallShare ? "only " : "", counted,
        latency.is_estimate ? "" : fmt::format(", where chance would give {:.0f}", part.by_chance),
        part.is_mostly_gc ? "" : ", though most of those stops' time was not GC's own work");
  }
  if (requests_end_during_stops(part)) {
    return fmt::format(
        "These logs cannot tell what held up the {}, as requests went on ending during the stops.",
        slow);
  }
  const std::string_view proviso = latency.clock.is_assumed() ? ", if the clocks agree" : "";
  if (*part.explained == 0) return fmt::format("Stops explain none of the {}{}.", slow, proviso);
  return fmt::format("Stops cover half or more of {}, which chance could give too{}.", counted,
                     proviso);
}

// Empty unless they may account for more than the stops do.
std::string verdict_on_cycles(const Latency& latency) {
  constexpr double kTimesAsOften = 1.5;
  if (!latency.cycles) return {};
  const CyclesPart& part = *latency.cycles;
  const Count explained = latency.stops->explained.value_or(0);
  const std::string_view work = latency.of->run.collector->concurrent_work;
  const double more_than_outside = static_cast<double>(part.inside.requests) *
                                   (part.inside.slow_pct() - part.outside.slow_pct()) / 100;
  if (part.beats_chance && part.inside.slow_pct() >= kTimesAsOften * part.outside.slow_pct() &&
      more_than_outside > static_cast<double>(explained)) {
    return fmt::format(
        "Requests are slow during GC's {}, which ran for {:.0f}% of the time: {} of those that "
        "began then, against {} of the others.",
        work, part.of_time_pct, percent_text(part.inside.slow_pct()),
        percent_text(part.outside.slow_pct()));
  }
  if (part.of_time_pct < kMostOfTimePct || 2 * explained >= latency.slow_requests) return {};
  return fmt::format(
      "GC may well be the cause: its {} ran for {:.0f}% of the time. That slows threads without "
      "stopping them, and leaves too little time without GC to compare with.",
      work, part.of_time_pct);
}

}  // namespace

std::string latency_verdict(const Latency& latency) {
  if (latency.requests == 0) return "No request falls within this run.";
  if (latency.slow_requests == 0) {
    return fmt::format("No request took {} or more, of {} in this run.", span_text(latency.slow),
                       latency.requests);
  }
  const std::string slow = count_text(latency.slow_requests, "slow request");
  if (!latency.stops) {
    return fmt::format("This input cannot tell what held up the {}, as it shows no pauses{}.", slow,
                       remedy_for(Lack::kPauses, latency.of->run));
  }
  const std::string on_cycles = verdict_on_cycles(latency);
  return on_cycles + (on_cycles.empty() ? "" : " ") + verdict_on_stops(latency, slow);
}

std::vector<std::string> latency_notes(const Latency& latency) {
  std::vector<std::string> notes;
  if (!latency.stops) return notes;
  const auto is_slow = [&](const DatedStop& stop) { return stop.span.length() > 2 * latency.slow; };
  if (latency.slow_requests == 0 && latency.stops->due_inside >= kLeastDueInside &&
      std::ranges::any_of(latency.of->stops, is_slow)) {
    notes.emplace_back(
        "The program was stopped for longer than that while requests came. Check the field and "
        "unit of --duration, and that the log is this server's.");
  }
  if (latency.slow_requests == 0) return notes;
  add_notes_on_requests(latency, notes);
  if (latency.cycles && verdict_on_cycles(latency).empty()) {
    const CyclesPart& part = *latency.cycles;
    const std::string ran =
        fmt::format("GC's {} ran for {} of the time", latency.of->run.collector->concurrent_work,
                    percent_text(part.of_time_pct));
    notes.push_back(part.inside.requests > 0 && part.outside.requests > 0
                        ? fmt::format("{}. Stops aside, {} of the requests that began then were "
                                      "slow, and {} of the others.",
                                      ran, percent_text(part.inside.slow_pct()),
                                      percent_text(part.outside.slow_pct()))
                        : ran + ", which can slow threads without stopping them.");
  }
  add_notes_on_stops(*latency.of, notes);
  if (std::string note = note_on_clock(latency); !note.empty()) notes.push_back(std::move(note));
  return notes;
}

}  // namespace gcconv
