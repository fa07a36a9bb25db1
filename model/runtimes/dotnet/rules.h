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
// Advice that starts with `lead`, and gives gen0 about `wanted` in all if that is worth it and
// fits.
Advice larger_gen0(const Analyses& a, std::string_view lead, Bytes wanted);
// What larger_gen0() and the sizing read.
std::vector<AddAnalysis> heap_analyses();

}  // namespace gcconv::dotnet
