// The plain LZ77 variant of XPRESS (MS-XCA, section 2.4), in which merged ETL files keep buffers.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace gcconv::dotnet {

// Fills `out` from its start and returns how much of it. That is less than all of it when `packed`
// ends early or is damaged.
std::size_t expand_xpress(std::string_view packed, std::span<char> out);

}  // namespace gcconv::dotnet
