// What was wrong with an input. Readers collect it here; only cmd prints it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/records/name.h"
#include "model/records/units.h"

namespace gcconv {

// Where in the input a record or a problem is. Binary formats have no lines.
struct Position {
  Name file;
  std::optional<Count> line;
};

// The input cannot be read any further. The message leaves out the file's name.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The input is readable, but is not GC data. Inside a folder, such a file is only counted.
class NotGcData : public InputError {
 public:
  using InputError::InputError;
};

enum class Problem : std::uint8_t {
  kUnrecognized,  // looked like GC output, but was not understood
  kCutOff,        // the input ends, or a record stops, part way
  kDamaged,       // a length, checksum or value cannot be right
  kLoss,          // the reader has told the run of a Loss
  kGap,           // the same, of one that ids or file numbers show
  kLostPause,     // the same, of a pause that could not be read
  kClock,         // time runs backwards
  kRepeated,      // records stand twice, and count once
  kUnreadLine,    // a line that may have been a pause of any run could not be read
  kUnreadData,    // a longer stretch could not be read
  kMissedLines,   // any number of lines of a followed log, just now
  kPackedCutOff,  // compressed data ends early; what came before was read
  kCannotUnpack,  // compressed data or an archive is damaged, or of a kind that is not read
  kWindowInGap,   // the time window lies wholly in a part that is missing
  kNotice,        // nothing is damaged, but the user should know; --strict lets it pass
  kFailure,       // an InputError
  kSkipped,       // NotGcData inside a folder or an archive
};

// Whether pauses of any run of the file may be missing after this. A log that starts or ends in
// mid-line is ordinary.
constexpr bool may_hide_a_pause(Problem problem) {
  return problem == Problem::kUnreadLine || problem == Problem::kUnreadData ||
         problem == Problem::kMissedLines || problem == Problem::kPackedCutOff ||
         problem == Problem::kCannotUnpack;
}

struct Diagnostic {
  Problem problem = Problem::kNotice;
  Position where;       // of the first occurrence
  std::string message;  // what happened, and what to do
  Count count = 1;
};

class Diagnostics {
 public:
  // Damage that may hide pauses, and was found where it is not known whose. Runs take it from here
  // as a Loss.
  struct Unread {
    Diagnostic damage;
    Count taken = 0;  // of its count, by any run
  };

  // Counts one occurrence. Of each kind of damage in a file, the first message is kept.
  void report(Problem problem, const Position& where, std::string message);

  // Ignores all further reports. For when reading is ended early, which looks like a cut.
  void close() { closed_ = true; }

  // Hands over all that was reported since the last call.
  std::vector<Diagnostic> take();

  // One for each kind of damage in a file. Entries are only ever added.
  std::vector<Unread>& unread() { return unread_; }
  // The sum of their counts, for a quick look at whether there is news.
  Count unread_reports() const { return unread_reports_; }

 private:
  std::vector<Diagnostic> reported_;
  std::vector<Unread> unread_;
  Count unread_reports_ = 0;
  bool closed_ = false;
};

}  // namespace gcconv
