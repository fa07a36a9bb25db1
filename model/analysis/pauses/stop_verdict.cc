#include "model/analysis/pauses/stop_verdict.h"

#include <algorithm>

namespace gcconv {
namespace {

using Ground = StopVerdict::Ground;

bool is_collectors(StopWork work) {
  return work == StopWork::kPause || work == StopWork::kStall || work == StopWork::kGcOperation;
}

bool adds_up_to(Nanos enough, const Tally& tally) {
  return tally.count > 0 && tally.total.value().value_or(kMaxElapsed) >= enough;
}

// The gravest first.
BlindSpot blind_spot_in(const LongestStops& stops, bool lacks_records, bool is_within_a_run) {
  if (stops.without_pauses)
    return stops.without_pauses->format->is_fragment() ? BlindSpot::kFragment
                                                       : BlindSpot::kNoPauses;
  if (stops.open_pause) return BlindSpot::kOpenPause;
  if (!is_within_a_run && !lacks_records) return BlindSpot::kOutsideRun;
  if (stops.partial_format.known()) return BlindSpot::kSampled;
  if (lacks_records) return BlindSpot::kLostRecords;
  if (stops.without_safepoints) return BlindSpot::kNoSafepoints;
  return stops.pacing_collector.known() ? BlindSpot::kPacing : BlindSpot::kNone;
}

// GC is cleared only by an input that would show every kind of stop.
VerdictKind kind_without_a_cause(BlindSpot blind_spot) {
  return blind_spot == BlindSpot::kNone ? VerdictKind::kDoesNotExplain : VerdictKind::kCannotTell;
}

}  // namespace

StopWork work_in(const ListedStop& stop, const LongestStops& stops) {
  if (stop.kind == StopKind::kStall) return StopWork::kStall;
  if (is_slow_to_reach(stop.time_to_safepoint, stop.duration)) return StopWork::kReachingSafepoint;
  if (stop.kind == StopKind::kPause) return StopWork::kPause;
  if (stop.paused) return StopWork::kBesidesItsPause;
  if (stop.is_for_gc) return StopWork::kGcOperation;
  return stop.operation.empty() && stops.without_pauses ? StopWork::kUnknown
                                                        : StopWork::kOtherOperation;
}

StopVerdict verdict_on_delay(LongestStops& stops, Delay delay) {
  const StopsInDelay& found = stops.in_delay;
  const Nanos enough = delay.length / 2;
  const auto covered = [](const std::optional<StopsInDelay::Overlap>& overlap) {
    return overlap ? overlap->length : Nanos{};
  };
  StopVerdict verdict{.delay = delay,
                      .is_at_a_time = true,
                      .fits_if_start = found.if_start && found.if_start->length >= enough,
                      .fits_if_end = found.if_end && found.if_end->length >= enough,
                      .most_covered = std::max(covered(found.if_start), covered(found.if_end))};
  if (verdict.fits_if_start || verdict.fits_if_end) {
    verdict.stop = (verdict.fits_if_start ? found.if_start : found.if_end)->stop;
    verdict.work = work_in(*verdict.stop, stops);
  }

  if (verdict.work != StopWork::kUnknown) {
    verdict.ground = Ground::kOneStop;
    verdict.kind = !is_collectors(verdict.work) ? VerdictKind::kDoesNotExplain
                   : verdict.fits_if_start      ? VerdictKind::kExplains
                                                : VerdictKind::kMayExplain;
  } else if (found.pauses.count > 1 && adds_up_to(enough, found.pauses)) {
    verdict.ground = Ground::kSeveralPauses;
    verdict.kind = VerdictKind::kExplains;
    verdict.several = found.pauses;
  } else if (adds_up_to(enough, found.stalls)) {
    verdict.ground = Ground::kStalls;
    verdict.kind = VerdictKind::kMayExplain;
    verdict.several = found.stalls;
  } else {
    verdict.blind_spot = blind_spot_in(stops, found.lacks_records, found.is_within_a_run);
    verdict.kind = kind_without_a_cause(verdict.blind_spot);
    verdict.has_long_stop_nearby = verdict.blind_spot != BlindSpot::kOutsideRun && !verdict.stop &&
                                   !stops.sorted().empty() &&
                                   stops.sorted().front().duration >= enough;
  }
  // What was lost may have been a better explanation than the one that is left.
  if (verdict.ground != Ground::kNothingFound && found.lacks_records &&
      verdict.kind != VerdictKind::kExplains) {
    verdict.blind_spot = BlindSpot::kLostRecords;
    if (verdict.kind == VerdictKind::kDoesNotExplain) verdict.kind = VerdictKind::kCannotTell;
  }
  return verdict;
}

StopVerdict verdict_on_spike(LongestStops& stops, Nanos spike) {
  const Nanos enough = spike / 2;
  StopVerdict verdict{.blind_spot = blind_spot_in(stops, stops.lacks_records, true),
                      .delay = {.length = spike},
                      .several = stops.stalls};
  if (!stops.sorted().empty()) {
    verdict.stop = stops.sorted().front();
    verdict.work = work_in(*verdict.stop, stops);
  }
  const bool has_stalls = adds_up_to(enough, stops.stalls);
  if (verdict.stop && verdict.stop->duration >= enough) {
    verdict.ground = Ground::kOneStop;
  } else if (has_stalls) {
    verdict.ground = Ground::kStalls;
  }
  const bool gc_could_do_it = has_stalls || stops.longest_pause >= enough ||
                              (verdict.ground == Ground::kOneStop && is_collectors(verdict.work));
  verdict.kind =
      gc_could_do_it ? VerdictKind::kMayExplain : kind_without_a_cause(verdict.blind_spot);
  return verdict;
}

}  // namespace gcconv
