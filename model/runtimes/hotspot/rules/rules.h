// The rules for a JVM's runs. Each family is in the file of its name. The folder evidence/ keeps
// what they need of the records, and options.h knows which options a JVM takes.
#pragma once

#include <span>
#include <vector>

#include "model/rules/rule.h"

namespace gcconv::hotspot {

std::vector<RuleSpec> leak_rules();        // a heap that keeps growing
std::vector<RuleSpec> class_rules();       // metaspace
std::vector<RuleSpec> native_rules();      // the rest of the process's memory
std::vector<RuleSpec> heap_rules();        // how full the heap is
std::vector<RuleSpec> code_rules();        // the code cache and the GCLocker
std::vector<RuleSpec> trigger_rules();     // what set collections off, and how they failed
std::vector<RuleSpec> request_rules();     // collections that the program or a tool asked for
std::vector<RuleSpec> concurrent_rules();  // a concurrent collector that falls behind
std::vector<RuleSpec> stall_rules();       // stops that were not the collector's work
std::vector<RuleSpec> pause_rules();       // long pauses, and where their time went
std::vector<RuleSpec> setting_rules();     // settings that did not suit the run
std::vector<RuleSpec> young_size_rules();  // a young generation that G1 may not resize

// It explains nothing, unless the run shows the harm.
Finding note_on_setting(Name name, const Trial& t, std::string message, bool did_harm = true);

// For a Cause with the rule native-memory.
bool are_direct_buffers_rising(const Analyses& a, const Finding& effect);

inline std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules =
      joined({leak_rules(), heap_rules(), class_rules(), native_rules(), code_rules(),
              trigger_rules(), request_rules(), concurrent_rules(), stall_rules(), pause_rules(),
              setting_rules(), young_size_rules()});
  return kRules;
}

}  // namespace gcconv::hotspot
