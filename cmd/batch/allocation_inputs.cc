#include "cmd/batch/allocation_inputs.h"

#include <fmt/format.h>

#include "cmd/batch/each_run.h"
#include "emitters/profile/profile_formats.h"
#include "emitters/text/allocation_notes.h"
#include "emitters/text/human.h"
#include "model/records/usage_error.h"

namespace gcconv {

Outcome read_allocations(const Context& context, Inputs inputs,
                         const std::function<bool(const AllocationProfile&, const Run&)>& take) {
  bool found = false;
  const auto add_profile = [](Analyses& analyses, const Run& /*run*/) {
    analyses.add<AllocationProfile>();
  };
  const auto digest = [&](Analyses& analyses, const Run& run) {
    return [&found, &take, run, profile = std::move(analyses.modify<AllocationProfile>())] {
      found |= take(profile, run);
    };
  };
  // The names of a .NET trace's methods come at its end.
  inputs.must_read_all = true;
  Outcome outcome =
      EachRun{kWantsAllocations, add_profile, digest}.read(context, std::move(inputs));
  if (found) return outcome;
  if (!outcome.failed) context.console.error("there is nothing to show");
  outcome.failed = true;
  outcome.runs = 0;
  return outcome;
}

void report_on_ranking(const Context& context, const AllocationProfile& profile,
                       const AllocationRows& rows, const RankingAsked& asked, const Run& run) {
  for (const std::string& note : notes_on_ranking(profile, rows, asked, run))
    context.console.warn(fmt::format("{}: {}", human_run_name(run), note));
}

Outcome write_profile(const Context& context, Inputs inputs, std::string_view format) {
  refuse(inputs.settings.follow, "follow", fmt::format("--to {}", format));
  if (format == "pprof" && context.output.is_terminal())
    throw UsageError("a pprof profile is binary; name a file with -o");
  MergedSamples samples;
  const RankingAsked asked{.has_window = inputs.selection.has_window()};
  const auto take = [&](const AllocationProfile& profile, const Run& run) {
    report_on_ranking(context, profile, rank_allocated(profile, GroupBy::kSite, *run.runtime),
                      asked, run);
    samples.add(profile, run);
    return !profile.samples.empty();
  };
  const Outcome outcome = read_allocations(context, std::move(inputs), take);
  if (samples.is_full()) context.console.warn(StackTable::why_full());
  if (!samples.empty())
    (format == "pprof" ? write_pprof : write_folded)(context.output.buffer(), samples);
  return outcome;
}

}  // namespace gcconv
