// What the rules about growth outside the heap share: its evidence, and when it meets a limit.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/analysis/liveset/stretch.h"
#include "model/rules/rule.h"

namespace gcconv {

void note_rise(Trial& t, const Stretch& rise);

// Something that is growing towards a limit.
struct Approach {
  std::string_view what;  // "the process"
  std::string limit;      // "the container's 2.00 GiB"
  Bytes room = 0;
  double bytes_per_second = 0;

  double seconds_left() const { return static_cast<double>(room) / bytes_per_second; }
};
// Adds a sentence on when it gets there, and makes the finding critical if that is soon. `seen` is
// for how long it has grown.
void add_outlook(Trial& t, Finding& finding, const Approach& approach, Nanos seen);
std::vector<Threshold> thresholds_of_outlook();

}  // namespace gcconv
