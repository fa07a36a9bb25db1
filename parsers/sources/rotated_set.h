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
  struct Log {
    const InputFile* file;
    bool is_other_process = false;  // than the one that wrote the end of the previous file
  };
  struct Copy {
    const InputFile* file;
    const InputFile* original;  // has all that `file` has
  };
  std::vector<Log> logs;  // oldest first
  std::vector<Copy> copies;
  // To be read by themselves: files that are no GC logs, or those of processes that ran at one
  // time.
  std::vector<const InputFile*> others;
};

// Looks into each file.
OrderedSet order_rotated_set(const Source& set, const Opener& opener, const TextSettings& settings);

// The rotated sets in an archive that comes down a pipe. It cannot be read twice, so the files of a
// set are joined only if they come in order.
class PipedSets {
 public:
  PipedSets(Name archive, Destination& destination, Diagnostics& diagnostics,
            const TextSettings& settings)
      : archive_(archive),
        destination_(destination),
        diagnostics_(diagnostics),
        settings_(settings) {}

  // Reads `member` as the next file of its set. False if it must be read by itself instead.
  bool read(const InputFile& member, Decoded& content);
  void finish();

 private:
  struct Set {
    Set(Name name, const PipedSets& sets)
        : reading(name, sets.destination_, sets.diagnostics_), log(reading, sets.settings_) {}
    Reading reading;
    LogReader log;
    Extent latest;
    bool in_order = true;
  };

  Name archive_;
  Destination& destination_;
  Diagnostics& diagnostics_;
  const TextSettings& settings_;
  std::map<std::string_view, std::unique_ptr<Set>> sets_;  // null once a file of it was read alone
};

}  // namespace gcconv
