// Names the code behind a finding. Each function adds a sentence to its message if the run has
// allocation samples, and reads AllocationProfile.
#pragma once

#include "model/allocations/allocation_profile.h"
#include "model/rules/rule.h"

namespace gcconv {

void name_top_sites(Finding& finding, const Analyses& analyses);
// Of objects of `least_size` or more.
void name_large_sites(Finding& finding, const Analyses& analyses, Bytes least_size);
// For a leak.
void name_survivors(Finding& finding, const Analyses& analyses);

}  // namespace gcconv
