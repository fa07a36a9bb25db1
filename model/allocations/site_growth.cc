#include "model/allocations/site_growth.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/allocations/ranking.h"
#include "model/records/sorting.h"

namespace gcconv {
namespace {

struct MeanOfSite {
  double bytes = 0;
  double variance = 0;  // of that mean, if samples come at random
};

MeanOfSite mean_of(const std::string& site, std::span<const SiteWeights> runs) {
  Weight sum;
  for (const SiteWeights& run : runs) {
    if (const auto found = run.find(site); found != run.end()) sum.add(found->second);
  }
  const double mean = static_cast<double>(sum.bytes) / static_cast<double>(runs.size());
  return {mean, mean * mean / static_cast<double>(std::max<Count>(sum.samples, 1))};
}

}  // namespace

SiteWeights site_weights(const AllocationProfile& profile, const RuntimeProfile& runtime) {
  SiteWeights sites;
  if (profile.total_if_samples_fall_short()) return sites;
  for (const auto& [key, weight] : profile.samples) {
    const Symbol site = key.stack.site();
    if (!site.known()) continue;
    const Symbol caller = nearest_own_frame(key.stack, runtime);
    sites[caller.known() && caller != site ? fmt::format("{} under {}", site.view(), caller.view())
                                           : std::string(site.view())]
        .add(weight);
  }
  return sites;
}

std::vector<SiteGrowth> sites_that_grew(std::span<const SiteWeights> base,
                                        std::span<const SiteWeights> candidate) {
  constexpr std::size_t kListed = 5;
  constexpr double kStandardErrors = 4;  // as many sites are tried, and weights are uneven
  constexpr double kLeastShare = 0.01;   // of all that the base allocates
  if (std::ranges::any_of(base, &SiteWeights::empty) ||
      std::ranges::any_of(candidate, &SiteWeights::empty))
    return {};
  double base_total = 0;
  for (const auto& [site, weight] : base.front()) base_total += static_cast<double>(weight.bytes);
  SiteWeights all;
  for (const SiteWeights& run : candidate) all.insert(run.begin(), run.end());

  constexpr double kMostCountable = 1e18;
  std::vector<SiteGrowth> grown;
  for (const auto& [site, unused] : all) {
    const MeanOfSite before = mean_of(site, base);
    const MeanOfSite after = mean_of(site, candidate);
    const double noise = kStandardErrors * std::sqrt(before.variance + after.variance);
    if (after.bytes - before.bytes > std::max(noise, kLeastShare * base_total) &&
        after.bytes < kMostCountable)
      grown.push_back({site, std::llround(before.bytes), std::llround(after.bytes)});
  }
  sort_stably(grown, std::greater<>(),
              [](const SiteGrowth& site) { return site.candidate - site.base; });
  grown.resize(std::min(grown.size(), kListed));
  return grown;
}

std::vector<SiteWeights> sites_of_processes(const std::vector<SiteWeights>& runs,
                                            const ProcessViews& views) {
  std::vector<SiteWeights> sites = views.counted(runs);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (views.counts(run)) continue;
    const auto lacking = std::ranges::find_if(sites, &SiteWeights::empty);
    if (lacking != sites.end()) *lacking = runs[run];
  }
  return sites;
}

}  // namespace gcconv
