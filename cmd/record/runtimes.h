// Which runtime a process or a program has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cmd/record/subject.h"

namespace gcconv::recorder {

enum class Runtime : std::uint8_t { kOther, kHotspot, kDotnet, kGo, kNode };

inline constexpr Runtime kKnownRuntimes[] = {Runtime::kHotspot, Runtime::kDotnet, Runtime::kGo,
                                             Runtime::kNode};

const RuntimeProfile& profile_of(Runtime runtime);
// For a process that ended before its own name could be read.
std::string_view usual_name_of(Runtime runtime);

// kOther also without permission to look, and until the runtime's library is loaded.
Runtime runtime_of(const Process& process);
// By its name alone, for the launchers `java`, `dotnet` and `node`.
Runtime runtime_of_launcher(std::string_view path);

// Has a running process log its collections, or notes why it cannot.
void attach_to(Subject& subject, Runtime runtime, bool with_allocations);

}  // namespace gcconv::recorder
