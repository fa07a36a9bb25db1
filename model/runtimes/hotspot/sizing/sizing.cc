#include "model/runtimes/hotspot/sizing/sizing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/core/sample_folds.h"
#include "model/analysis/liveset/live_set.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/sizing/replay.h"

namespace gcconv::hotspot {
namespace {

using enum Outlook;

// "Fitted" values were chosen to match recorded runs; see docs/estimates.md.
constexpr double kMostLiveOfHeap = 0.64;   // under Serial and Parallel: nearly all of kOldShare
constexpr double kCyclesForEachFull = 12;  // with fewer, their heap is tight; fitted

// How many times the live set a concurrent collector needs to run at all, and to run well. Fitted.
struct Headroom {
  double least;
  double enough;
};
constexpr Headroom kG1Headroom{1.15, 1.9};
constexpr Headroom kZgcHeadroom{1.75, 3.2};

constexpr double kBeyondFailedHeap = 1.25;      // times a heap that ran out of room
constexpr double kParallelRoomToPromote = 0.3;  // of the heap
constexpr double kLiveMayBeLess = 0.8;          // an estimate can be this much too high
constexpr double kFullHeap = 0.85;              // live, of the heap

Outlook modelled_outlook(const Workload& work, double heap, double live) {
  if (has_routine_full_collections(work.collector)) {
    if (live > kMostLiveOfHeap * heap) return kTooSmall;
    const Replay run = replay(work, heap, live);
    if (run.full_cycles >= run.cycles / 2) return kTooSmall;
    return run.full_cycles >= run.cycles / kCyclesForEachFull || live > heap / 2 ? kTight : kFits;
  }
  const Headroom room = work.collector == kZgc ? kZgcHeadroom : kG1Headroom;
  if (heap < room.least * live) return kTooSmall;
  return heap < room.enough * live + 2 * kMiB ? kTight : kFits;
}

// The run itself outranks the model: a heap near one that ran out of room does not fit. And where
// the live set is only a guess, one as large as a heap that had room does.
bool surely_fits(const Workload& work, double heap) {
  if (work.ran_out_of_room && heap < kBeyondFailedHeap * work.heap) return false;
  // Parallel skips young collections while the old generation lacks room for what the last ones
  // promoted, and so never learns that this has fallen. That room must be nearly a whole young
  // generation.
  if (work.collector == kParallel && work.had_only_full_collections &&
      kOldShare * heap - work.live < kParallelRoomToPromote * heap)
    return false;
  if (!work.ran_out_of_room && work.is_live_a_guess() && heap >= work.heap) return true;
  return modelled_outlook(work, heap, work.live_most) == kFits;
}

Outlook outlook_of(const Workload& work, double heap) {
  if (surely_fits(work, heap)) return kFits;
  const double least_live = work.is_live_a_guess() ? kLiveMayBeLess * work.live : work.live;
  const bool has_had_room = heap >= work.heap && !work.ran_out_of_room;
  return modelled_outlook(work, heap, least_live) == kTooSmall && !has_had_room ? kTooSmall
                                                                                : kTight;
}

Bytes recommend(const Workload& work) {
  constexpr double kStepOfSearch = 1.03;
  constexpr double kSafetyMargin = 1.1;
  // G1's smallest heap has a few regions of 1 MiB, and heaps come in steps of 2 MiB.
  constexpr Bytes kSmallestHeap = 8 * kMiB;
  double heap = work.live_most;
  while (heap < static_cast<double>(kMaxBytes) && !surely_fits(work, heap)) heap *= kStepOfSearch;
  heap *= kSafetyMargin;
  if (!work.ran_out_of_room && work.is_live_a_guess()) heap = std::min(heap, work.heap);
  return std::max(rounded_up(heap / 2) * 2, kSmallestHeap);
}

// Memory outside the heap, and a sentence on where the figure is from.
struct OffHeap {
  double bytes = 0;
  double share_of_heap = 0;  // for the collector's own tables, where `bytes` lacks them
  std::string basis;
};

std::optional<OffHeap> off_heap_of(const Analyses& a) {
  constexpr double kMargin = 1.25;
  constexpr Bytes kUnseen = 192 * kMiB;
  constexpr double kCollectorsTables = 0.06;  // of the heap
  const Summary& s = summary_of(a);
  const std::optional<double> native =
      a.get<SampleFolds>().value_of(SampleName("native_committed_bytes"));
  if (native && s.heap_committed_max && *native > static_cast<double>(*s.heap_committed_max)) {
    const double rest = *native - static_cast<double>(*s.heap_committed_max);
    return OffHeap{kMargin * rest, 0,
                   fmt::format("the {} that native memory tracking saw outside the heap, and a "
                               "quarter more; that misses what native libraries allocate",
                               size_text(rest))};
  }
  if (s.run.peak_working_set && s.heap_before_max && s.run.peak_working_set > s.heap_before_max) {
    // Only the part of the heap that was used is sure to have been resident.
    const auto rest = static_cast<double>(*s.run.peak_working_set - *s.heap_before_max);
    return OffHeap{
        kMargin * rest, 0,
        fmt::format("the {} by which the resident size passed the heap in use, and a quarter more",
                    size_text(rest))};
  }
  if (!s.metadata_max) return std::nullopt;
  return OffHeap{
      kMargin * static_cast<double>(*s.metadata_max) + kUnseen, kCollectorsTables,
      fmt::format(
          "the {} of metaspace and a quarter more, 6% of the heap for the collector, and an "
          "assumed {} for threads, compiled code and buffers, which this input does not show",
          size_text(*s.metadata_max), size_text(kUnseen))};
}

HeapForecast forecast(const Workload& work, Bytes heap_bytes, const Analyses& a) {
  const auto heap = static_cast<double>(heap_bytes);
  HeapForecast row{.heap = heap_bytes, .outlook = outlook_of(work, heap)};
  if (heap_bytes % kMiB == 0)
    row.flags = {heap_option("-Xms", heap_bytes), heap_option("-Xmx", heap_bytes)};
  if (const std::optional<OffHeap> rest = off_heap_of(a))
    row.container_limit = rounded_up(heap * (1 + rest->share_of_heap) + rest->bytes);
  if (heap <= kLiveMayBeLess * work.live) return row;

  // If the live set is only estimated, it is capped at this share of the heap. Otherwise an
  // overestimate would make the replay collect without end.
  constexpr double kMostGuessedLive = 0.55;
  const auto replay_in = [&](double size) {
    return replay(
        work, size,
        work.is_live_a_guess() ? std::min(work.live, kMostGuessedLive * size) : work.live);
  };
  const Replay own = replay_in(work.heap);
  const Replay other = replay_in(heap);
  // The model's miss on the run's own heap holds in full nearby, and by half far away.
  constexpr double kFadingOfMiss = 4;  // fitted
  const double distance = std::abs(std::log(heap / work.heap));
  const double cycles = other.cycles * std::pow(work.cycles / own.cycles,
                                                (1 + std::exp(-kFadingOfMiss * distance)) / 2);
  // In a crowded heap, G1's count depends on how its markings happen to fall.
  constexpr double kCrowdedFrom = 0.4;  // live, of the heap; fitted
  const double crowding =
      work.collector == kG1
          ? std::clamp(work.live / std::min(heap, work.heap) - kCrowdedFrom, 0.0, 1 - kCrowdedFrom)
          : 0;
  // Fitted, so that nine in ten recorded runs fall in their range.
  constexpr double kLeastSpread = 1.22;
  constexpr double kSpreadByDistance = 0.05;
  constexpr double kLargestCount = 1e15;
  const double spread = kLeastSpread + kSpreadByDistance * distance + 2 * crowding;
  const auto count = [&](double number) { return std::llround(std::min(number, kLargestCount)); };
  row.cycles = count(cycles);
  row.cycles_low = count(std::floor(cycles / spread));
  row.cycles_high = count(std::ceil(cycles * spread));
  if (const std::optional<Nanos> paused = summary_of(a).pause_total(); paused && own.cost > 0) {
    row.pause_total = std::chrono::milliseconds(
        count(std::min(to_millis(*paused) * other.cost / own.cost, to_millis(kMaxElapsed))));
  }
  return row;
}

std::vector<Bytes> usual_heaps(const Workload& work, Bytes recommended) {
  constexpr double kTimesRecommended[] = {0.45, 0.7, 1.5, 2.5};
  std::vector<Bytes> heaps;
  for (const double times : kTimesRecommended)
    heaps.push_back(rounded_up(times * static_cast<double>(recommended) / 2) * 2);
  heaps.push_back(rounded_up(work.heap));
  return heaps;
}

std::string_view why_live_is_a_guess(const Workload& work) {
  if (work.collector == kZgc)
    return "This input does not show what is live, as a log with gc* would";
  if (work.ran_out_of_room) return "No collection late in the run shows exactly what is live";
  return "That heap was too roomy to tell what is live, as its old generation was not collected "
         "late in the run";
}

std::vector<std::string> notes_on(const Workload& work, const Analyses& a) {
  const Summary& s = summary_of(a);
  std::vector<std::string> notes{fmt::format("The run allocated {} in {}, in a heap of {}.",
                                             size_text(work.allocated),
                                             count_text(s.cycles, "cycle"), size_text(work.heap))};
  notes.front() +=
      work.is_live_a_guess()
          ? fmt::format(" {}. At most {} was, and the recommendation goes by that, so less may do.",
                        why_live_is_a_guess(work), size_text(work.live_most))
          : fmt::format(" Up to {} was live.", size_text(work.live));
  if (work.live > kFullHeap * work.heap) {
    notes.emplace_back("The heap was full, so the work may need more than it could keep here.");
  }
  if (settings_of(a).is_users("MaxNewSize") || settings_of(a).is_users("NewRatio")) {
    notes.emplace_back(
        "The forecasts leave the young generation's size to the JVM, but this run set it by hand.");
  }
  if (const std::optional<OffHeap> rest = off_heap_of(a))
    notes.push_back(fmt::format("The container limit adds {}.", rest->basis));
  return notes;
}

}  // namespace

std::optional<Recommendation> recommended_heap(const Analyses& a) {
  const std::variant<Workload, std::string> studied = study_workload(a);
  const auto* work = std::get_if<Workload>(&studied);
  if (work == nullptr) return std::nullopt;
  return Recommendation{recommend(*work), static_cast<Bytes>(work->live_most),
                        work->is_live_a_guess()};
}

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps) {
  const std::variant<Workload, std::string> studied = study_workload(a);
  if (const auto* why_not = std::get_if<std::string>(&studied)) return {.notes = {*why_not}};
  const auto& work = std::get<Workload>(studied);
  const Bytes recommended = recommend(work);
  std::vector<Bytes> wanted =
      heaps.empty() ? usual_heaps(work, recommended) : std::vector(heaps.begin(), heaps.end());
  wanted.push_back(recommended);
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());

  const std::optional<LiveTrend>& trend = a.get<LiveSet>().trend();
  Sizing sizing{.notes = notes_on(work, a), .is_live_set_growing = trend && trend->is_rising()};
  for (const Bytes heap : wanted)
    sizing.heaps.emplace_back(forecast(work, heap, a)).recommended = heap == recommended;
  return sizing;
}

}  // namespace gcconv::hotspot
