#include "model/runtimes/go/sizing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/live_set.h"
#include "model/analysis/process/outside_heap.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/rules/grading.h"
#include "model/runtimes/go/pacing.h"

namespace gcconv::go {
namespace {

Bytes peak_heap_at(Count gogc, const Pacing& pacing) {
  return whole_mib(pacing.peak.goal_at(static_cast<double>(gogc))) * kMiB;
}

Count gogc_for(Bytes heap, const Pacing& pacing) {
  constexpr Count kStep = 5;
  return kStep *
         std::max<Count>(std::llround(pacing.peak.gogc_for(static_cast<double>(heap)) / kStep), 1);
}

HeapForecast forecast(Bytes heap, Count gogc, const Analyses& a) {
  constexpr double kError = 1.35;
  constexpr double kLeastTimesLive = 1.1;
  constexpr double kTightTimesLive = 1.5;
  constexpr double kMostCycles = 1e15;
  const auto& pacing = a.get<Pacing>();
  HeapForecast row{.heap = heap, .outlook = Outlook::kTooSmall};
  const double over_live = static_cast<double>(heap) / pacing.peak.live;
  if (over_live < kLeastTimesLive) return row;
  const double cycles = std::min(*pacing.cycles_at(static_cast<double>(gogc)), kMostCycles);
  row.outlook =
      over_live < kTightTimesLive ||
              gc_cpu_pct_at(gogc, a) > summary_of(a).goal.for_overhead(kHighOverhead).value
          ? Outlook::kTight
          : Outlook::kFits;
  row.cycles = std::llround(cycles);
  row.cycles_low = std::llround(std::floor(cycles / kError));
  row.cycles_high = std::llround(std::ceil(cycles * kError));
  row.flags = settings_for(gogc, pacing);
  return row;
}

// The limit also covers the runtime, and the stacks, of which a cycle scans only the part in use.
Count mebibytes_of_limit(double goal, const Pacing& pacing) {
  constexpr double kTimesGoal = 1.1;
  constexpr double kTimesScannedStacks = 1.5;
  constexpr double kForTheRuntime = 16 * kMiB;
  return whole_mib(kTimesGoal * goal + kTimesScannedStacks * pacing.peak.stacks + kForTheRuntime);
}

// What the runtime holds besides its objects grows with the heap, so a container that was measured
// at a smaller one must still have room for that limit.
void add_container_limits(Sizing& sizing, const Analyses& a) {
  constexpr double kTimesLimit = 1.05;
  if (!use_measured_container(sizing, a)) return;
  for (HeapForecast& row : sizing.heaps) {
    const Bytes limit = mebibytes_of_limit(static_cast<double>(row.heap), a.get<Pacing>()) * kMiB;
    if (row.container_limit)
      keep_max(row.container_limit, whole_mib(kTimesLimit * static_cast<double>(limit)) * kMiB);
  }
  if (sizing.heaps.back().container_limit)
    sizing.notes.back() += " It must also be 5% above that GOMEMLIMIT.";
}

}  // namespace

Flag memory_limit_for(Count gogc, const Pacing& pacing) {
  return {"GOMEMLIMIT",
          fmt::format("{}MiB",
                      mebibytes_of_limit(pacing.peak.goal_at(static_cast<double>(gogc)), pacing))};
}

Flags settings_for(Count gogc, const Pacing& pacing) {
  Flags flags{{"GOGC", std::to_string(gogc)}};
  if (pacing.is_limited()) flags.push_back(memory_limit_for(gogc, pacing));
  return flags;
}

std::string peak_text(const Pacing& pacing) {
  const Scanned peak = pacing.peak.as_logged();
  return fmt::format(
      "a live heap that peaked at {}{}", size_text(peak.live),
      peak.stacks > 0 ? fmt::format(" and {} of stacks", size_text(peak.stacks)) : "");
}

// Marking costs the same for the same live heap, so CPU time goes with the number of cycles.
std::optional<double> gc_cpu_pct_at(Count gogc, const Analyses& a) {
  const std::optional<double> cycles = a.get<Pacing>().cycles_at(static_cast<double>(gogc));
  const std::optional<double> now = gc_cpu_pct(a);
  if (!cycles || !now) return std::nullopt;
  return *now * *cycles / static_cast<double>(std::max<Count>(summary_of(a).cycles, 1));
}

std::optional<Count> recommended_gogc(const Analyses& a) {
  constexpr Count kStep = 50;
  constexpr Count kMostForALargeHeap = 400;
  constexpr Bytes kSmallHeap = 256 * kMiB;
  if (!gc_cpu_pct_at(100, a)) return std::nullopt;
  const double enough_pct = summary_of(a).goal.for_overhead(kSomeOverhead).value;
  Count gogc = 100;
  while (gc_cpu_pct_at(gogc, a) > enough_pct &&
         (gogc < kMostForALargeHeap || peak_heap_at(gogc + kStep, a.get<Pacing>()) <= kSmallHeap))
    gogc += kStep;
  // The cap must not make it worse than it is.
  const Count present = kStep * std::llround(a.get<Pacing>().mean_gogc() / kStep);
  return gc_cpu_pct_at(gogc, a) > enough_pct ? std::max(gogc, present) : gogc;
}

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps) {
  const std::optional<Count> best = recommended_gogc(a);
  if (!best)
    return {
        .notes = {
            "The heap's growth set off too few cycles to tell; record a longer run under load."}};
  if (a.get<LiveSet>().trend().course == LiveCourse::kFilledHeap)
    return {.notes = {"The live heap grew until memory ran out, which no GOGC prevents; see gcconv "
                      "diagnose."}};
  const auto& pacing = a.get<Pacing>();
  constexpr Count kLowGogc = 25;
  Sizing sizing{.lists_flags = true};
  for (const Bytes heap : heaps) sizing.heaps.push_back(forecast(heap, gogc_for(heap, pacing), a));
  if (heaps.empty()) {
    for (const Count gogc : {kLowGogc, *best / 2, *best * 2})
      sizing.heaps.push_back(forecast(peak_heap_at(gogc, pacing), gogc, a));
  }
  sizing.heaps.push_back(forecast(peak_heap_at(*best, pacing), *best, a));
  sizing.heaps.back().recommended = true;
  sort_stably(sizing.heaps, {}, &HeapForecast::heap);

  sizing.notes.push_back(
      fmt::format("Each heap is the highest goal under one GOGC, for {}. With the "
                  "recommended one, GC would take about {} of the CPU.",
                  peak_text(pacing), percent_text(*gc_cpu_pct_at(*best, a))));
  sizing.notes.push_back(
      pacing.is_limited()
          ? "GOMEMLIMIT held the goals of this run down, so a higher GOGC alone changes nothing. "
            "The container must be 5 to 10% larger than the limit."
          : fmt::format("With stacks and the runtime, that needs a GOMEMLIMIT of {} or none.",
                        memory_limit_for(*best, pacing).value));
  add_container_limits(sizing, a);
  sizing.warning = warning_on(a.get<LiveSet>().trend());
  return sizing;
}

}  // namespace gcconv::go
