// The phases of one pause or cycle, nested as their start and end lines show.
#pragma once

#include <string_view>
#include <vector>

#include "model/records/records.h"

namespace gcconv::hotspot {

class PhaseList {
 public:
  static constexpr std::size_t kMaxPhases = 4096;  // later ones are left out

  // A start line. Phases that end between it and its own end line are its parts.
  void begin(std::string_view name);
  void end(const Phase& phase);
  // The same for a direct part that has only a duration. It is written in place, as copying a phase
  // that was just built stalls the processor.
  void end(Name name, Nanos duration) {
    if (!marks_.empty() || phases_.size() == kMaxPhases)
      return end({.name = name, .duration = duration});
    Phase& phase = phases_.emplace_back();
    phase.name = name;
    phase.duration = duration;
  }

  // Moves the phases into `phases`, and starts afresh.
  void move_to(std::vector<Phase>& phases);
  void clear() {
    phases_.clear();
    marks_.clear();
  }

 private:
  struct Mark {
    std::size_t name_hash;
    std::size_t first_part;
  };
  std::vector<Phase> phases_;
  std::vector<Mark> marks_;
};

}  // namespace gcconv::hotspot
