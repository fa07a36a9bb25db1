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
  kLost,          // the runtime said that it dropped events
  kGap,           // part of a rotated set is missing
  kClock,         // time runs backwards
  kRepeated,      // records stand twice, and count once
  kUnreadPause,   // a record of a pause, or what may have been one, could not be read
  kPackedCutOff,  // compressed data ends early; what came before was read
  kCannotUnpack,  // compressed data or an archive is damaged, or of a kind that is not read
  kWindowInGap,   // the time window lies wholly in a part that is missing
  kNotice,        // nothing is damaged, but the user should know; --strict lets it pass
  kFailure,       // an InputError
  kSkipped,       // NotGcData inside a folder or an archive
};

// Whether `check` and `compare` must not pass after this. A log that starts or ends in mid-line, or
// has a gap, is ordinary.
constexpr bool may_hide_a_pause(Problem problem) {
  return problem == Problem::kUnreadPause || problem == Problem::kPackedCutOff ||
         problem == Problem::kCannotUnpack || problem == Problem::kWindowInGap;
}

struct Diagnostic {
  Problem problem = Problem::kNotice;
  Position where;       // of the first occurrence
  std::string message;  // what happened, and what to do
  Count count = 1;
};

class Diagnostics {
 public:
  // Counts one occurrence. Of each kind of damage in a file, the first message is kept.
  void report(Problem problem, const Position& where, std::string message);

  // Ignores all further reports. For when reading is ended early, which looks like a cut.
  void close() { closed_ = true; }

  // Hands over all that was reported since the last call.
  std::vector<Diagnostic> take();

 private:
  std::vector<Diagnostic> reported_;
  bool closed_ = false;
};

}  // namespace gcconv
