#include "model/rules/allocation_sites.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "model/allocations/ranking.h"
#include "model/analysis/liveset/live_set.h"

namespace gcconv {
namespace {

// "shop.Cart.add (31%), and java.util.Arrays.copyOf under shop.Feed.read (20%)". By type where the
// sites have no names.
std::string top_of(const std::function<AllocationRows(GroupBy)>& rank) {
  constexpr std::size_t kMostNamed = 3;
  constexpr double kLeastPct = 5;
  constexpr Count kLeastSamples = 3;
  constexpr double kMostUnnamedPct = 50;
  AllocationRows rows = rank(GroupBy::kSite);
  const bool has_sites = unnamed_pct(rows) <= kMostUnnamedPct;
  if (!has_sites) rows = rank(GroupBy::kType);
  std::vector<std::string> parts;
  for (const AllocationRow& row : rows) {
    if (parts.size() == kMostNamed || (!parts.empty() && row.share_pct < kLeastPct)) break;
    if (!row.is_named() || row.samples.value_or(kLeastSamples) < kLeastSamples) continue;
    parts.push_back(fmt::format("{}{}{} ({:.0f}%)", row.name.view(),
                                row.caller.known() ? " under " : "", row.caller.view(),
                                row.share_pct));
  }
  if (parts.empty()) return {};
  return fmt::format("{} {}", has_sites ? "allocated by" : "of the type", fmt::join(parts, ", "));
}

std::string top_allocated(const Analyses& analyses, const SampleFilter& filter = {}) {
  return top_of([&](GroupBy by) {
    return rank_allocated(analyses.get<AllocationProfile>(), by, *summary_of(analyses).run.runtime,
                          filter);
  });
}

void add_sentence(Finding& finding, std::string_view lead, const std::string& rest) {
  if (!rest.empty()) finding.message += fmt::format(" {} {}.", lead, rest);
}

}  // namespace

void name_top_sites(Finding& finding, const Analyses& analyses) {
  add_sentence(finding, "The most bytes were", top_allocated(analyses));
}

void name_large_sites(Finding& finding, const Analyses& analyses, Bytes least_size) {
  if (analyses.get<AllocationProfile>().has_object_sizes) {
    return add_sentence(finding, "The large objects were",
                        top_allocated(analyses, [&](const SampleKey& key) {
                          return key.size_class >= least_size;
                        }));
  }
  const std::string arrays =
      top_allocated(analyses, [](const SampleKey& key) { return key.type.view().ends_with("[]"); });
  if (arrays.empty()) return;
  add_sentence(finding, "The most bytes in arrays of any size were",
               with_remedy(arrays, AllocationLack::kSizes, summary_of(analyses).run));
}

// Only what was allocated while the live set rose can be the leak. What is older is start-up's, and
// what is very young may be a cache's that turns over.
void name_survivors(Finding& finding, const Analyses& analyses) {
  constexpr int kYoungestPart = 5;   // of the rise
  constexpr int kLeastHeldPart = 3;  // of the survivors, for one holder to be named
  const auto& profile = analyses.get<AllocationProfile>();
  if (profile.survivors.empty()) {
    return add_sentence(finding, "The input does not show what is kept, but the most bytes were",
                        top_allocated(analyses));
  }

  const Nanos rise_began = analyses.get<LiveSet>().trend().growth->first.time;
  std::vector<Allocation> recent;
  std::ranges::copy_if(profile.survivors, std::back_inserter(recent),
                       [&](const Allocation& survivor) {
                         const Nanos rise = *survivor.start.elapsed - rise_began;
                         return survivor.age >= rise / kYoungestPart && survivor.age <= rise;
                       });
  const RuntimeProfile& runtime = *summary_of(analyses).run.runtime;
  const std::string kept = top_of([&](GroupBy by) { return rank_survivors(recent, by, runtime); });
  if (kept.empty()) {
    finding.message += " Too few of the sampled survivors date from that rise to name its source.";
    return;
  }
  add_sentence(finding, "What survives from that time was", kept);
  const std::vector<Holder> holders = rank_holders(recent, runtime);
  if (!holders.empty() && kLeastHeldPart * holders.front().survivors >= std::ssize(recent))
    add_sentence(finding, "Much of it is held through", holders.front().path);
}

}  // namespace gcconv
