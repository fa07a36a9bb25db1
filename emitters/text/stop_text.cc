#include "emitters/text/stop_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emitters/text/human.h"
#include "model/analysis/pauses/blame.h"
#include "model/records/profile.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

std::string what_happened(const ListedStop& stop) {
  const std::string_view detail =
      stop.kind == StopKind::kStall ? std::string_view(stop.thread) : stop.cause.view();
  const std::string_view name = stop.name.empty() ? "Safepoint" : stop.name.view();
  return detail.empty() ? std::string(name) : fmt::format("{} ({})", name, detail);
}

std::string details_of(const ListedStop& stop) {
  std::vector<std::string> parts;
  if (stop.spread) parts.push_back(fmt::format("in short waits over {}", span_text(*stop.spread)));
  if (stop.time_to_safepoint) {
    parts.push_back(fmt::format("{} to safepoint", span_text(*stop.time_to_safepoint)));
  }
  if (stop.kind == StopKind::kSafepoint && stop.paused) {
    parts.push_back(fmt::format("{} of GC", span_text(*stop.paused)));
  }
  if (stop.heap.before && stop.heap.after) {
    parts.push_back(
        fmt::format("{} to {}", size_text(*stop.heap.before), size_text(*stop.heap.after)));
  }
  if (stop.cpu) {
    parts.push_back(fmt::format("user {:.2f} s, sys {:.2f} s", to_seconds(stop.cpu->user),
                                to_seconds(stop.cpu->system)));
  }
  if (stop.longest_phase) {
    parts.push_back(fmt::format("{} in {}", span_text(stop.longest_phase->duration),
                                stop.longest_phase->name.view()));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string share_of_stop(Nanos part, const ListedStop& stop) {
  return fmt::format("{:.0f}%", percent_of(part, stop.duration));
}

std::string pause_text(const ListedStop& stop) {
  std::string text = fmt::format("was {}", stop.name.view());
  if (!stop.cause.empty()) text += fmt::format(", caused by {}", stop.cause.view());
  if (stop.cpu && is_starved(*stop.cpu)) {
    return fmt::format(
        "{}. It got only {} of CPU time, so look at CPU limits, swapping or the log's disk first",
        text, span_text(stop.cpu->user + stop.cpu->system));
  }
  if (stop.longest_phase && stop.longest_phase->duration <= stop.duration) {
    text += fmt::format(", with {} in {}", share_of_stop(stop.longest_phase->duration, stop),
                        stop.longest_phase->name.view());
  }
  return text;
}

// Follows "a stop of 300 ms".
std::string work_text(StopWork work, const ListedStop& stop) {
  switch (work) {
    case StopWork::kPause:
      return pause_text(stop);
    case StopWork::kStall:
      return stop.spread ? "was the sum of one thread's short waits for the collector"
                         : "was one thread's wait for the collector";
    case StopWork::kReachingSafepoint:
      return fmt::format(
          "spent {} of its time reaching the safepoint. A thread was slow to stop, as in a long "
          "counted loop, a page fault or a wait for a CPU",
          share_of_stop(*stop.time_to_safepoint, stop));
    case StopWork::kBesidesItsPause:
      return fmt::format(
          "had only {} of GC in it. The rest went to other work in that stop, or to a wait for a "
          "CPU or the log's disk",
          span_text(*stop.paused));
    case StopWork::kGcOperation:
    case StopWork::kOtherOperation:
      return fmt::format("was a safepoint for {}",
                         stop.operation.empty() ? "something else" : stop.operation.view());
    case StopWork::kUnknown:
      break;
  }
  return "was a safepoint";
}

std::string total_text(const Tally& tally) {
  return span_text(tally.total.value_or_zero().value_or(kMaxElapsed));
}

std::string stalls_text(const Tally& stalls) {
  return fmt::format("threads waited {} for the collector, in {} of up to {}", total_text(stalls),
                     count_text(stalls.count, "stall"), span_text(stalls.longest));
}

// What the input shows, where that is no cause.
std::string nothing_found_text(const StopVerdict& verdict) {
  if (!verdict.is_at_a_time)
    return verdict.stop ? "no stop was longer than " + span_text(verdict.stop->duration)
                        : "there was no stop";
  const std::string delay =
      fmt::format("a delay of {} at that time", span_text(verdict.delay.length));
  return verdict.most_covered > Nanos{} ? fmt::format("no stop covers more than {} of {}",
                                                      span_text(verdict.most_covered), delay)
                                        : "no stop overlaps " + delay;
}

std::string without_a_cause(const StopVerdict& verdict, const LongestStops& stops) {
  const std::string found = nothing_found_text(verdict);
  const auto cannot_tell = [&](std::string_view why) {
    return fmt::format("This log cannot tell: {}, but {}.", found, why);
  };
  switch (verdict.blind_spot) {
    case BlindSpot::kNoRun:
      return "This input cannot tell, as it holds no run.";
    case BlindSpot::kFragment:
      return fmt::format("This input cannot tell, as it is no GC log and lists no pauses; add {}.",
                         how_to_record(Lack::kPauses, *stops.without_pauses));
    case BlindSpot::kNoPauses:
      return fmt::format("This log cannot tell, as it shows no pauses{}.",
                         remedy_for(Lack::kPauses, *stops.without_pauses));
    case BlindSpot::kSampled:
      return cannot_tell(fmt::format("it has only {}", stops.partial_format->logs_only));
    case BlindSpot::kLostRecords:
      return cannot_tell("records are missing or were lost");
    case BlindSpot::kOpenPause:
      return fmt::format(
          "This log cannot tell: it ends inside a pause of unknown length, which began at {}. The "
          "process may have been killed in it, or still be stopped.",
          human_place(stops.open_pause->start, stops.open_pause->where));
    case BlindSpot::kOutsideRun:
      return cannot_tell("it starts too late or ends too early to show all of it");
    case BlindSpot::kNoSafepoints:
      return cannot_tell("it shows GC pauses only" +
                         remedy_for(Lack::kSafepoints, *stops.without_safepoints));
    case BlindSpot::kPacing:
      return cannot_tell(
          fmt::format("{} also slows single threads that allocate, which is not listed here",
                      stops.pacing_collector->name));
    case BlindSpot::kNone:
      break;
  }
  return fmt::format("GC does not explain this: {}. Look outside the runtime.", found);
}

std::string one_stop_text(const StopVerdict& verdict) {
  // A time such as 03:12 says little about a delay that is this many times shorter than its minute.
  constexpr int kVagueTime = 10;
  const bool is_gcs =
      verdict.kind == VerdictKind::kExplains || verdict.kind == VerdictKind::kMayExplain;
  const std::string_view opening = verdict.kind == VerdictKind::kCannotTell ? "This log cannot tell"
                                   : !is_gcs ? "GC does not explain this"
                                   : verdict.kind == VerdictKind::kExplains ? "GC explains this"
                                                                            : "GC may explain this";
  std::string condition = !verdict.fits_if_start ? ", if that time is when the delay ended"
                          : verdict.fits_if_end  ? ""
                                                 : ", if that time is when the delay began";
  if (condition.empty() && is_gcs && verdict.delay.resolution > kVagueTime * verdict.delay.length)
    condition = fmt::format(", if the two coincide within the {} that the time leaves open",
                            span_text(verdict.delay.resolution));
  return fmt::format("{}{}: a stop of {} overlaps it, and {}.", opening, condition,
                     span_text(verdict.stop->duration), work_text(verdict.work, *verdict.stop));
}

}  // namespace

// Two or three lines a stop, because one would not fit a terminal.
void write_stop_list(Buffer& out, const std::vector<ListedStop>& stops, const TextStyle& style) {
  constexpr std::size_t kIndent = 22;
  for (const ListedStop& stop : stops) {
    out << style.paint(fmt::format("{:>9}", span_text(stop.duration)), Tone::kHeading)
        << fmt::format("  {:<11}", word_for(stop.kind));
    write_line(out, what_happened(stop), kIndent, style);
    if (const std::string details = details_of(stop); !details.empty()) {
      write_wrapped(out << std::string(kIndent, ' '), details, kIndent, style);
    }
    out << std::string(kIndent, ' ')
        << style.paint(human_place(stop.start, stop.where), Tone::kQuiet) << '\n';
  }
}

std::string verdict_text(const StopVerdict& verdict, const LongestStops& stops) {
  constexpr std::string_view kAskForTime =
      "Give --around TIME to see whether one overlaps a given delay.";
  const std::string delay = span_text(verdict.delay.length);
  const char* const lost = verdict.blind_spot == BlindSpot::kLostRecords
                               ? " Records are missing at that time, and may hold a longer stop."
                               : "";
  switch (verdict.ground) {
    case StopVerdict::Ground::kOneStop:
      if (verdict.is_at_a_time) return one_stop_text(verdict) + lost;
      return fmt::format(
          "There are stops long enough to cover half of a delay of {}. The longest, of {}, {}. {}",
          delay, span_text(verdict.stop->duration), work_text(verdict.work, *verdict.stop),
          kAskForTime);
    case StopVerdict::Ground::kSeveralPauses:
      return fmt::format(
          "GC explains this, if that time is when the delay began: {} in quick "
          "succession cover {} of it.",
          count_text(verdict.several.count, "pause"), total_text(verdict.several));
    case StopVerdict::Ground::kStalls:
      if (verdict.is_at_a_time)
        return fmt::format("GC may explain this: {}.{}", stalls_text(verdict.several), lost);
      return fmt::format("No one stop is long enough to cause a delay of {}, but {}. {}", delay,
                         stalls_text(verdict.several), kAskForTime);
    case StopVerdict::Ground::kNothingFound:
      break;
  }
  return without_a_cause(verdict, stops) +
         (verdict.has_long_stop_nearby
              ? " Stops that are long enough lie near it, so check that both clocks agree."
              : "");
}

}  // namespace gcconv
