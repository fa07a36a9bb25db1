// Reading the files of a rotated set as one log.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "parsers/sources/opener.h"
#include "parsers/sources/rotation.h"
#include "parsers/text/log_reader.h"

namespace gcconv {

struct OrderedSet {
  std::vector<const InputFile*> logs;    // oldest first
  std::vector<const InputFile*> others;  // named like the set, but no GC logs
};

// Looks into each file. `forced` is the format that the user named, if any.
OrderedSet order_rotated_set(const Source& set, const Opener& opener, Format forced);

// The rotated sets in an archive that comes down a pipe. It cannot be read twice, so the files of a
// set are joined only if they come in order.
class PipedSets {
 public:
  PipedSets(Name archive, Destination& destination, Diagnostics& diagnostics, Format forced)
      : archive_(archive), destination_(destination), diagnostics_(diagnostics), forced_(forced) {}

  // Reads `member` as the next file of its set. False if it must be read by itself instead.
  bool read(const InputFile& member, Decoded& content);
  void finish();

 private:
  struct Set {
    Set(Name name, const PipedSets& sets)
        : reading(name, sets.destination_, sets.diagnostics_), log(reading, sets.forced_) {}
    Reading reading;
    LogReader log;
    Extent latest;
    bool in_order = true;
  };

  Name archive_;
  Destination& destination_;
  Diagnostics& diagnostics_;
  Format forced_;
  std::map<std::string_view, std::unique_ptr<Set>> sets_;  // null once a file of it was read alone
};

}  // namespace gcconv
