// The rules for a JVM's runs. Each family is in the file of its name, with the evidence it keeps.
#pragma once

#include <span>
#include <vector>

#include "model/rules/rule.h"
#include "model/runtimes/hotspot/profile.h"

namespace gcconv::hotspot {

std::span<const Rule> memory_rules();  // how full the heap is
void add_memory_evidence(Analyses& analyses);

std::span<const Rule> trigger_rules();  // what set collections off, and how they failed
void add_trigger_evidence(Analyses& analyses);

std::span<const Rule> stop_rules();  // how long the program stood still
void add_stop_evidence(Analyses& analyses);

inline std::vector<Rule> list_rules() {
  std::vector<Rule> rules;
  for (const std::span<const Rule> family : {memory_rules(), trigger_rules(), stop_rules()}) {
    rules.insert(rules.end(), family.begin(), family.end());
  }
  return rules;
}

inline void add_evidence(Analyses& analyses) {
  add_memory_evidence(analyses);
  add_trigger_evidence(analyses);
  add_stop_evidence(analyses);
}

// G1's marking cycle has the cause of the young pause that started it, which must not count twice.
inline bool repeats_a_cause(const Cycle& cycle) {
  return cycle.kind == CycleKind::kOld && cycle.collector == kG1;
}

}  // namespace gcconv::hotspot
