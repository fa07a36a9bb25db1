#include "model/analysis/liveset/live_trend.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "model/analysis/liveset/floor_shapes.h"
#include "model/records/profile.h"

namespace gcconv {
namespace {

using Points = std::span<const TimedBytes>;

// Shares of the run's length.
constexpr double kWarmUp = 0.18;
constexpr double kLate = 0.55;

constexpr std::size_t kMostFitted = 32;
constexpr Nanos kShortestTrend = std::chrono::seconds(5);
constexpr double kWinningMargin = kLeakLead.value;

// The least that a floor is off by, as a share of its size.
constexpr double kNoiseIfExact = 0.008;
constexpr double kNoiseIfRough = 0.02;

// Most logs give sizes in whole MiB, which puts them off by this much on average.
constexpr double kRoundingNoise = 0.3 * kMiB;
// A leak must rise by more than rounding explains, over the run's length.
constexpr double kLeastRise = 1.5 * kMiB;

// The fewest floors past the warm-up that make a trend. Those after markings are noisier.
constexpr std::size_t kFewestFloors = 3;
constexpr std::size_t kFewestMarkedFloors = 5;
// The fewest after a corner to fit a second shape to, and the fewest to fit the load to as well.
constexpr std::size_t kFewestAfterCorner = 5;
constexpr std::size_t kFewestWithLoad = 6;

// The garbage that a collector leaves is at most this share of what a marking keeps.
constexpr double kMostGarbageLeft = 0.15;
// Objects live in step with the load of some time before. These are tried, as shares of the run.
constexpr double kLoadStretches[] = {0.04, 0.08, 0.12};
constexpr double kLeastLoadSwing = 0.15;

// The heap after young collections is level if this many late ones rise by no more than one part in
// so many, from their first third to their last.
constexpr std::size_t kFewestCeilings = 6;
constexpr Bytes kLevelWithinPart = 50;
constexpr std::size_t kThirds = 3;

// A rise has filled the heap if it went from kRiseFromPct of its plateau to kAtPlateauPct, and the
// plateau is kFilledPct of the limit.
constexpr Bytes kRiseFromPct = 75;
constexpr Bytes kAtPlateauPct = 97;
constexpr Bytes kFilledPct = 85;

struct RunSpan {
  Nanos start;
  Nanos length;

  Nanos at(double share) const {
    return start + Nanos(std::llround(static_cast<double>(length.count()) * share));
  }
  double share_of(Nanos time) const { return to_seconds(time - start) / to_seconds(length); }
};

struct ChosenFloors {
  std::vector<TimedBytes> points;
  const Floors* source = nullptr;  // of the last of them
  double noise = kNoiseIfRough;
  Bytes garbage_left = 0;  // which was taken off, but can creep up like a leak
};

Points from_time(Points points, Nanos time) {
  return {std::ranges::find_if(points, [&](TimedBytes point) { return point.time >= time; }),
          points.end()};
}

Bytes lowest_of(Points points) { return std::ranges::min(points, {}, &TimedBytes::bytes).bytes; }

Bytes median_of(Points points) {
  std::vector<TimedBytes> sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, &TimedBytes::bytes);
  return sorted[sorted.size() / 2].bytes;
}

Bytes to_bytes(double size) {
  return std::llround(std::clamp(size, 0.0, static_cast<double>(kMaxBytes)));
}

Bytes garbage_left_in(const HeapHistory& history, const Run& run) {
  const Points floors = history.after_marking.lowest.points();
  if (floors.empty()) return 0;
  return to_bytes(
      std::min(run.collector->garbage_left * static_cast<double>(history.committed_max.value_or(0)),
               kMostGarbageLeft * static_cast<double>(median_of(floors))));
}

// The kinds of floor lie at different heights, so they are put together only when each is too rare.
ChosenFloors choose_floors(const HeapHistory& history, const Run& run, RunSpan span) {
  const auto suffices = [&](Points points, std::size_t fewest) {
    return from_time(points, span.at(kWarmUp)).size() >= fewest &&
           points.back().time >= span.at(kLate);
  };
  const std::vector<TimedBytes>& exact = history.exact.lowest.points();
  const std::vector<TimedBytes>& rough = history.with_garbage.lowest.points();
  ChosenFloors marked{history.live_at_markings(run), &history.after_marking, kNoiseIfRough,
                      garbage_left_in(history, run)};
  if (marked.points.empty() && suffices(rough, kFewestFloors) && !suffices(exact, kFewestFloors))
    return {rough, &history.with_garbage};
  if (marked.points.empty() || suffices(exact, kFewestFloors))
    return {exact, &history.exact, kNoiseIfExact};
  if (suffices(marked.points, kFewestMarkedFloors) || exact.empty()) return marked;
  if (exact.back().time > marked.points.back().time) marked.source = &history.exact;
  marked.points.insert(marked.points.end(), exact.begin(), exact.end());
  std::ranges::sort(marked.points, {}, &TimedBytes::time);
  return marked;
}

// The lowest of each group of neighbours, since garbage only ever adds to a floor.
std::vector<TimedBytes> thin(Points points) {
  const std::size_t groups = std::min(points.size(), kMostFitted);
  std::vector<TimedBytes> lowest;
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t from = group * points.size() / groups;
    const std::size_t to = (group + 1) * points.size() / groups;
    lowest.push_back(std::ranges::min(points.subspan(from, to - from), {}, &TimedBytes::bytes));
  }
  return lowest;
}

