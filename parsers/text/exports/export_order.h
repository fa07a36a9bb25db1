// Judges, from a sample of an export's entries, how they must be arranged to be read.
//
// No log store is known by name. Each arrangement is tried on the line parsers, whose records are
// thrown away, and the one that gives the fewest runs and faults wins. That assumes a sound log:
// where a program really restarts often, a field that happens to sort its lines can be taken for
// the sender, so the choice is reported. An export whose sample is in order is taken to stay so.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parsers/text/exports/field_roles.h"

namespace gcconv {

bool is_newest_first(const std::vector<ExportEntry>& entries);
// Whether each sender's entries are oldest first, as far as can be seen.
bool is_in_order(const std::vector<ExportEntry>& entries);

// Puts `entries`, which are all of a file's, oldest first.
void put_in_order(std::vector<ExportEntry>& entries, Format only);

// A field that is not named for a sender, but without which the lines of several processes would be
// mixed. It is the one that leaves the line parsers the fewest runs and faults. `sample` is oldest
// first.
std::optional<std::string> find_sender_field(const std::vector<ExportEntry>& sample, Format only);

}  // namespace gcconv
