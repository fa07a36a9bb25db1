#include "model/analysis/liveset/live_trend.h"

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/filled_heap.h"

namespace gcconv {
namespace {

// Shares of the run's length.
constexpr double kWarmUp = 0.2;
constexpr double kJustBeforeEnd = 0.2;  // a floor from this last part speaks for the end
constexpr double kNearlyAsLate = 0.05;  // so an exact floor is preferred to the last one
constexpr double kShortestHalt = 0.1;   // of a rise, as the heap after young collections shows it
constexpr double kLastPart = 1.0 / 3;   // that a trough must lie in, and a rising heap cover

// In its first seconds, the heap of any program rises.
constexpr Nanos kShortestHeapRise = std::chrono::seconds(15);
// An earlier floor speaks for the end too if the next one is not overdue by more than this.
constexpr double kOverdue = 1.25;
// A collection that freed this much of what the one before had left has reached old objects.
constexpr double kFallPct = 5;

// The least that a floor is off by, as a share of its size, and that of floors of several kinds.
constexpr double kNoise = 0.005;
constexpr double kNoiseIfMixed = 0.03;
constexpr auto kFewestFloors = static_cast<std::size_t>(kEnoughFloors.value);
constexpr std::size_t kFewestCeilings = 6;

// A rise that begins within the run must add this share of the size, and be this many times what
// the program gave back before. Less is a step, or the next wave, job or burst.
constexpr double kLeastLateRise = 0.1;
constexpr double kTimesGivenBack = 3;
constexpr std::size_t kGroupsOfEarlierFloors = 16;
constexpr int kBendOfRise = 8;  // one part in so many of its length
// Floors swing if they fall by this share. It takes this many to see their troughs, and those agree
// within this share.
constexpr double kLeastSwing = 0.2;
constexpr std::size_t kFewestInSwings = 6;
constexpr double kTroughsAgree = 0.06;
// A live set that is level at this much of the limit may have had no room to rise.
constexpr double kCrampedPct = 90;

double times(double factor, Bytes bytes) { return factor * static_cast<double>(bytes); }

std::span<const Floor> floors_from(std::span<const Floor> floors, Nanos time) {
  return {std::ranges::lower_bound(floors, time, {}, &Floor::time), floors.end()};
}

// Floors that can be compared with each other.
struct Series {
  explicit Series(std::span<const Floor> some, Bytes most_garbage = 0)
      : floors(some.begin(), some.end()), sizes(sizes_of(some)), garbage(most_garbage) {}

  std::vector<Stretch> stretches(std::size_t fewest) const {
    return stretches_of(sizes, fewest, noise);
  }

  std::vector<Floor> floors;
  std::vector<TimedBytes> sizes;  // one for each
  Bytes garbage;                  // that they hold, which can creep up like a leak
  double noise = kNoise;
};

// The questions about one run.
class TrendFinder {
 public:
  TrendFinder(const HeapHistory& history, const Run& run, RunSpan span)
      : history_(history),
        run_(run),
        span_(span),
        ceilings_(history.ceilings()),
        series_(choose_floors()),
        tail_(since_last_freeing()) {}

  LiveTrend find() const {
    LiveTrend trend = find_course();
    if (trend.course == LiveCourse::kSound && had_no_room_to_rise(trend)) {
      trend.course = LiveCourse::kNoRoomToRise;
      trend.growth.reset();
    }
    if (!trend.growth) trend.heap_growth = find_heap_growth();
    return trend;
  }

 private:
  LiveTrend find_course() const {
    LiveTrend trend{.size = find_size(), .floors = series_.floors};
    if (trend.size && find_filling(trend)) return trend;
    if (series_.floors.size() >= kFewestFloors) {
      trend.course =
          speaks_for_end(series_.floors) ? LiveCourse::kUnclear : LiveCourse::kNoLateFloor;
      if (trend.course == LiveCourse::kUnclear && (find_leak(trend) || find_level(trend)))
        return trend;
      if (trend.course == LiveCourse::kUnclear) find_creep(trend);
    }
    find_level_tail(trend);
    return trend;
  }

  // Where there would be too few, those from the second half of the warm-up count too.
  std::vector<Floor> past_warm_up(std::span<const Floor> floors) const {
    std::span<const Floor> late = floors_from(floors, span_.at(kWarmUp));
    if (late.size() < kFewestFloors) {
      late = floors_from(floors, span_.at(kWarmUp / 2));
      late = late.last(std::min(late.size(), kFewestFloors));
    }
    return {late.begin(), late.end()};
  }

