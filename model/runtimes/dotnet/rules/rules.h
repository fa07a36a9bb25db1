// The parts of .NET's table of rules.
#pragma once

#include <vector>

#include "model/rules/rule.h"

namespace gcconv::dotnet {

// About what fills the heap.
std::vector<RuleSpec> heap_rules();
// About what stops the program.
std::vector<RuleSpec> pause_rules();

// Whether the objects that wait for their finalizers are much of the heap.
bool is_much_awaiting_finalizers(const Analyses& a, const Finding& effect);
// What the rules about the heap and the sizing read.
std::vector<AddAnalysis> heap_analyses();

}  // namespace gcconv::dotnet
