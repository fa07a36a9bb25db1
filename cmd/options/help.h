// --help, from the table of commands.
#pragma once

#include <string>
#include <string_view>

#include "cmd/command.h"
#include "emitters/buffer.h"

namespace gcconv {

inline constexpr std::string_view kTagline = "metrics and converters for garbage-collection data";
inline constexpr std::string_view kAboutInputs =
    "An input is a file, a folder, an archive, or - for standard input. gcconv reads HotSpot GC "
    "logs (JDK 6 to 25), JFR recordings, .NET traces (.nettrace, .etl), and the GC logs of Go, "
    "Node.js, OpenJ9, GraalVM and Android. They may be compressed, rotated, or inside container "
    "logs. The format is told from the content.";
inline constexpr std::string_view kAboutExitStatus =
    "The exit status is 0 when done, 1 when a --fail-if condition held or compare found a "
    "regression, and 2 for bad usage "
    "or an input that could not be read.";

// "-o, --output FILE"
std::string synopsis_of(const Option& option);
// Its help, and its choices.
std::string description_of(const Option& option);
// With a backslash before each of the `special` characters, for help in another language's syntax.
std::string backslashed(std::string_view text, std::string_view special);

void write_overview(Buffer& out, const TextStyle& style);
void write_help(Buffer& out, const Command& command, const TextStyle& style);

}  // namespace gcconv
