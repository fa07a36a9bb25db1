// What to tell a JVM, so that its next log or recording has what this one lacks. Each text follows
// the word "add". scripts/check-advice follows them all on real JVMs.
#pragma once

#include <string_view>

#include "model/records/profile.h"

namespace gcconv::hotspot {

std::string_view option_for(Lack lack, const Run& run);

// These two are missing for other reasons when the log has its details already.
std::string_view how_to_get_heap_limit(const Analyses& a);
std::string_view how_to_get_promotion(const Analyses& a);
// A clause on how to see the memory of the whole process. It reads MemoryEvidence.
std::string_view how_to_see_process(const Analyses& a);

// A second -Xlog would write to standard output, so the tags go into the one that writes the file.
inline constexpr std::string_view kHowToGetG1Tuning =
    "gc+ihop=debug,gc+plab=debug to the log's tags, as in "
    "-Xlog:gc*,gc+ihop=debug,gc+plab=debug:file=gc.log";

std::string_view how_to_get_allocations(AllocationLack lack, const Run& run);

}  // namespace gcconv::hotspot
