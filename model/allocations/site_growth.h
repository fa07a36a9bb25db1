// The sites that allocate more in one set of runs than in another.
//
// A site's bytes are a sum of samples, and are taken to vary as if those came at random. It has
// grown if its mean rose by several standard errors, and by a share of all allocation that matters.
// That assumes that both sides did the same work: in a longer run, every site has grown.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/allocations/allocation_profile.h"
#include "model/analysis/metrics/process_views.h"

namespace gcconv {

// The weight of each site in one run. A site in the platform's code is named with its caller.
// Empty if many samples were lost.
using SiteWeights = std::map<std::string, Weight>;
SiteWeights site_weights(const AllocationProfile& profile, const RuntimeProfile& runtime);

struct SiteGrowth {
  std::string site;
  Bytes base = 0;  // the mean of the runs
  Bytes candidate = 0;
};

// The few that grew most, by more than their samples could vary. Empty if some run has no sites.
std::vector<SiteGrowth> sites_that_grew(std::span<const SiteWeights> base,
                                        std::span<const SiteWeights> candidate);

// The sites of each process, in no order. A log has none, so where it counts in place of a
// recording, they are those of the recording.
std::vector<SiteWeights> sites_of_processes(const std::vector<SiteWeights>& runs,
                                            const ProcessViews& views);

}  // namespace gcconv
