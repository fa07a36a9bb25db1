// Which of several runs needs attention first. `diagnose` and the report both go by this.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "model/rules/finding.h"

namespace gcconv {

enum class Plight : std::uint8_t {
  kNone,
  kRunningOut,  // of memory, by a finding that is more than a note
  kRanOut,      // or was killed
};
template <>
inline constexpr auto kWords<Plight> = words("", "running out", "ran out");

Plight plight_of(const Finding& finding);

// The greater is the more urgent. A leak that is only a warning comes before a run that is
// critically slow, because slowness shows by itself and a leak does not until it kills.
struct Need {
  Plight plight = Plight::kNone;
  std::optional<Severity> severity;
  bool may_hide_findings = false;
  double time_lost_pct = 0;
  Nanos longest_pause{};

  friend auto operator<=>(const Need&, const Need&) = default;
};

Need need_of(const Diagnosis& diagnosis);
// For one cause, with the findings that follow from it.
Need need_of(const Finding& cause, const Diagnosis& diagnosis);

// How many runs are in each state.
struct RunTally {
  void add(const Diagnosis& diagnosis);

  Count runs = 0;
  Count critical = 0;
  Count warned = 0;
  Count healthy = 0;  // the input shows too little of the rest
  Count ran_out = 0;
  Count running_out = 0;
};

}  // namespace gcconv
