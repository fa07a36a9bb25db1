// The runtimes that gcconv knows, and their vocabularies taken together.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/records/profile.h"

namespace gcconv {

std::span<const RuntimeProfile* const> all_runtimes();
// Each once, in the order of the runtimes.
std::span<const Space> all_spaces();
std::span<const CycleFigure> all_cycle_figures();

// For reading saved files. The result is unknown for a name that no runtime has.
const RuntimeProfile& find_runtime(std::string_view name);
Format find_format(std::string_view name);
Collector find_collector(std::string_view name);
SampleKind find_sample_kind(std::string_view name);

}  // namespace gcconv
