#include "emitters/text/summary_facts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>

#include "emitters/text/human.h"
#include "model/records/quantities.h"
#include "model/rules/flags.h"

namespace gcconv {
namespace {

// Words with metrics in braces, such as "at most {pause_max_ms}". Left out if one of them is
// unknown.
using Phrase = std::string_view;

std::optional<std::string> fill(Phrase phrase, const MetricRow& metrics) {
  std::string text;
  for (std::size_t open = phrase.find('{'); open != Phrase::npos; open = phrase.find('{')) {
    const std::string_view name = phrase.substr(open + 1, phrase.find('}') - open - 1);
    if (!is_known(metrics[name])) return std::nullopt;
    text += fmt::format("{}{}", phrase.substr(0, open), human(name, metrics[name]));
    phrase.remove_prefix(open + name.size() + 2);
  }
  return text.append(phrase);
}

class FactList {
 public:
  explicit FactList(const MetricRow& metrics) : metrics_(metrics) {}

  void add(std::string_view label, std::initializer_list<Phrase> phrases) {
    std::vector<std::string> parts;
    for (const Phrase phrase : phrases) {
      if (std::optional<std::string> part = fill(phrase, metrics_)) {
        parts.push_back(std::move(*part));
      }
    }
    add_parts(label, parts);
  }

  void add_counts(std::string_view label, const ByName<Count>& counts,
                  std::string_view unnamed = "") {
    std::vector<std::string> parts;
    for (const auto& entry : counts.entries()) {
      parts.push_back(
          fmt::format("{} {}", entry.figures, entry.name.empty() ? unnamed : entry.name.view()));
    }
    add_parts(label, parts);
  }

  void add_parts(std::string_view label, const std::vector<std::string>& parts) {
    if (!parts.empty()) {
      facts.push_back({std::string(label), fmt::format("{}", fmt::join(parts, ", "))});
    }
  }

  bool any(std::string_view count) const { return number_in(metrics_[count]) > 0; }

  std::vector<Fact> facts;

