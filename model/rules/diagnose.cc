#include "model/rules/diagnose.h"

#include <algorithm>

#include "model/analysis/metrics/common_metrics.h"
#include "model/rules/causes.h"
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/process_rules.h"

namespace gcconv {
namespace {

// A log's header, or a recording's start, comes within this uptime.
constexpr Nanos kStartOfProcess = std::chrono::seconds(2);

std::span<const RuleSpec> rules_for_any_runtime() {
  const Tailoring no_advice{
      .advise =
          saying("The release of gcconv that saved these records has advice for this runtime.")};
  static const std::vector<RuleSpec> kRules = joined<RuleSpec>(
      {process_rules({"Look for native libraries.", kMaxBytes}),
       {tailored(out_of_memory_rule(), no_advice), tailored(memory_leak_rule(), no_advice),
        tailored(long_pause_rule(kUnknownRuntime), no_advice),
        tailored(overhead_rule(), no_advice)}});
  return kRules;
}

bool is_about(const RuleSpec& rule, Collector collector) {
  return rule.collectors.empty() || !collector.known() ||
         std::ranges::count(rule.collectors, collector) > 0;
}

bool shows_enough(const Summary& summary) {
  const Run& run = summary.run;
  const bool counts_cycles = run.covers.cycles || summary.has_totals;
  if (kEnoughCollections.passed_by(counts_cycles
                                       ? summary.cycles
                                       : std::max(summary.pauses.count, summary.safepoints.count)))
    return true;
  // A few lines that are far apart may have been picked out. But nothing is missing from the start
  // of a run, from a time window in it, or from what leads up to its end.
  const bool has_start = run.elapsed_is_uptime && run.first.elapsed <= kStartOfProcess;
  const bool has_end = run.covers.allocation_to_end;
  const bool is_watched = has_start || has_end || run.cut_from_start > Nanos{};
  return (has_start && has_end) ||
         (is_watched && kLongQuietTime.passed_by(summary.duration.value_or(Nanos{})));
}

// What keeps a rule that found nothing from being cleared.
std::optional<Lack> doubt_on_clearing(const RuleSpec& rule, const Summary& summary) {
  if (summary.run.format->is_fragment() && !rule.decides_without_a_full_log) return Lack::kFullLog;
  if (summary.run.format->is_partial()) return Lack::kAllCollections;
  if (summary.losses.count() > 0) return Lack::kLostRecords;
  return shows_enough(summary) ? std::nullopt : std::optional(Lack::kCollections);
}

// Empty if the row does not apply.
std::optional<Judgement> try_row(const RuleSpec& row, Trial& trial) {
  if (!is_about(row, trial.run.collector)) return std::nullopt;
  if (row.rests_on_process)
    return trial.run.covers.process ? std::optional(row.measure(trial)) : std::nullopt;
  const auto lacking =
      std::ranges::find_if(row.needs, [&](Lack lack) { return is_without(lack, trial.summary); });
  Judgement judgement = lacking != row.needs.end() ? Undecided{*lacking} : row.measure(trial);
  if (std::holds_alternative<Cleared>(judgement)) {
    // With no sign of which collector it is, that a rule of one has found nothing is no news.
    if (!row.collectors.empty() && !trial.run.collector.known()) return std::nullopt;
    if (const std::optional<Lack> doubt = doubt_on_clearing(row, trial.summary))
      return Undecided{*doubt};
  }
  // All that a fragment lacks has one remedy, so that it can be said once.
  if (const auto* open = std::get_if<Undecided>(&judgement);
      open != nullptr && trial.run.format->is_fragment() &&
      (!row.decides_without_a_full_log || open->lack == Lack::kPauses ||
       open->lack == Lack::kSafepoints))
    return Undecided{Lack::kFullLog};
  // Only a collection would have had those, so no option is at fault.
  if (const auto* open = std::get_if<Undecided>(&judgement);
      open != nullptr && trial.summary.cycle_count() == 0 &&
      (open->lack == Lack::kSizes || open->lack == Lack::kGenerations ||
       open->lack == Lack::kPhases || open->lack == Lack::kMetaspace))
    return Undecided{Lack::kCollections};
  return judgement;
}

// The rows of one rule. Returns the one that found something, or null.
const RuleSpec* try_rule(std::span<const RuleSpec> rows, Trial trial, Diagnosis& diagnosis) {
  std::optional<Undecided> undecided;
  bool applies = false;
  for (const RuleSpec& row : rows) {
    std::optional<Judgement> tried = try_row(row, trial);
    if (!tried) continue;
    applies = true;
    Judgement& judgement = *tried;
    if (auto* finding = std::get_if<Finding>(&judgement)) {
      finding->rule = row.id;
      finding->evidence = trial.evidence();
      finding->rise = trial.rise();
      finding->advice = row.advise(trial.analyses, *finding);
      if (finding->worst.where.file.empty()) finding->worst.where.file = trial.run.id.source;
      diagnosis.findings.push_back(std::move(*finding));
      return &row;
    }
    if (const auto* open = std::get_if<Undecided>(&judgement); open != nullptr && !undecided)
      undecided = *open;
  }
  if (undecided) {
    diagnosis.undecided.push_back(
        {undecided->lack, undecided->remedy, rows.front().id, trial.evidence()});
  } else if (applies) {
    diagnosis.cleared.push_back({rows.front().id, trial.evidence()});
  }
  return nullptr;
}

// The largest of the shares that it knows, as they overlap. Stalls are summed over threads, so
// they count for more than they cost a program with many.
double time_lost_pct(const Analyses& analyses) {
  const Summary& summary = summary_of(analyses);
  const auto gc_cpu_pct = summary.run.runtime->gc_cpu_pct;
  double lost = gc_cpu_pct != nullptr ? gc_cpu_pct(analyses).value_or(0) : 0;
  for (const std::optional<Nanos> time : {summary.paused_within(), summary.safepoints.total.value(),
                                          summary.allocation_stalls.total.value()})
    lost = std::max(lost, 100 - running_pct(time, summary.duration).value_or(100));
  return lost;
}

}  // namespace

std::span<const RuleSpec> rules_of(const RuntimeProfile& runtime) {
  return runtime.rules != nullptr ? runtime.rules() : rules_for_any_runtime();
}

void add_rule_analyses(Analyses& analyses, const RunStart& run, const Goal& goal) {
  add_metric_analyses(analyses, run);
  analyses.modify<Summarizer>().summary().goal = goal;
  for (const RuleSpec& rule : rules_of(*run.runtime)) {
    for (const AddAnalysis add : rule.reads) add(analyses, run);
  }
}

Diagnosis diagnose(const Analyses& analyses) {
  return diagnose(analyses, rules_of(*summary_of(analyses).run.runtime));
}

Diagnosis diagnose(const Analyses& analyses, std::span<const RuleSpec> table) {
  const Summary& summary = summary_of(analyses);
  const bool shows_no_collections =
      !summary.pause_total() && !summary.cycle_count() && summary.safepoints.count == 0;
  Diagnosis diagnosis{.may_hide_findings = summary.doubts().any() || shows_no_collections,
                      .time_lost_pct = time_lost_pct(analyses),
                      .longest_pause = summary.pause_max().value_or(Nanos{})};

  std::vector<const RuleSpec*> found_by;  // for each finding
  for (auto from = table.begin(); from != table.end();) {
    const auto to =
        std::find_if(from, table.end(), [&](const RuleSpec& row) { return row.id != from->id; });
    if (const RuleSpec* row =
            try_rule({from, to}, {analyses, table, diagnosis.findings}, diagnosis))
      found_by.push_back(row);
    from = to;
  }

  for (std::size_t i = 0; i < found_by.size(); ++i) {
    Finding& effect = diagnosis.findings[i];
    if (const Finding* cause =
            find_cause(found_by[i]->causes, effect, diagnosis.findings, analyses))
      effect.direct_cause = cause->rule;
  }
  diagnosis.findings = arranged_by_cause(std::move(diagnosis.findings));
  return diagnosis;
}

}  // namespace gcconv
