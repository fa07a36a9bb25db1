#include "model/analysis/metrics/process_metrics.h"

#include <cmath>

#include "model/analysis/liveset/steady_rise.h"
#include "model/analysis/process/process_use.h"

namespace gcconv {
namespace {

const ProcessUse& use_in(const Analyses& a) { return a.get<ProcessUse>(); }

Figure resident_growth(const Analyses& a) {
  const Points sizes = use_in(a).resident.points();
  if (sizes.empty()) return {};
  const Points late = from_time(sizes, sizes.front().time / 2 + sizes.back().time / 2);
  const std::vector<Stretch> stretches = stretches_of(late, kFewestSizes, 0);
  if (stretches.empty()) return {};
  return {stretches.front().bytes_per_second, Bound::kEstimate};
}

// Records that a GC log has lost change nothing in what the kernel counted, so most are kStated.
constexpr Metric kProcessMetrics[] = {
    {.name = "resident_max_bytes",
     .meaning = "The process's largest resident size, the heap included",
     .read = [](const Analyses& a) -> Figure { return value_of(use_in(a).resident_peak); },
     .worse = Worse::kHigher},
    {.name = "resident_growth_bytes_per_s",
     .meaning = "The slope of the resident size in the second half of the run",
     .read = resident_growth,
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "swap_max_bytes",
     .meaning = "The most that was swapped out",
     .read = [](const Analyses& a) -> Figure {
       return known_if(use_in(a).has(kSwapBytes), use_in(a).cpu.swapped);
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "major_faults",
     .meaning = "Page faults that had to wait for a disk",
     .read = [](const Analyses& a) -> Figure {
       const double faults = std::min<double>(use_in(a).cpu.major_faults, kMaxBytes);
       return known_if(use_in(a).has(kMajorFaults), static_cast<Count>(faults));
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "container_used_max_bytes",
     .meaning = "The most memory in use in the container, cached files included",
     .read = [](const Analyses& a) -> Figure {
       const Points sizes = use_in(a).container.points();
       return sizes.empty() ? Value() : value_of(highest_of(sizes));
     }},
    {.name = "cpu_used_pct",
     .meaning = "The process's CPU time, as a share of one CPU",
     .read = [](const Analyses& a) -> Figure {
       const CpuUse& cpu = use_in(a).cpu;
       return known_if(use_in(a).has(kCpuUsed), percent_of(cpu.used, cpu.length));
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "cpu_wait_pct",
     .meaning = "Of the time in which its threads were ready to run, the share without a CPU",
     .read = [](const Analyses& a) -> Figure {
       return known_if(use_in(a).has(kCpuWait), use_in(a).cpu.wait_pct());
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "cpu_throttled_pct",
     .meaning = "Of the periods in which its cgroup ran, the share that met its CPU limit",
     .read = [](const Analyses& a) -> Figure {
       return known_if(use_in(a).has(kThrottledPeriods), use_in(a).cpu.throttled_pct());
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "oom_kills",
     .meaning = "Processes of its cgroup that the kernel killed for want of memory",
     .read = [](const Analyses& a) -> Figure {
       return known_if(use_in(a).has(kOomKills), use_in(a).oom_kills);
     },
     .worse = Worse::kHigher,
     .basis = Basis::kStated},
    {.name = "exit_status",
     .meaning = "The status that the process ended with",
     .read = [](const Analyses& a) -> Figure { return value_of(use_in(a).exit_status); },
     .basis = Basis::kStated},
    {.name = "exit_signal",
     .meaning = "The number of the signal that ended it",
     .read = [](const Analyses& a) -> Figure { return value_of(use_in(a).exit_signal); },
     .basis = Basis::kStated},
};

}  // namespace

void add_process_metrics(std::vector<Metric>& metrics) {
  add_group(metrics, "Process", kProcessMetrics);
}

}  // namespace gcconv
