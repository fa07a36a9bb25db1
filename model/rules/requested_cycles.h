// The collections that the program asked for.
#pragma once

#include "model/rules/rule.h"

namespace gcconv {

struct RequestedCycles final : RunSink {
  void on_cycle(const Cycle& cycle) override {
    if (cycle.complete && cycle.cause_class == CauseClass::kProgram)
      seen.add(cycle, pause_time_of(cycle));
  }

  Occurrences<Cycle> seen;
};

// A few short ones do no harm.
Severity severity_of_requests(const Occurrences<Cycle>& seen);

// These need RequestedCycles, which the runtime adds. `call` is how a program asks.
Judgement judge_explicit_gc(const Analyses& a, std::string_view call, Count least = 1);
// "explicit-gc" if those took most of the time in pauses, and otherwise `others`.
RuleNames explicit_gc_or(RuleNames others, const Analyses& a);

}  // namespace gcconv