 private:
  const MetricRow& metrics_;
};

void add_g1(FactList& list, const Summary& summary) {
  list.add_counts("Young types", summary.g1_young_types);
  list.add("Evacuation", {"{evacuation_failures} failed", "{g1_copied_bytes} copied",
                          "{g1_regions_freed} regions freed",
                          "{g1_failed_objects} objects ({g1_failed_total_bytes}) left in place"});
  list.add("PLABs", {"young {g1_young_plab_allocated_bytes} ({g1_young_plab_wasted_bytes} wasted)",
                     "old {g1_old_plab_allocated_bytes} ({g1_old_plab_wasted_bytes} wasted)"});
  list.add("IHOP",
           {"threshold {g1_ihop_threshold_bytes}", "occupancy {g1_ihop_occupancy_bytes}",
            "old grows {g1_ihop_allocation_rate_bytes_per_s}", "marking {g1_ihop_marking_ms}"});
  list.add("Adaptive IHOP", {list.any("g1_adaptive_ihop_active")
                                 ? "active at {g1_adaptive_ihop_threshold_bytes}"
                                 : "not yet active at {g1_adaptive_ihop_threshold_bytes}",
                             "predicts {g1_adaptive_ihop_allocation_rate_bytes_per_s} and marking "
                             "in {g1_adaptive_ihop_marking_ms}"});
  list.add("Pause goal", {"{g1_mmu_pause_target_ms}", "{g1_mmu_violations} violations"});
  list.add("Regions",
           {list.any("g1_humongous_regions_max") ? "up to {g1_humongous_regions_max} humongous"
                                                 : "{g1_humongous_regions_max} humongous",
            "up to {g1_cset_regions_max} in a collection set"});
  list.add("Tenuring", {"at age {g1_tenuring_threshold}"});
}

void add_zgc_statistics(FactList& list, const Summary& summary) {
  constexpr auto kHeadlines = words("Allocation Rate", "Garbage Collection Cycle",
                                    "Minor Collection", "Major Collection", "Allocation Stall");
  for (const Statistic& row : summary.zgc_statistics) {
    if (row.unit == "ops/s" || std::ranges::find(kHeadlines, row.name.view()) == kHeadlines.end()) {
      continue;
    }
    const Statistic::Window& whole_run = row.windows.back();
    list.facts.push_back(
        {std::string(row.name == "Garbage Collection Cycle" ? "Collection Cycle" : row.name.view()),
         fmt::format("mean {} {unit}, max {} {unit}, by ZGC's statistics",
                     number_text(whole_run.average), number_text(whole_run.maximum),
                     fmt::arg("unit", row.unit.view()))});
  }
}

void add_zgc(FactList& list, const Summary& summary, const MetricRow& metrics) {
  const std::string_view state = !is_known(metrics["zgc_is_warm"])
                                     ? "the log starts too late to tell if it is warm"
                                 : list.any("zgc_is_warm") ? "warm"
                                 : list.any("zgc_duration_trustable")
                                     ? "not yet warm, but its duration estimate is trusted"
                                     : "not yet warm, and its duration estimate is not trusted";
  if (summary.cycles > 0) list.add("Warm-up", {"{zgc_warmup_cycles} cycles", state});
  list.add("Whole-heap cycle",
           {"{zgc_cycle_duration_avg_ms} on decaying average (its boost is not logged)",
            "idle for the last {zgc_time_since_last_cycle_s}"});
  list.add("In a cycle", {"up to {zgc_live_max_bytes} live", "{zgc_allocated_max_bytes} allocated",
                          "{zgc_used_high_bytes} used"});
  list.add("Machine", {"load up to {zgc_load_1m_max}"});
  add_zgc_statistics(list, summary);
}

void add_cms(FactList& list) {
  list.add("Young", {"every {cms_young_period_ms}", "for {cms_young_duration_ms}",
                     "promoting {cms_young_promoted_bytes}"});
  list.add("Old fills at",
           {"{cms_consumption_rate_bytes_per_s}", "{cms_promotion_rate_bytes_per_s} by promotion",
            "{cms_allocation_rate_bytes_per_s} directly"});
  list.add("Background", {"every {cms_cycle_period_ms}", "for {cms_cycle_duration_ms}",
                          "{cms_cycle_to_sweep_ms} up to the sweep"});
  list.add("The last one", {"began {cms_time_since_cycle_start_s} before the end",
                            "ended {cms_time_since_cycle_end_s} before it"});
}

void add_dotnet(FactList& list) {
  list.add("Collections",
           {"{gen0_cycles} gen0", "{gen1_cycles} gen1", "{gen2_background_cycles} background gen2",
            "{gen2_blocking_cycles} blocking gen2"});
  list.add("Mean pause",
           {"gen0 {gen0_pause_mean_ms}", "gen1 {gen1_pause_mean_ms}", "gen2 {gen2_pause_mean_ms}"});
  list.add("Per collection",
           {"paused {cycle_pause_mean_ms} on average", "{cycle_pause_max_ms} at most"});
  list.add("Process", {"peak working set {peak_working_set_bytes}",
                       "peak virtual memory {peak_virtual_bytes}"});
}

}  // namespace

std::string describe_run(const MetricRow& metrics) {
  const auto* runtime = std::get_if<std::string_view>(&metrics["runtime"]);
  FactList list(metrics);
  list.add("",
           {"{collector}",
            runtime != nullptr && *runtime == "dotnet" ? ".NET {runtime_version}"
                                                       : "JDK {runtime_version}",
            "pid {pid}",
            is_known(metrics["start_time"]) ? "{duration_s} from {start_time}" : "{duration_s}"});
  return list.facts.empty() ? "" : list.facts.front().text;
}

std::vector<Fact> main_facts(const MetricRow& metrics) {
  FactList list(metrics);
  list.add("Throughput", {"{throughput_pct}"});
  if (number_in(metrics["pauses"]) == 0) {
    list.add("Pauses", {"none"});
  } else {
    list.add("Pauses", {"{pauses}", "{pause_total_ms} in all", "mean {pause_mean_ms}"});
    list.add("Pause length", {"max {pause_max_ms}", "p99.9 {pause_p999_ms}", "p99 {pause_p99_ms}",
                              "p90 {pause_p90_ms}", "p50 {pause_p50_ms}"});
    list.add("Least run time", {"{mmu_100ms_pct} of 100 ms", "{mmu_1s_pct} of 1 s",
                                "{mmu_10s_pct} of 10 s", "{mmu_60s_pct} of 1 min"});
  }
  if (list.any("allocation_stalls")) {
    list.add("Stalls", {"{allocation_stalls}", "{allocation_stall_total_ms} in all",
                        "max {allocation_stall_max_ms}"});
  }
  list.add("Safepoints", {"{safepoints}", "{safepoint_total_ms} in all",
                          "up to {time_to_safepoint_max_ms} to reach one"});
  list.add("Heap", {"up to {heap_before_max_bytes} before GC", "{heap_after_max_bytes} after",
                    "{heap_committed_max_bytes} committed", "limit {heap_max_bytes}"});
  const std::optional<double> growth = number_in(metrics["live_growth_bytes_per_s"]);
  list.add("Live set", {list.any("live_is_upper_bound") ? "at most {live_bytes}" : "{live_bytes}",
                        growth == 0  ? "level"
                        : growth > 0 ? "trend +{live_growth_bytes_per_s}"
                                     : "trend {live_growth_bytes_per_s}"});
  list.add("Allocated", {"{allocated_bytes}", "{allocation_rate_bytes_per_s}"});
  list.add("Promoted", {"{promoted_bytes}", "{promotion_rate_bytes_per_s}"});
  list.add("GC CPU time", {"{gc_cpu_ms}"});
  if (list.any("cycles_unfinished")) {
    list.add("Cycles", {"{cycles} completed", "{cycles_unfinished} unfinished"});
  }
  if (list.any("unrecognized_lines")) {
    list.add("Not understood", {"{unrecognized_lines} of the log's lines"});
  }
  if (list.any("dropped_messages")) {
    list.add("Lost",
             {"{dropped_messages} of the runtime's messages, so collections may be missing"});
  }
  return list.facts;
}

std::vector<Fact> collector_facts(const Summary& summary, const MetricRow& metrics) {
  FactList list(metrics);
  if (summary.run.runtime == Runtime::kDotnet) add_dotnet(list);
  if (summary.run.collector == Collector::kG1) add_g1(list, summary);
  if (summary.run.collector == Collector::kZgc) add_zgc(list, summary, metrics);
  if (summary.run.collector == Collector::kCms) add_cms(list);
  list.add_counts("Triggers", summary.shenandoah_triggers);
  list.add_counts("Degenerated", summary.shenandoah_degenerated, "at an unknown point");
  list.add_counts("Full", summary.shenandoah_full, "directly");
  return list.facts;
}

std::vector<Fact> missing_facts(const Summary& s) {
  std::vector<Fact> facts;
  const auto lacks = [&](std::string_view what, std::string_view flag) {
    if (flag.empty()) return;
    const std::string remedy = fmt::format("add {}", flag);
    const auto same = std::ranges::find(facts, remedy, &Fact::text);
    if (same == facts.end()) {
      facts.push_back({std::string(what), remedy});
    } else {
      same->label += fmt::format(", {}", what);
    }
  };
  const Run& run = s.run;
  const bool jvm = run.runtime == Runtime::kHotspot;
  if (!run.covers.cycles) lacks("cycles", flag_for(Detail::kPauses, run));
  if (!run.covers.pauses) lacks("pauses", flag_for(Detail::kPauses, run));
  if (!s.duration) lacks("throughput and rates", flag_for(Detail::kTimestamps, run));
  if (!run.first.wall) lacks("dates", flag_for(Detail::kTimestamps, run));
  if (jvm && !run.covers.safepoints) lacks("safepoints", flag_for(Detail::kSafepoints, run));
  if (s.cycles == 0) return facts;

  const bool is_recording = run.format == Format::kJfr || run.format == Format::kJfrJson;
  if (run.collector == Collector::kShenandoah ||
      (is_recording && run.collector == Collector::kZgc)) {
    facts.push_back({"allocation", is_recording ? "this collector's events do not give it"
                                                : "Shenandoah does not log it"});
  } else if (!jvm || is_recording) {
    if (!s.allocated.value()) {
      lacks("allocation",
            jvm ? flag_for(Detail::kSizes, run) : "verbose GC events (--profile gc-verbose)");
    }
  } else {
    const bool lacks_region_size =
        run.format == Format::kUnified && s.folded[SampleKind("g1_humongous_regions").index()];
    if (!s.allocated.value()) lacks("allocation", flag_for(Detail::kSizes, run));
    if (!s.promoted.value() && s.of(CycleKind::kYoung).cycles > 0) {
      lacks("promotion", lacks_region_size ? "the first file of the log, which has the region size"
                                           : flag_for(Detail::kSizes, run));
    }
  }
  if (!s.gc_cpu.value()) lacks("CPU time", flag_for(Detail::kCpuTimes, run));
  if (run.collector == Collector::kG1 && run.format == Format::kUnified &&
      !s.folded[SampleKind("g1_ihop_threshold_bytes").index()]) {
    lacks("IHOP and PLAB figures", "-Xlog:gc+ihop=debug,gc+plab=debug");
  }
  return facts;
}

std::vector<BreakdownRow> breakdown_by_kind(const Summary& summary) {
  std::vector<BreakdownRow> rows;
  for (std::size_t i = 0; i < summary.by_kind.size(); ++i) {
    const CycleGroup& group = summary.by_kind[i];
    if (group.cycles > 0 || group.pauses.count > 0) rows.push_back({kWords<CycleKind>[i], group});
  }
  return rows;
}

std::vector<BreakdownRow> breakdown_by_cause(const Summary& summary) {
  std::vector<BreakdownRow> rows;
  for (const auto& entry : summary.by_cause.entries()) {
    rows.push_back({entry.name.empty() ? "(none given)" : entry.name.view(), entry.figures});
  }
  if (rows.size() == 1 && summary.by_cause.entries().front().name.empty()) return {};
  std::ranges::stable_sort(rows, std::greater<>(), [](const BreakdownRow& row) {
    return std::pair(row.figures.pauses.total.value(), row.figures.cycles);
  });
  return rows;
}

}  // namespace gcconv
