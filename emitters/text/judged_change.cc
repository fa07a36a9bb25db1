#include "emitters/text/judged_change.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "emitters/plain_value.h"
#include "emitters/text/doubt_text.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// A clause for each way in which the runs were not made alike.
std::vector<std::string> unlikeness_texts(const Unlikeness& found) {
  std::vector<std::string> texts;
  if (found.length) {
    texts.push_back(fmt::format(
        "the runs differ in length ({} against {}), so totals compare only "
        "if they did the same work",
        seconds_text(found.length->base->median), seconds_text(found.length->candidate->median)));
  }
  if (!found.collectors.empty())
    texts.push_back(
        fmt::format("the runs differ in collector ({})", fmt::join(found.collectors, ", ")));
  if (!found.programs.empty()) {
    texts.push_back(fmt::format(
        "runs of several programs ({}) count as repeats of one; choose it with --process",
        fmt::join(found.programs, ", ")));
  }
  if (found.heap) {
    texts.push_back(fmt::format("the runs differ in heap size ({} against {})",
                                size_text(found.heap->base->median),
                                size_text(found.heap->candidate->median)));
  }
  return texts;
}

std::string second_views_text(std::string_view side, Count runs) {
  return fmt::format(
      "the {} side leaves out {} of a process that a longer one, in another format, also shows",
      side, count_text(runs, "run"));
}

// Names the first run that is the reason. The new side's are looked at first.
JudgedChange::Doubt doubt_on(const UncheckedCondition& unchecked,
                             std::initializer_list<const ComparedSide*> sides) {
  const std::string_view metric = unchecked.condition.metric->name;
  const auto because = [&](const std::string& why, bool is_unknown) {
    return JudgedChange::Doubt{
        fmt::format("'{}' cannot be checked, as {}", unchecked.condition.text, why),
        unchecked.is_required, is_unknown};
  };
  double most_unseen = 0;
  for (const ComparedSide* side : sides) {
    for (std::size_t i = 0; i < side->runs.size(); ++i) {
      if (!side->views.counts(i)) continue;
      const MetricRow& run = side->runs[i];
      const Figure figure = run.figure(metric);
      const std::string& doubts = side->doubts[i];
      const std::string source = plain_text(run["source"]);
      if (!is_known(figure.value) && doubts.empty()) {
        return because(fmt::format("{} is unknown for {}; choose another metric with --fail-if",
                                   metric, source),
                       true);
      }
      if (!doubts.empty() || figure.bound == Bound::kAtLeast || figure.bound == Bound::kAtMost)
        return because(fmt::format("in {}, {}", source, why_inexact(run, metric, doubts)), false);
      most_unseen = std::max(most_unseen, number_in(run["allocated_unseen_max_bytes"]).value_or(0));
    }
  }
  return because(
      fmt::format("up to {} may have been allocated after the last collection or sample of a run, "
                  "which could change the answer; record longer runs, or log the heap at exit",
                  size_text(most_unseen)),
      false);
}

}  // namespace

void ComparedSide::add(const MetricRow& run, const Summary& summary, PauseLog pauses,
                       SiteWeights weights) {
  runs.push_back(run);
  sites.push_back(std::move(weights));
  doubts.push_back(doubts_text(summary));
  views.add(summary, std::move(pauses));
}

void ComparedSide::add_saved(const MetricRow& run) {
  runs.push_back(run);
  sites.emplace_back();
  doubts.push_back(doubts_text(run));
  views.add_saved();
}

JudgedChange judge_change(const ChangeConditions& conditions, const ComparedSide& base,
                          const ComparedSide& candidate) {
  JudgedChange judged{.base = base.views.counted(base.runs),
                      .candidate = candidate.views.counted(candidate.runs)};
  judged.gate = check_change(conditions, judged.base, judged.candidate);
  for (const UncheckedCondition& unchecked : judged.gate.unchecked)
    judged.doubts.push_back(doubt_on(unchecked, {&candidate, &base}));
  for (const auto& [name, side] : {std::pair("base", &base), std::pair("new", &candidate)}) {
    if (side->views.second_views() > 0)
      judged.warnings.push_back(second_views_text(name, side->views.second_views()));
  }
  const Unlikeness unlikeness = find_unlikeness(judged.base, judged.candidate);
  judged.differs_in_length = unlikeness.length.has_value();
  for (std::string& text : unlikeness_texts(unlikeness)) judged.warnings.push_back(std::move(text));
  judged.sites = sites_that_grew(sites_of_processes(base.sites, base.views),
                                 sites_of_processes(candidate.sites, candidate.views));
  return judged;
}

}  // namespace gcconv