// Where there would be too few, the last floor from the second half of the warm-up counts too.
Points past_warm_up(Points points, RunSpan span) {
  const Points late = from_time(points, span.at(kWarmUp));
  if (late.size() >= kFewestFloors || late.size() == points.size()) return late;
  const Points with_one_more = points.last(late.size() + 1);
  return with_one_more.front().time >= span.at(kWarmUp / 2) ? with_one_more : late;
}

double allocated_by(Nanos time, const std::vector<TimedAmount>& curve) {
  const auto next = std::ranges::lower_bound(curve, time, {}, &TimedAmount::time);
  if (next == curve.begin() || next == curve.end())
    return (next == curve.end() ? curve.back() : curve.front()).amount;
  const TimedAmount& before = *std::prev(next);
  return std::lerp(before.amount, next->amount,
                   to_seconds(time - before.time) / to_seconds(next->time - before.time));
}

// The allocation rate over a few stretches before each floor, where it varies enough.
std::vector<std::vector<double>> loads_before(Points points, const HeapHistory& history,
                                              RunSpan span) {
  const std::vector<TimedAmount>& curve = history.allocated.points();
  std::vector<std::vector<double>> loads;
  if (points.size() < kFewestWithLoad || curve.size() < 2 || curve.back().amount <= 0) return loads;
  for (const double stretch : kLoadStretches) {
    std::vector<double> load;
    double sum = 0;
    double squares = 0;
    for (const TimedBytes point : points) {
      const double amount = allocated_by(point.time, curve) -
                            allocated_by(point.time - (span.at(stretch) - span.start), curve);
      load.push_back(amount / stretch / curve.back().amount * span.share_of(curve.back().time) - 1);
      sum += load.back();
      squares += load.back() * load.back();
    }
    const auto n = static_cast<double>(load.size());
    if (squares / n - (sum / n) * (sum / n) > kLeastLoadSwing * kLeastLoadSwing)
      loads.push_back(std::move(load));
  }
  return loads;
}

// With no late floor, a heap that does not rise after young collections still rules a leak out.
std::optional<LiveTrend> level_ceiling(const HeapHistory& history, RunSpan span) {
  const Points late = from_time(history.after_young.points(), span.at(kLate));
  if (late.size() < kFewestCeilings || late.back().time - late.front().time < kShortestTrend)
    return std::nullopt;
  const Bytes lowest = lowest_of(late);
  if (lowest_of(late.last(late.size() / kThirds)) - lowest_of(late.first(late.size() / kThirds)) >
      lowest / kLevelWithinPart)
    return std::nullopt;
  return LiveTrend{.course = LiveCourse::kSound,
                   .first = {late.front().time, lowest},
                   .last = {late.back().time, lowest},
                   .bytes_per_second = 0,
                   .is_upper_bound = true};
}

// A leak that has filled the heap can rise no further, and then looks level. A heap that is merely
// too small fills as the program starts.
std::optional<LiveTrend> rise_to_limit(const HeapHistory& history, const Run& run) {
  // A program can run out of memory with hardly a full collection.
  const Floors& floors = history.ran_out && history.exact.lowest.points().size() < kFewestFloors
                             ? history.with_garbage
                             : history.exact;
  const Points ends = floors.lowest.points();
  const bool committed_is_limit = history.ran_out || run.runtime->committed_nears_limit;
  const std::optional<Bytes> limit =
      run.heap_max || !committed_is_limit ? run.heap_max : history.committed_max;
  if (ends.size() < kFewestFloors || !limit) return std::nullopt;
  const Bytes plateau = median_of(ends.last(kFewestFloors));
  if (plateau < *limit / 100 * kFilledPct) return std::nullopt;

  std::vector<TimedBytes> all = history.live_at_markings(run);
  all.insert(all.end(), ends.begin(), ends.end());
  std::ranges::sort(all, {}, &TimedBytes::time);
  const auto full = std::ranges::find_if(
      all, [&](TimedBytes point) { return point.bytes >= plateau / 100 * kAtPlateauPct; });
  // From the last floor well under the plateau. What came before may be start-up.
  const auto low =
      std::find_if(std::make_reverse_iterator(full), all.rend(),
                   [&](TimedBytes point) { return point.bytes <= plateau * kRiseFromPct / 100; });
  if (low == all.rend() || full - low.base() < 2 || full->time - low->time < kShortestTrend)
    return std::nullopt;
  return LiveTrend{.course = LiveCourse::kFilledHeap,
                   .first = *low,
                   .last = {full->time, plateau},
                   .bytes_per_second = static_cast<double>(plateau - low->bytes) /
                                       to_seconds(full->time - low->time),
                   .points = full - low.base() + 2,
                   .start = floors.last->start,
                   .where = floors.last->where};
}

