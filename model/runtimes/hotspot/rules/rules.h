// The rules for a JVM's runs. Each family is in the file of its name. The folder evidence/ keeps
// what they need of the records, and options.h knows which options a JVM takes.
#pragma once

#include <span>
#include <vector>

#include "model/rules/rule.h"

namespace gcconv::hotspot {

std::vector<RuleSpec> leak_rules();  // a heap that keeps growing
std::vector<RuleSpec> heap_rules();  // how full the heap is
std::vector<RuleSpec>
non_heap_rules();  // what else ran out: metaspace, the code cache, the GCLocker
std::vector<RuleSpec> trigger_rules();  // what set collections off, and how they failed
std::vector<RuleSpec> stall_rules();    // stops that were not the collector's work
std::vector<RuleSpec> pause_rules();    // long pauses, and where their time went
std::vector<RuleSpec> setting_rules();  // settings that did not suit the run

inline std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules =
      joined({leak_rules(), heap_rules(), non_heap_rules(), trigger_rules(), stall_rules(),
              pause_rules(), setting_rules()});
  return kRules;
}

}  // namespace gcconv::hotspot
