#include "model/runtimes/dotnet/rules/sizing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/analysis/liveset/live_set.h"
#include "model/analysis/process/outside_heap.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/runtimes/dotnet/evidence.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/dotnet/rules/options.h"

namespace gcconv::dotnet {
namespace {

constexpr double kTimesLive = 2;
constexpr double kTimesHeld = 1.25;
constexpr double kForGen0 = 64 * kMiB;
constexpr double kBeyondFailedLimit = 1.5;
constexpr double kLeastTimesLive = 1.1;
constexpr double kTightOfSafe = 0.8;
constexpr Bytes kOutsideHeap = 128 * kMiB;  // the runtime, compiled code and stacks
constexpr Bytes kStep = 16 * kMiB;
constexpr Count kFewestCollections = 3;

Bytes in_steps(double size) {
  return kStep * std::llround(std::ceil(std::min(size, double{kMaxBytes}) / kStep));
}

// Without a collection of the whole heap, all that young ones left may be live.
double live_of(const HeapEvidence& e) {
  return static_cast<double>(e.most_live.value_or(e.most_held));
}

HeapForecast row_for(Bytes limit, const Analyses& a) {
  const auto size = static_cast<double>(limit);
  const bool is_too_small =
      size < kLeastTimesLive * static_cast<double>(a.get<HeapEvidence>().most_live.value_or(0));
  return {.heap = limit,
          .outlook = is_too_small ? Outlook::kTooSmall
                     : size < kTightOfSafe * static_cast<double>(safe_hard_limit(a))
                         ? Outlook::kTight
                         : Outlook::kFits,
          .flags = {hard_limit_option(limit).flag},
          .container_limit = container_for(limit)};
}

std::string on_what_is_live(const HeapEvidence& e) {
  if (!e.most_live)
    return fmt::format("The whole heap was never collected, so up to {} may be live.",
                       size_text(e.most_held));
  return fmt::format(
      "Up to {} was live when the whole heap was collected, and it held up to {} that only such a "
      "collection can free.",
      size_text(*e.most_live), size_text(std::max(e.most_held, *e.most_live)));
}

std::optional<std::string> on_other_modes(const Analyses& a) {
  const Summary& s = summary_of(a);
  const Bytes adapted = committed_under_datas(a);
  if (a.get<RunSettings>().is_on(kDatasSetting) != false || !(s.heap_committed_max > 2 * adapted))
    return std::nullopt;
  return fmt::format(
      "Server GC committed up to {}. With {} that would be about {} or less, and with {} about {} "
      "and one gen0, which the processor's cache sizes. Both collect more often.",
      size_text(*s.heap_committed_max), datas_option().flag.text(), size_text(adapted),
      workstation_option().flag.text(), size_text(a.get<HeapEvidence>().most_held));
}

}  // namespace

Bytes safe_hard_limit(const Analyses& a) {
  const auto& e = a.get<HeapEvidence>();
  const Summary& s = summary_of(a);
  const double for_live = kTimesLive * live_of(e) + kForGen0;
  if (e.last_resort.count > 0) {
    const Bytes failed = s.run.heap_max.value_or(s.heap_committed_max.value_or(e.most_held));
    return in_steps(std::max(for_live, kBeyondFailedLimit * static_cast<double>(failed)));
  }
  const Bytes safe =
      in_steps(std::max(for_live, kTimesHeld * static_cast<double>(e.most_held) + kForGen0));
  // A limit that had room is not raised for a margin.
  const bool had_room =
      s.run.heap_max && static_cast<double>(*s.run.heap_max) >= kTightOfSafe * for_live;
  return had_room ? std::min(safe, *s.run.heap_max) : safe;
}

Bytes container_for(Bytes hard_limit) {
  return in_steps(static_cast<double>(
      std::max(hard_limit * 100 / kLimitOfContainerPct, hard_limit + kOutsideHeap)));
}

// DATAS lets gen0 have 15 MB for each square root of the MB that are old, and from a tenth to ten
// times those.
Bytes committed_under_datas(const Analyses& a) {
  constexpr double kTimesRoot = 15;
  constexpr double kMostTimes = 10;
  constexpr double kRegionsInReserve = 12 * kMiB;
  const double held = std::max<double>(static_cast<double>(a.get<HeapEvidence>().most_held), kMiB);
  const double times = std::clamp(kTimesRoot / std::sqrt(held / kMiB), 1 / kMostTimes, kMostTimes);
  return whole_mib(held * (1 + times) + kRegionsInReserve) * kMiB;
}

Sizing size_heap(const Analyses& a, std::span<const Bytes> heaps) {
  const Summary& s = summary_of(a);
  const auto& e = a.get<HeapEvidence>();
  const LiveTrend& trend = a.get<LiveSet>().trend();
  if (s.cycles < kFewestCollections || e.most_held == 0)
    return {.notes = {"The trace has too few collections with sizes to tell; record a longer run "
                      "under load."}};
  if (trend.course == LiveCourse::kFilledHeap)
    return {.notes = {"The live set grew until the heap was full, so the run does not show what it "
                      "needs; see gcconv diagnose."}};

  if (e.met_huge_allocation(s.run))
    return {.notes = {"A large object found no room in a heap that was mostly empty, and the trace "
                      "does not give its size; see gcconv diagnose."}};
  if (percent_of(a.get<FinalizerEvidence>().open.bytes, e.most_held) >= kMuchOfHeapPct)
    return {.notes = {"Much of the heap was waiting for finalizers, which no limit cures; see "
                      "gcconv diagnose."}};

  const Bytes safe = safe_hard_limit(a);
  std::vector<Bytes> limits(heaps.begin(), heaps.end());
  if (heaps.empty()) {
    limits = {in_steps(kTimesHeld * live_of(e)), std::min(2 * safe, kMaxBytes)};
    if (s.run.heap_max) limits.push_back(*s.run.heap_max);
  }
  limits.push_back(safe);
  sort_stably(limits);
  limits.erase(std::ranges::unique(limits).begin(), limits.end());

  Sizing sizing{.notes = {on_what_is_live(e)},
                .warning = warning_on(trend),
                .lists_flags = true,
                .container_bound = Bound::kAtLeast};
  for (const Bytes limit : limits) {
    sizing.heaps.push_back(row_for(limit, a));
    sizing.heaps.back().recommended = limit == safe;
  }
  sizing.notes.push_back(fmt::format(
      "This is the least hard limit that is safe, and a higher one means fewer collections. In "
      "runtimeconfig.json it is {}. Without one, the GC takes {}% of its container.",
      hard_limit_option(safe).property, kLimitOfContainerPct));
  if (!use_measured_container(sizing, a)) {
    sizing.notes.back() += fmt::format(
        " The container limit assumes {} or a quarter outside the heap, which no trace shows and "
        "`gcconv record` does.",
        size_text(kOutsideHeap));
  }
  if (e.last_resort.count > 0)
    sizing.notes.emplace_back(
        "The heap was full, so the work may need more than it could keep here. Measure again.");
  if (s.run.format == kNettrace && !has_rundown(a))
    sizing.notes.emplace_back(
        "The trace has no rundown, as when its process dies, so what that needed last may be "
        "missing.");
  if (std::optional<std::string> note = on_other_modes(a)) sizing.notes.push_back(std::move(*note));
  return sizing;
}

}  // namespace gcconv::dotnet