// `trend` comes as undecided, at the last floor.
void decide(Points points, const ChosenFloors& floors, const HeapHistory& history, RunSpan span,
            LiveTrend& trend) {
  const auto height = static_cast<double>(std::max<Bytes>(median_of(points), 1));
  std::vector<ScaledFloor> scaled;
  for (const TimedBytes point : points)
    scaled.push_back({span.share_of(point.time), static_cast<double>(point.bytes) / height});
  const double noise = std::max(floors.noise, kRoundingNoise / height);
  const auto fit_last = [&](std::size_t count) {
    return fit_shapes(std::span(scaled).last(count),
                      loads_before(points.last(count), history, span), noise, kLeastRise / height);
  };
  BestShapes best = fit_last(points.size());
  // What seems level beside a cache that filled, or a step, can still be a leak.
  const auto after_corner = static_cast<std::size_t>(std::ranges::count_if(
      scaled, [&](const ScaledFloor& floor) { return floor.time > best.sound.corner; }));
  if (best.leak_lead() < kWinningMargin && after_corner >= kFewestAfterCorner &&
      after_corner < points.size()) {
    if (BestShapes late = fit_last(after_corner); late.leak_lead() >= 2 * kWinningMargin) {
      late.leak->corner = std::max(late.leak->corner, best.sound.corner);
      best = late;
    }
  }
  const double lead = best.leak_lead();
  if (best.leak) trend.leak_lead = lead;
  // A leak that fits a little worse is ruled out if the floor ends lower than it began.
  const bool has_fallen =
      points.size() >= kFewestFloors && points.back().bytes < points.front().bytes;
  if (std::abs(lead) < kWinningMargin && !(lead < 0 && has_fallen)) return;
  const FittedShape& shape = lead > 0 ? *best.leak : best.sound;
  const double from = std::max(shape.corner, scaled.front().time);
  const bool is_too_slight = points.size() < kFewestFloors ||
                             points.back().time - span.at(from) < kShortestTrend ||
                             shape.slope * (scaled.back().time - scaled.front().time) * height <
                                 static_cast<double>(floors.garbage_left);
  if (lead > 0 && is_too_slight) return;

  trend.course = lead > 0 ? LiveCourse::kLeak : LiveCourse::kSound;
  trend.first = {span.at(from), to_bytes((shape.at_end - shape.slope * (1 - from)) * height)};
  trend.last = {span.at(1), std::min(to_bytes(shape.at_end * height),
                                     history.committed_max.value_or(kMaxBytes))};
  trend.bytes_per_second = shape.slope * height / to_seconds(span.length);
  trend.bytes_per_second_error = shape.slope_error * height / to_seconds(span.length);
}

}  // namespace

std::vector<TimedBytes> HeapHistory::live_at_markings(const Run& run) const {
  std::vector<TimedBytes> points = after_marking.lowest.points();
  const Bytes garbage = garbage_left_in(*this, run);
  for (TimedBytes& point : points) point.bytes = std::max(point.bytes - garbage, point.bytes / 2);
  return points;
}

std::optional<LiveTrend> find_live_trend(const HeapHistory& history, const Run& run) {
  if (!run.first.elapsed || !(run.last.elapsed > run.first.elapsed)) return std::nullopt;
  if (std::optional<LiveTrend> filled = rise_to_limit(history, run)) return filled;
  const RunSpan span{*run.first.elapsed, *run.last.elapsed - *run.first.elapsed};
  const ChosenFloors floors = choose_floors(history, run, span);
  if (floors.points.empty() || floors.points.back().time < span.at(kLate))
    return level_ceiling(history, span);

  const std::vector<TimedBytes> points = thin(past_warm_up(floors.points, span));
  // The last floor may lie in the trough of a wave.
  const TimedBytes latest{
      points.back().time,
      std::max(points.back().bytes,
               points.size() >= kFewestFloors ? median_of(Points(points).last(kFewestFloors)) : 0)};
  LiveTrend trend{.first = latest,
                  .last = latest,
                  .is_upper_bound = floors.source == &history.with_garbage,
                  .points = std::ssize(points),
                  .start = floors.source->last->start,
                  .where = floors.source->last->where};
  if (points.size() >= 2) decide(points, floors, history, span, trend);
  return trend;
}

}  // namespace gcconv
