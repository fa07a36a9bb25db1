#include "model/runtimes/hotspot/evidence/native_growth.h"

#include <algorithm>
#include <functional>

#include "model/analysis/core/summary.h"
#include "model/analysis/liveset/steady_rise.h"
#include "model/records/sorting.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/rules/options.h"

namespace gcconv::hotspot {
namespace {

using enum NativePart::Kind;

// Direct buffers and Unsafe are "Other", and the rest fill as a program warms up.
bool is_a_leak(Name category, const Stretch& rise) {
  return category == "Other" || rise.rise() >= least_growth_for(rise).value;
}

bool repeats(Name category, const Stretch& rise, const NativePart& known) {
  if (known.kind == kThreads) return category.view().starts_with("Thread");
  return known.kind == kDirectBuffers && category == "Other" &&
         2 * known.rise.bytes_per_second > rise.bytes_per_second;
}

std::vector<NativePart> rising_parts(const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Summary& s = summary_of(a);
  std::vector<NativePart> parts;
  const Points all_direct = e.direct_buffers.points();
  if (const Points direct = until_full(all_direct, e.direct_buffer_limit.value_or(0));
      !direct.empty()) {
    const Nanos run = *s.duration - (all_direct.back().time - direct.back().time);
    if (const auto rise = rise_at_end(direct, run, kNativeGrowth.value))
      parts.push_back({kDirectBuffers, {}, *rise});
  }
  if (const auto rise = rise_at_end(e.threads.points(), *s.duration, kMoreThreads.value * kMiB))
    parts.push_back({kThreads, {}, *rise});
  for (const auto& entry : e.categories.entries()) {
    const auto rise = rise_at_end(entry.figures.points(), *s.duration, kNativeGrowth.value);
    if (rise && is_a_leak(entry.name, *rise) &&
        std::ranges::none_of(
            parts, [&](const NativePart& known) { return repeats(entry.name, *rise, known); }))
      parts.push_back({kCategory, entry.name, *rise});
  }
  sort_stably(parts, std::greater<>(),
              [](const NativePart& part) { return part.rise.bytes_per_second; });
  return parts;
}

// Until its first collection, a heap that is collected in pauses keeps its first size.
Bytes most_heap_resident(const Analyses& a) {
  const Summary& s = summary_of(a);
  if (s.heap_committed_max) return *s.heap_committed_max;
  const std::optional<Bytes> initial = settings_of(a).number("InitialHeapSize");
  return initial && !s.run.collector->young_is_concurrent ? *initial
                                                          : s.run.heap_max.value_or(kMaxBytes);
}

Bytes least_heap_resident_at(Nanos time, const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  const Points committed = before_time(e.heap_committed.points(), time);
  if (settings_of(a).is_on("AlwaysPreTouch") == true)
    return committed.empty() ? settings_of(a).number("InitialHeapSize").value_or(0)
                             : committed.back().bytes;
  const Points used = before_time(e.heap_used.points(), time);
  return used.empty() || committed.empty() ? 0 : std::min(highest_of(used), committed.back().bytes);
}

std::vector<TimedBytes> beyond_heap_in_use(Points totals, const Analyses& a) {
  const Points used = a.get<MemoryEvidence>().heap_used.points();
  return used.empty() ? std::vector(totals.begin(), totals.end()) : less_the_heap(totals, used);
}

// The heap is touched mostly at first, so a later start can be the surer one.
std::optional<ProcessRise> rise_of_process(Points totals, const Analyses& a) {
  const Summary& s = summary_of(a);
  const std::optional<Stretch> rise =
      rise_at_end(beyond_heap_in_use(totals, a), *s.duration, kNativeGrowth.value);
  if (!rise || rise->rise() < least_growth_for(*rise).value) return std::nullopt;
  const Points during = from_time(totals, rise->points.front().time);
  const Bytes least_at_end = during.back().bytes - most_heap_resident(a);
  const bool is_sure = std::ranges::any_of(during, [&](TimedBytes total) {
    const Bytes most_then = total.bytes - least_heap_resident_at(total.time, a);
    return static_cast<double>(least_at_end - most_then) >= least_growth_for(*rise).value;
  });
  return ProcessRise{.rise = *rise,
                     .may_be_heap = !is_sure,
                     .first_total = during.front().bytes,
                     .last_total = during.back().bytes};
}

}  // namespace

double NativeGrowth::parts_bytes_per_second() const {
  double sum = 0;
  for (const NativePart& part : parts)
    sum += part.kind != kThreads ? part.rise.bytes_per_second : 0;
  return sum;
}

NativeGrowth find_native_growth(const Analyses& a) {
  NativeGrowth growth{rising_parts(a), rise_of_process(process_sizes(a), a)};
  if (growth.process) growth.process->is_containers = !a.get<ProcessUse>().has(kResidentBytes);
  return growth;
}

bool has_resident_size_settled(const Analyses& a) {
  return has_settled(beyond_heap_in_use(resident_sizes(a), a), *summary_of(a).duration,
                     kNativeGrowth.value / 2);
}

}  // namespace gcconv::hotspot