  bool speaks_for_end(std::span<const Floor> floors) const {
    if (floors.empty()) return false;
    const Nanos since = span_.end() - floors.back().time;
    if (since <= span_.part(kJustBeforeEnd)) return true;
    return floors.size() > 1 && 2 * since <= span_.length &&
           since <= kOverdue * (floors.back().time - floors[floors.size() - 2].time);
  }

  // The kinds of floor lie at different heights, so they are put together only if each is too rare.
  Series choose_floors() const {
    for (const Floors* kind : {&history_.exact, &history_.after_marking, &history_.with_garbage}) {
      const std::vector<Floor> floors = past_warm_up(kind->all());
      // A few from the last moments do not outweigh others from all through the run.
      const bool is_enough = floors.size() >= kFewestFloors && speaks_for_end(floors) &&
                             floors.front().time < span_.last_moments();
      if (is_enough)
        return Series(floors, kind == &history_.after_marking ? history_.most_garbage_left : 0);
    }
    Series mixed(past_warm_up(history_.true_floors()), history_.most_garbage_left);
    mixed.noise = kNoiseIfMixed;
    for (std::size_t i = 0; i < mixed.sizes.size(); ++i)
      mixed.sizes[i].bytes = history_.live_at(mixed.floors[i]);
    return mixed;
  }

  // Nothing old was freed between these, so they rise by at least as much as the live set does.
  Series since_last_freeing() const {
    Nanos from = std::max(span_.at(kWarmUp), history_.last_mixed.value_or(span_.start));
    for (const Floor& floor : history_.true_floors()) from = std::max(from, *floor.start.elapsed);
    for (std::size_t i = 1; i < ceilings_.size(); ++i) {
      const Bytes before = ceilings_[i - 1].bytes;
      if (percent_of(before - ceilings_[i].bytes - kMiB, before) > kFallPct)
        from = std::max(from, ceilings_[i].time);
    }
    return Series(floors_from(ceilings_, from));
  }

  // Those whose last one shows the live set best: a sharper kind beats a somewhat later one.
  std::vector<Floor> floors_for_size() const {
    std::vector<Floor> all = history_.true_floors();
    std::erase_if(all, [](const Floor& floor) { return floor.was_cut_short; });
    const std::optional<Floor>& exact = history_.exact.last();
    if (exact && exact->time >= all.back().time - span_.part(kNearlyAsLate))
      return history_.exact.all();
    std::vector<Floor> sharp = all;
    std::erase_if(sharp, [](const Floor& floor) { return floor.holds_garbage(); });
    return speaks_for_end(sharp) ? sharp : all;
  }

  // At the last floor. After an old one, anything may have died, and what the heap holds is only a
  // bound. That says too little if the heap has risen since.
  std::optional<LiveSize> find_size() const {
    // The last collection may have come after the error had made the program let go of everything.
    if (const std::optional<Floor> fullest = fullest_at_end(history_, span_);
        fullest && history_.ran_out_at >= span_.last_moments() &&
        fullest->time >= span_.last_moments())
      return at_least_a_mib({history_.live_at(*fullest), fullest->holds_garbage(), *fullest});
    const std::vector<Floor> floors = floors_for_size();
    if (floors.empty()) return std::nullopt;
    if (ends_in_letting_go(floors)) {
      const Floor& full = floors[floors.size() - 2];
      return LiveSize{history_.live_at(full), false, full};
    }
    const Floor& last = floors.back();
    LiveSize size{history_.live_at(last), last.holds_garbage(), last};
    const std::vector<TimedBytes> later = sizes_of(floors_from(ceilings_, last.time));
    if (later.empty() || later.back().time <= last.time) return at_least_a_mib(size);
    if (speaks_for_end(floors)) {
      size.bytes = std::min(size.bytes, lowest_of(later));
      return at_least_a_mib(size);
    }
    const Bytes at_end = later.back().bytes;
    if (kRisingPace.passed_by(percent_of(at_end - last.seen, std::max(last.seen, kMiB))))
      return std::nullopt;
    return at_least_a_mib({at_end, true, last});
  }

