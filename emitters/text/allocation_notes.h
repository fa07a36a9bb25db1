// What a ranking of allocations lacks, in sentences.
#pragma once

#include <string>
#include <vector>

#include "model/allocations/ranking.h"
#include "model/records/profile.h"

namespace gcconv {

struct RankingAsked {
  GroupBy by = GroupBy::kSite;
  bool retained = false;
  bool has_window = false;
};

// What the user should know of these rows, such as that they rest on few samples, or why they have
// no names.
std::vector<std::string> notes_on_ranking(const AllocationProfile& profile,
                                          const AllocationRows& rows, const RankingAsked& asked,
                                          const Run& run);

}  // namespace gcconv
