#include "model/runtimes/hotspot/sizing/sizing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/live_set.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/rules/grading.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/sizing/forecast.h"
#include "model/runtimes/hotspot/sizing/outside_heap.h"
#include "model/runtimes/hotspot/sizing/recommendation.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

HeapForecast row_for(Bytes heap_bytes, const Workload& work, const OutsideHeap& outside,
                     const Analyses& a) {
  const auto heap = static_cast<double>(heap_bytes);
  HeapForecast row{.heap = heap_bytes, .outlook = outlook_of(work, heap)};
  if (heap_bytes % kMiB == 0) {
    row.flags = joined({Flags{heap_option("-Xms", heap_bytes), heap_option("-Xmx", heap_bytes)},
                        heap < work.limit ? within_lower_limit(heap_bytes, a) : Flags(),
                        room_for_survivors(a), work.pointers.flags_for(heap_bytes)});
  }
  if (outside.bytes)
    row.container_limit = rounded_up(heap * (1 + outside.share_of_heap) + *outside.bytes);
  const std::optional<Forecast> there = forecast(work, heap);
  if (!there) return row;

  constexpr double kLargestCount = 1e15;
  const auto count = [&](double number) { return std::llround(std::min(number, kLargestCount)); };
  row.cycles = count(there->cycles);
  row.cycles_low = count(std::floor(there->cycles / there->spread));
  row.cycles_high = count(std::ceil(there->cycles * there->spread));
  if (const std::optional<Nanos> paused = summary_of(a).pause_total();
      paused && there->times_paused && !work.collector->young_is_concurrent) {
    row.pause_total = std::chrono::milliseconds(
        count(std::min(to_millis(*paused) * *there->times_paused, to_millis(kMaxElapsed))));
  }
  return row;
}

std::vector<Bytes> usual_heaps(const Workload& work, const Recommendation& best) {
  constexpr double kTimesRecommended[] = {0.45, 0.7, 1.5, 2.5};
  constexpr double kAlike = 0.1;
  std::vector<Bytes> heaps{best.heap};
  const auto add_unless_alike = [&](Bytes heap) {
    if (std::ranges::none_of(heaps, [&](Bytes other) {
          return static_cast<double>(std::abs(other - heap)) < kAlike * static_cast<double>(heap);
        }))
      heaps.push_back(heap);
  };
  if (best.relief) heaps.push_back(best.relief->heap);
  add_unless_alike(rounded_up(work.heap));
  for (const double times : kTimesRecommended)
    add_unless_alike(as_heap(times * static_cast<double>(best.heap)));
  return heaps;
}

std::string what_was_live(const Workload& work) {
  constexpr double kWorthSaying = 1.05;
  const std::string most = size_text(work.live_most);
  if (work.has_late_floor) {
    std::string seen = fmt::format("Up to {} was live when the whole heap was collected.",
                                   size_text(work.live_seen));
    if (work.live_most < kWorthSaying * work.live_seen) return seen;
    return fmt::format(
        "{} In between up to {} may have been, and the recommendation allows for that.", seen,
        most);
  }
  const std::string_view why =
      work.collector->young_is_concurrent
          ? "This input does not show what is live, as a log with gc* would"
      : work.ran_out_of_room ? "No collection late in the run shows exactly what is live"
                             : "That heap was too roomy to tell what is live, as its old "
                               "generation was not collected late in the run";
  return fmt::format("{}. At most {} was, and the recommendation goes by that, so less may do.",
                     why, most);
}

std::vector<std::string> notes_on(const Workload& work, const Recommendation& best,
                                  const Analyses& a) {
  constexpr double kFullHeap = 0.85;  // live, of the heap
  std::vector<std::string> notes{fmt::format(
      "The run allocated {} in {}, in a heap of {}. {}", size_text(work.allocated),
      count_text(summary_of(a).cycles, "cycle"), size_text(work.heap), what_was_live(work))};
  if (work.live > kFullHeap * work.heap)
    notes.emplace_back("The heap was full, so the work may need more than it could keep here.");
  if (best.least < best.heap) {
    notes.push_back(
        fmt::format("As little as {} may do, but that is too far from the heap that ran to be "
                    "sure. Take this step, and measure again.",
                    size_text(best.least)));
  }
  if (work.too_much_paused().passed_by(work.paused_pct)) {
    notes.push_back(fmt::format(
        "{} took up to {} of the time{}, so no smaller heap is recommended. {}",
        work.collector->paces_allocation ? "Waits for the pacer" : "Collections",
        percent_text(work.paused_pct),
        work.collector->paces_allocation ? "" : ", not counting waits for a CPU",
        best.relief ? fmt::format("In {} they would take about {}.", size_text(best.relief->heap),
                                  percent_text(best.relief->paused_pct))
        : work.heap_within_goal < 2 * work.heap ? "A larger one would bring pauses past the goal."
                                                : "A larger one would save little."));
  }
  if (hides_pacing(summary_of(a).run))
    notes.emplace_back(
        "This input does not show how Shenandoah paced the program, which can take a larger heap "
        "to end.");
  if (const std::optional<Nanos> goal = work.goal.pause;
      goal && summary_of(a).pauses.longest > *goal) {
    notes.push_back(
        fmt::format("Pauses took up to {}, over the goal of {}. These heaps are not meant to cure "
                    "that; see gcconv diagnose with the same --pause-goal.",
                    span_text(summary_of(a).pauses.longest), span_text(*goal)));
  }
  if (!room_for_survivors(a).empty())
    notes.emplace_back(
        "G1ReservePercent leaves room to copy survivors to, which a heap that cannot grow may "
        "otherwise lack.");
  if (const std::string_view remark = work.pointers.remark_on(best.heap); !remark.empty())
    notes.emplace_back(remark);
  if (best.heap > most_heap(a).value_or(kMaxBytes)) {
    notes.push_back(fmt::format(
        "The run had {} of memory, which is too little for the recommended heap. Add memory first.",
        size_text(*settings_of(a).memory())));
  }
  if (settings_of(a).is_users("MaxNewSize") || settings_of(a).is_users("NewRatio")) {
    notes.emplace_back(
        "The forecasts leave the young generation's size to the JVM, but this run set it by hand.");
  }
  return notes;
}

}  // namespace

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps) {
  const std::variant<Workload, std::string> studied = study_workload(a);
  if (const auto* why_not = std::get_if<std::string>(&studied)) return {.notes = {*why_not}};
  const auto& work = std::get<Workload>(studied);
  const Recommendation best = recommend(work);
  std::vector<Bytes> wanted =
      heaps.empty() ? usual_heaps(work, best) : std::vector(heaps.begin(), heaps.end());
  wanted.push_back(best.heap);
  sort_stably(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());

  const OutsideHeap outside = outside_heap_of(a);
  Sizing sizing{.notes = notes_on(work, best, a),
                .warning = warning_on(a.get<LiveSet>().trend()),
                .container_bound = outside.bound};
  if (!outside.note.empty()) sizing.notes.push_back(outside.note);
  for (const Bytes heap : wanted)
    sizing.heaps.emplace_back(row_for(heap, work, outside, a)).recommended = heap == best.heap;
  return sizing;
}

}  // namespace gcconv::hotspot
