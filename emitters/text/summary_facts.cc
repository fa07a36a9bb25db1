#include "emitters/text/summary_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "emitters/text/human.h"
#include "model/records/sorting.h"
#include "model/registry/registry.h"

namespace gcconv {

namespace {

const RuntimeProfile& runtime_of(const MetricRow& metrics) {
  const auto* name = std::get_if<std::string_view>(&metrics["runtime"]);
  return find_runtime(name != nullptr ? *name : "");
}

// Of troubles that most processes do not have, only those that this one had.
void add_process_facts(FactList& list) {
  const auto if_any = [&](std::string_view metric, std::string_view phrase) {
    return list.is_above_zero(metric) ? phrase : "";
  };
  list.add("Process memory", {"up to {resident_max_bytes} resident",
                              "lately changing by {resident_growth_bytes_per_s}",
                              if_any("swap_max_bytes", "up to {swap_max_bytes} swapped out"),
                              if_any("major_faults", "major faults {major_faults}"),
                              if_any("oom_kills", "OOM kills in its cgroup {oom_kills}")});
  list.add("Process CPU",
           {"{cpu_used_pct} of one", "threads waited for one {cpu_wait_pct} of their time",
            if_any("cpu_throttled_pct", "throttled in {cpu_throttled_pct} of the periods")});
  list.add("Ended", {"with status {exit_status}", "by signal {exit_signal}"});
}

}  // namespace

std::string describe_run(const MetricRow& metrics, Zone zone) {
  const std::string version =
      fmt::format("{} {{runtime_version}}", runtime_of(metrics).version_title);
  std::string span = "{duration_s}";
  if (const auto* start = std::get_if<WallTime>(&metrics["start_time"]))
    span += " from " + human_moment({.wall = *start, .zone = zone});
  if (const auto* start = std::get_if<LocalTime>(&metrics["start_time"]))
    span += " from " + human_moment({.wall = start->as_if_utc, .zone = Zone::unknown()});
  FactList list(metrics);
  list.add("", {"{collector}", version, "pid {pid}", span});
  return list.facts.empty() ? "" : list.facts.front().text;
}

std::vector<Fact> main_facts(const MetricRow& metrics, const std::string& doubts) {
  FactList list(metrics);
  if (const auto add_own = runtime_of(metrics).add_leading_facts) add_own(list);
  if (is_known(metrics["safepoints"])) {
    list.add("Throughput",
             {"{throughput_pct}", "stopped {stopped_pct} of the time, counting all safepoints"});
  } else {
    list.add("Throughput", {"{throughput_pct}"});
  }
  if (number_in(metrics["pauses"]) == 0 && metrics.figure("pauses").bound == Bound::kExact) {
    list.add("Pauses", {"none"});
  } else {
    list.add("Pauses", {"{pauses}", "{pause_total_ms} in all", "mean {pause_mean_ms}"});
    list.add("Pause length", {"max {pause_max_ms}", "p99.9 {pause_p999_ms}", "p99 {pause_p99_ms}",
                              "p90 {pause_p90_ms}", "p50 {pause_p50_ms}"});
    list.add("MMU (least run)", {"{mmu_100ms_pct} of 100 ms", "{mmu_1s_pct} of 1 s",
                                 "{mmu_10s_pct} of 10 s", "{mmu_60s_pct} of 1 min"});
  }
  if (list.is_above_zero("allocation_stalls")) {
    list.add("Stalls", {"{allocation_stalls}", "{allocation_stall_total_ms} in all",
                        "max {allocation_stall_max_ms}"});
  }
  list.add("Safepoints", {"{safepoints}", "{safepoint_total_ms} in all",
                          "up to {time_to_safepoint_max_ms} to reach one"});
  list.add("Heap", {"up to {heap_before_max_bytes} before GC", "{heap_after_max_bytes} after",
                    "{heap_committed_max_bytes} committed", "limit {heap_max_bytes}"});
  const std::optional<double> growth = number_in(metrics["live_growth_bytes_per_s"]);
  list.add("Live set", {"{live_bytes} at the end", "{live_pct} of the limit",
                        growth == 0  ? "level"
                        : growth > 0 ? "growing by {live_growth_bytes_per_s}"
                                     : "trend {live_growth_bytes_per_s}"});
  list.add("Metaspace", {"up to {metaspace_max_bytes}"});
  list.add("Allocated", {"{allocated_bytes}", "{allocation_rate_bytes_per_s}"});
  list.add("Promoted", {"{promoted_bytes}", "{promotion_rate_bytes_per_s}"});
  list.add("GC CPU time", {"{gc_cpu_ms}"});
  add_process_facts(list);
  if (list.is_above_zero("cycles_unfinished")) {
    list.add("Cycles", {"{cycles} completed", "{cycles_unfinished} unfinished"});
  }
  if (list.is_above_zero("unrecognized_lines")) {
    list.add("Not understood", {"{unrecognized_lines} of the log's lines"});
  }
  if (!doubts.empty()) list.facts.push_back({"Incomplete", doubts});
  return list.facts;
}

std::vector<Fact> collector_facts(const Analyses& analyses, const MetricRow& metrics) {
  const RuntimeProfile& runtime = *summary_of(analyses).run.runtime;
  FactList list(metrics);
  if (runtime.add_facts != nullptr) runtime.add_facts(list, analyses);
  return list.facts;
}

std::vector<Fact> missing_facts(const Analyses& analyses) {
  const Summary& summary = summary_of(analyses);
  const Run& run = summary.run;
  MissingFacts missing(run);
  if (run.format->is_fragment()) {
    missing.add(run.format->omits, Lack::kPauses);
    if (summary.has_totals &&
        (!summary.cycle_count(CycleKind::kFull) || summary.full_cycles_bound != Bound::kExact)) {
      missing.add("the count of full collections", Lack::kPauses);
    }
    if (!run.covers.safepoints) missing.add("safepoints", Lack::kSafepoints);
    if (!run.first.wall) missing.add("dates", Lack::kDates);
    if (summary.pause_total() && !summary.duration) missing.add("throughput", Lack::kTimestamps);
    return missing.facts;
  }
  if (!run.covers.cycles) missing.add("cycles", Lack::kPauses);
  if (!run.covers.pauses) missing.add("pauses", Lack::kPauses);
  if (!summary.duration) missing.add("throughput and rates", Lack::kTimestamps);
  if (!run.first.wall) missing.add("dates", summary.duration ? Lack::kDates : Lack::kTimestamps);
  if (run.runtime->stops_for_more_than_gc && !run.covers.safepoints)
    missing.add("safepoints", Lack::kSafepoints);
  if (summary.cycles > 0 && run.runtime->add_missing_facts != nullptr)
    run.runtime->add_missing_facts(missing, analyses);
  return missing.facts;
}

std::vector<BreakdownRow> breakdown_by_kind(const Summary& summary) {
  std::vector<BreakdownRow> rows;
  for (const auto& [word, group] : summary.by_own_word.entries())
    rows.push_back({word.view(), group});
  if (!rows.empty()) return rows;
  for (std::size_t i = 0; i < summary.by_kind.size(); ++i) {
    const CycleGroup& group = summary.by_kind[i];
    const bool may_be_fewer = static_cast<CycleKind>(i) == CycleKind::kFull &&
                              summary.full_cycles_bound == Bound::kAtMost;
    const std::string_view name = may_be_fewer ? "full, at most" : kWords<CycleKind>[i];
    if (summary.uncounted[i]) continue;
    if (group.cycles > 0 || group.pauses.count > 0)
      rows.push_back({name.empty() ? "(unknown)" : name, group});
  }
  return rows;
}

std::vector<BreakdownRow> breakdown_by_cause(const Summary& summary) {
  std::vector<BreakdownRow> rows;
  for (const auto& entry : summary.by_cause.entries()) {
    rows.push_back({entry.name.empty() ? "(none given)" : entry.name.view(), entry.figures});
  }
  if (rows.size() == 1 && summary.by_cause.entries().front().name.empty()) return {};
  sort_stably(rows, std::greater<>(), [](const BreakdownRow& row) {
    return std::pair(row.figures.pauses.total.value(), row.figures.cycles);
  });
  return rows;
}

}  // namespace gcconv
