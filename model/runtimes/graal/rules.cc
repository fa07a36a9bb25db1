// The rules that judge a GraalVM native image. Full collections are routine under its collector, so
// none is about them.
#include "model/rules/memory_rules.h"
#include "model/rules/pause_rules.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/graal/profile.h"

namespace gcconv::graal {
namespace {

Advice advice_on_long_pause(const Analyses& /*a*/, const Finding& found) {
  if (found.pause->pause.kind == CycleKind::kYoung)
    return {
        "The Serial GC has one thread. A smaller young generation (-Xmn) shortens these pauses."};
  return {
      "The Serial GC has one thread, and a full collection goes over all that lives. Keep less, or "
      "build with --gc=G1 (Oracle GraalVM on Linux)."};
}

}  // namespace

std::span<const RuleSpec> list_rules() {
  static const std::vector<RuleSpec> kRules{
      tailored(out_of_memory_rule(),
               {.advise = saying("Raise -Xmx, or the container's memory: the default is 80% of "
                                 "that, and a collection can briefly need twice the heap."),
                .causes = {leak_as_cause()}}),
      tailored(
          memory_leak_rule(),
          {.advise = saying("Build with --enable-monitoring=heapdump, take two dumps some minutes "
                            "apart (`kill -USR1 PID`), and look for the classes that grew.")}),
      rising_heap_rule(),
      tailored(explicit_gc_rule("System.gc()"),
               {.advise = saying("Find the caller, and remove the call.")}),
      tailored(long_pause_rule(kProfile), {.advise = advice_on_long_pause}),
      tailored(overhead_rule(),
               {.advise = saying("The default policy favours a small footprint. A larger young "
                                 "generation (-Xmn) trades memory for throughput.")}),
  };
  return kRules;
}

}  // namespace gcconv::graal