  // A JVM's error is not in its GC log. What shows of a death there is a full collection for lack
  // of room, and at once another that frees nearly everything and is the last of all. A cache of
  // soft references that is dropped just as the log ends looks the same.
  bool ends_in_letting_go(std::span<const Floor> floors) const {
    constexpr Nanos kAtOnce = std::chrono::seconds(1);
    constexpr double kLeftOnceDeadPct = 10;
    if (floors.size() < 2 || floors.back().time < ceilings_.back().time) return false;
    const auto is_forced = [](const Floor& floor) {
      return floor.kind == FloorKind::kFull && floor.was_for_room;
    };
    const Floor& full = floors[floors.size() - 2];
    const Floor& last = floors.back();
    return is_forced(full) && is_forced(last) && last.time - full.time <= kAtOnce &&
           percent_of(last.bytes, full.bytes) < kLeftOnceDeadPct;
  }

  // A log that counts in whole MiB says 0 for anything less.
  static LiveSize at_least_a_mib(LiveSize size) {
    return size.bytes > 0 ? size : LiveSize{kMiB, true, size.floor};
  }

  bool find_filling(LiveTrend& trend) const {
    const std::optional<Floor> fullest = fullest_at_end(history_, span_);
    if (!fullest) return false;
    std::vector<Floor> rise = rise_to_limit(history_.live_at(*fullest), history_, run_, span_);
    if (rise.empty()) return false;
    trend.size = {history_.live_at(*fullest), fullest->holds_garbage(), *fullest};
    Growth growth{rise.front(), rise.back()};
    growth.bytes_per_second =
        static_cast<double>(growth.last.bytes - growth.first.bytes) / to_seconds(growth.length());
    trend.course = LiveCourse::kFilledHeap;
    trend.growth = growth;
    trend.floors = std::move(rise);
    return true;
  }

  // Of the stretches that pass, the one whose slope is surest begins where the rise does.
  bool find_leak(LiveTrend& trend) const {
    const std::vector<Stretch> since_last_floor = tail_.stretches(kFewestFloors);
    std::optional<Stretch> best;
    for (const Stretch& rise : series_.stretches(kFewestFloors)) {
      const bool has_halted = std::ranges::any_of(since_last_floor, [&](const Stretch& tail) {
        return tail.length() >= span_.part(kShortestHalt) && !keeps_pace(tail, rise);
      });
      if (has_halted || !rises_steadily(rise, span_.length) ||
          rise.rise() < static_cast<double>(series_.garbage) ||
          !outgrows_earlier(rise, series_.sizes))
        continue;
      if (!best || rise.bytes_per_second * best->error > best->bytes_per_second * rise.error)
        best = rise;
    }
    if (!best) return false;
    conclude(LiveCourse::kLeak, *best, series_, trend);
    trend.level_before = level_time_before(*trend.growth);
    return true;
  }

  static bool outgrows_earlier(const Stretch& rise, Points sizes) {
    const TimedBytes start = rise.points.front();
    const Points before = before_time(sizes, start.time);
    // Those few were only grouped with the first point.
    if (before.size() * rise.points.size() < sizes.size()) return true;
    std::vector<TimedBytes> earlier = lowest_of_groups(before, kGroupsOfEarlierFloors);
    earlier.push_back(start);
    return rise.rise() >= times(kLeastLateRise, rise.size()) && rise.size() > highest_of(earlier) &&
           rise.rise() >= times(kTimesGivenBack, largest_fall(earlier));
  }

  // An idle program is level too, so it must have allocated half as much as it did while it rose.
  Nanos level_time_before(const Growth& leak) const {
    // The rise may have begun a little before its first floor.
    const Points earlier =
        before_time(series_.sizes, leak.first.time - leak.length() / kBendOfRise);
    for (const Stretch& level : stretches_of(earlier, kFewestFloors, series_.noise)) {
      const Floor& first = floors_from(series_.floors, level.points.front().time).front();
      if (is_level(level, level.length()) && 2 * (leak.first.allocated - first.allocated) >=
                                                 leak.last.allocated - leak.first.allocated)
        return leak.first.time - first.time;
    }
    return {};
  }

  bool find_level(LiveTrend& trend) const {
    const std::vector<Stretch> stretches = series_.stretches(kFewestFloors);
    if (const Stretch* level = level_end_of(stretches, span_.length)) {
      conclude(LiveCourse::kSound, *level, series_, trend);
      return true;
    }
    if (stretches.empty() || !is_back_in_its_trough()) return false;
    conclude(LiveCourse::kSound, stretches.front(), series_, trend);
    trend.growth->bytes_per_second = trend.growth->pace_pct = 0;
    return true;
  }

