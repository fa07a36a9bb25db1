// Finds the GC records of JDK 6 to 8 in a stream of lines.
#pragma once

#include "parsers/hotspot/log_run.h"

namespace gcconv::hotspot {

class Jdk8Parser {
 public:
  Jdk8Parser(Reading& /*reading*/, const Origin& /*origin*/) {}

  // Whether `line` is GC output from its first byte on, or goes on with an open record.
  bool read(const Line& /*line*/) { return false; }
  // The same, for a line that starts with something else: program output, or part of a cut line.
  bool read_glued(const Line& /*line*/) { return false; }

  // The lines given so far are about to become invalid.
  void release_lines() {}
  bool active() const { return false; }
  void next_file() {}
  void idle() {}
  void finish() {}
};

}  // namespace gcconv::hotspot
