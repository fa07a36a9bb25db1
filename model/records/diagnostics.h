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
  kNotice,        // nothing is damaged, but the user should know; --strict lets it pass
  kFailure,       // an InputError
  kSkipped,       // NotGcData inside a folder or an archive
};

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

  // Hands over all that was reported since the last call.
  std::vector<Diagnostic> take();

 private:
  std::vector<Diagnostic> reported_;
};

}  // namespace gcconv