  void find_creep(LiveTrend& trend) const {
    const std::vector<Stretch> stretches = series_.stretches(kFewestFloors);
    if (stretches.empty() || !creeps(stretches.front(), span_.length) ||
        kRisingPace.passed_by(stretches.front().pace_pct(span_.length)))
      return;
    trend.course = LiveCourse::kCreeping;
    trend.creep = growth_of(stretches.front(), series_);
  }

  // Under waves, jobs and bursts no floors agree. But what leaks stays, so there is no leak if the
  // heap was lately as low as ever, and does not end above its earlier peaks.
  bool is_back_in_its_trough() const {
    const Points sizes = series_.sizes;
    if (sizes.size() < kFewestInSwings ||
        static_cast<double>(largest_fall(sizes)) < times(kLeastSwing, highest_of(sizes)))
      return false;
    const Nanos lately =
        RunSpan{sizes.front().time, span_.end() - sizes.front().time}.at(1 - kLastPart);
    const Points early = before_time(sizes, lately);
    std::vector<TimedBytes> late = sizes_of(floors_from(ceilings_, lately));
    std::ranges::copy(from_time(sizes, lately), std::back_inserter(late));
    const Bytes at_end = std::min(sizes.back().bytes, ceilings_.back().bytes);
    return !early.empty() && !late.empty() &&
           static_cast<double>(lowest_of(late)) <= times(1 + kTroughsAgree, lowest_of(early)) &&
           static_cast<double>(at_end) <= times(1 + kTroughsAgree, highest_of(early));
  }

  void find_level_tail(LiveTrend& trend) const {
    const std::vector<Stretch> stretches = tail_.stretches(kFewestCeilings);
    const Stretch* level = level_end_of(stretches, span_.length);
    if (level == nullptr || level->length() < span_.part(kShortestLevel)) return;
    conclude(LiveCourse::kSound, *level, tail_, trend);
    const Floor lowest = std::ranges::min(trend.floors, {}, &Floor::bytes);
    if (!trend.size) trend.size = at_least_a_mib({lowest.bytes, true, lowest});
  }

  bool had_no_room_to_rise(const LiveTrend& trend) const {
    const Bytes live = trend.size ? trend.size->bytes : trend.floors.back().bytes;
    return history_.ran_out_at || history_.pressure != Pressure::kNone ||
           (run_.heap_max && percent_of(live, *run_.heap_max) >= kCrampedPct);
  }

  std::optional<Growth> find_heap_growth() const {
    const Series young(past_warm_up(history_.after_young.all()));
    const Points sizes = young.sizes;
    if (sizes.empty() || ceilings_.back().kind != FloorKind::kYoung) return std::nullopt;
    std::optional<Stretch> latest;
    for (const Stretch& rise : young.stretches(kFewestCeilings)) {
      const Points before = before_time(sizes, rise.points.front().time);
      if (rise.length() >= std::max(span_.part(kLastPart), kShortestHeapRise) &&
          rises_steadily(rise, span_.length) &&
          rise.rise() >=
              times(kTimesGivenBack, largest_fall(from_time(sizes, rise.points.front().time))) &&
          (before.empty() || rise.size() > highest_of(before)))
        latest = rise;
    }
    if (!latest) return std::nullopt;
    return growth_of(*latest, young);
  }

  Growth growth_of(const Stretch& stretch, const Series& series) const {
    Growth growth{floors_from(series.floors, stretch.points.front().time).front(),
                  series.floors.back()};
    if (!stretch.has_clear_slope()) return growth;
    growth.bytes_per_second = stretch.bytes_per_second;
    growth.error = stretch.error;
    growth.pace_pct = stretch.pace_pct(span_.length);
    return growth;
  }

  void conclude(LiveCourse course, const Stretch& stretch, const Series& series,
                LiveTrend& trend) const {
    const std::span<const Floor> floors = floors_from(series.floors, stretch.points.front().time);
    trend.course = course;
    trend.floors = {floors.begin(), floors.end()};
    trend.growth = growth_of(stretch, series);
  }

  const HeapHistory& history_;
  const Run& run_;
  RunSpan span_;
  std::vector<Floor> ceilings_;
  Series series_;  // the floors past the warm-up
  Series tail_;
};

}  // namespace

LiveTrend find_live_trend(const HeapHistory& history, const Run& run) {
  const std::optional<RunSpan> span = span_of(run);
  return span ? TrendFinder(history, run, *span).find() : LiveTrend();
}

}  // namespace gcconv
