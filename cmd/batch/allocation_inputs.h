// Reading the allocations of each run, for `allocations` and the exports of `convert`.
#pragma once

#include <functional>
#include <string_view>

#include "cmd/batch/batch.h"
#include "emitters/text/allocation_notes.h"
#include "model/allocations/ranking.h"

namespace gcconv {

// `take` gets the runs in their order, and returns whether it found anything to show. If it never
// does, that is an error.
Outcome read_allocations(const Context& context, Inputs inputs,
                         const std::function<bool(const AllocationProfile&, const Run&)>& take);

// Warns of what the user should know about `rows`.
void report_on_ranking(const Context& context, const AllocationProfile& profile,
                       const AllocationRows& rows, const RankingAsked& asked, const Run& run);

// `format` is "folded" or "pprof".
Outcome write_profile(const Context& context, Inputs inputs, std::string_view format);

}  // namespace gcconv
