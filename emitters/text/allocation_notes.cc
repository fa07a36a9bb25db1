#include "emitters/text/allocation_notes.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"

namespace gcconv {
namespace {

// With fewer, a share of 20% is often off by 5 points.
constexpr Count kEnoughSamples = 100;

void add_notes_on_samples(const AllocationProfile& profile, const Run& run,
                          std::vector<std::string>& notes) {
  const Weight& sampled = profile.sampled;
  if (sampled.samples < kEnoughSamples) {
    notes.push_back(with_remedy(fmt::format("the shares are rough, as they rest on {}",
                                            count_text(sampled.samples, "sample")),
                                AllocationLack::kMoreSamples, run));
  } else if (profile.heaviest_sample > sampled.bytes / 10) {
    notes.push_back(
        with_remedy(fmt::format("one sample stands for {}, so distrust a row with few samples",
                                size_text(profile.heaviest_sample)),
                    AllocationLack::kMoreSamples, run));
  }
  if (const std::optional<Bytes> total = profile.total_if_samples_fall_short()) {
    notes.push_back(with_remedy(
        fmt::format(
            "the samples stand for {}, but about {} was allocated, so the shares may be wrong",
            size_text(sampled.bytes), size_text(*total)),
        AllocationLack::kLostSamples, run));
  }
}

std::vector<std::string> notes_on_retained(const AllocationProfile& profile,
                                           const AllocationRows& rows, bool needs_stacks,
                                           const Run& run) {
  if (rows.empty())
    return {with_remedy("it does not show what survives", AllocationLack::kSurvivors, run)};
  std::vector<std::string> notes;
  if (needs_stacks && unnamed_pct(rows) > 50) {
    notes.push_back(with_remedy("it does not show where the survivors were allocated",
                                AllocationLack::kStacksOfSurvivors, run));
  }
  if (std::ranges::none_of(profile.survivors, [](const Allocation& s) { return s.path.known(); }))
    notes.push_back(with_remedy("it does not show what keeps them", AllocationLack::kPaths, run));
  if (rows.front().samples && std::ssize(profile.survivors) < kEnoughSamples / 5) {
    notes.push_back(fmt::format("the shares are rough, as they rest on {}",
                                count_text(std::ssize(profile.survivors), "survivor")));
  }
  return notes;
}

}  // namespace

std::vector<std::string> notes_on_ranking(const AllocationProfile& profile,
                                          const AllocationRows& rows, const RankingAsked& asked,
                                          const Run& run) {
  const auto [by, retained, has_window] = asked;
  if (has_window && rows.empty()) {
    return {
        retained
            ? "no list of survivors lies in the time window; one is written when a recording ends"
            : "no allocation sample lies in the time window"};
  }
  const bool needs_stacks = by == GroupBy::kSite || by == GroupBy::kStack;
  if (retained) return notes_on_retained(profile, rows, needs_stacks, run);
  if (profile.sampled.samples == 0) {
    if (!rows.empty()) return {};
    const std::string_view what =
        profile.thread_totals.empty()
            ? "it has no allocation samples"
            : "it has no allocation samples, so only --by thread has an answer";
    return {with_remedy(what, AllocationLack::kSamples, run)};
  }
  std::vector<std::string> notes;
  if (const double unnamed = unnamed_pct(rows); needs_stacks && unnamed > 20) {
    notes.push_back(with_remedy(
        fmt::format("{:.0f}% of the bytes have no {} with a name", unnamed, word_for(by)),
        AllocationLack::kStacks, run));
  }
  add_notes_on_samples(profile, run, notes);
  return notes;
}

}  // namespace gcconv
