// The rules about the collections that a JVM was asked for.
#include <fmt/format.h>

#include <chrono>

#include "model/analysis/core/first_markers.h"
#include "model/records/quantities.h"
#include "model/rules/stop_rules.h"
#include "model/runtimes/hotspot/evidence/call_evidence.h"
#include "model/runtimes/hotspot/evidence/trigger_evidence.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

void name_caller(Finding& finding, const CallEvidence& e) {
  if (const std::optional<Nanos> period = e.period())
    finding.message += fmt::format(" That happens every {}.", span_text(*period));
  finding.message += e.callers.sentence();
}

// RMI goes by the shorter of its two intervals.
Advice fewer_calls_by_rmi(std::string_view lead) {
  constexpr std::string_view kOneWeekMs = "604800000";
  const Flags flags{{"-Dsun.rmi.dgc.server.gcInterval", std::string(kOneWeekMs)},
                    {"-Dsun.rmi.dgc.client.gcInterval", std::string(kOneWeekMs)}};
  return {fmt::format("{} With {} it calls once a week, and remote objects that are no longer used "
                      "stay until then.",
                      lead, flags_text(flags)),
          flags};
}

// A log does not show the caller, and two callers are the JDK's own.
std::string who_may_call(const CallEvidence& e, const Run& run) {
  constexpr std::string_view kBuffers =
      "The JDK calls it whenever direct buffers reach -XX:MaxDirectMemorySize; then pool them.";
  return fmt::format("{}{} Otherwise remove the call{}.",
                     e.period()
                         ? "RMI, which remote JMX uses, calls it by a timer, which "
                           "sun.rmi.dgc.server.gcInterval and sun.rmi.dgc.client.gcInterval set. "
                         : "",
                     kBuffers,
                     is_recording(run.format) || run.format == kJdk8Log
                         ? ""
                         : "; from JDK 17, a JFR recording names the caller");
}

Advice advice_on_caller(const Analyses& a) {
  const auto& e = a.get<CallEvidence>();
  const std::string_view caller = e.callers.main().view();
  if (caller.starts_with("java.nio.Bits."))
    return {
        "Direct buffers reach -XX:MaxDirectMemorySize, and the JDK collects to free the dead ones. "
        "Pool them. A higher limit only makes the calls rarer."};
  if (caller.starts_with("sun.rmi.") || caller.starts_with("sun.misc.GC"))
    return fewer_calls_by_rmi("That is RMI, which remote JMX uses.");
  if (!caller.empty()) return {"Remove the call."};
  if (e.period() == kPeriodOfRmi)
    return fewer_calls_by_rmi("That is the period of RMI, which remote JMX uses.");
  return {who_may_call(e, summary_of(a).run)};
}

// Ignoring the JDK's own calls would end in an OutOfMemoryError, so DisableExplicitGC is no flag.
Advice advice_on_explicit_gc(const Analyses& a, const Finding& /*found*/) {
  const Collector collector = summary_of(a).run.collector;
  Advice advice = advice_on_caller(a);
  if ((collector == kG1 || collector == kCms || collector == kShenandoah) &&
      settings_of(a).is_on("ExplicitGCInvokesConcurrent") != true) {
    const Flag flag = turned_on("ExplicitGCInvokesConcurrent");
    advice.text += fmt::format(" With {}, such a collection runs beside the program.", flag.text());
    advice.flags.push_back(flag);
  } else if (advice.flags.empty() &&
             !a.get<CallEvidence>().callers.main().view().starts_with("java.nio.")) {
    advice.text += " Use -XX:+DisableExplicitGC only if the program has no direct buffers.";
  }
  return advice;
}

bool may_be_for_rising_buffers(const Analyses& a, const Finding& effect) {
  const Name caller = a.get<CallEvidence>().callers.main();
  return (caller.empty() || caller.view().starts_with("java.nio.Bits.")) &&
         are_direct_buffers_rising(a, effect);
}

// The JVM calls System.gc() when direct memory is full, and gives up within a second.
bool led_up_to_direct_memory_error(const Analyses& a, const Finding& effect) {
  constexpr Nanos kJustBefore = std::chrono::seconds(5);
  const std::optional<Nanos> error = first_marker(MarkerKind::kOutOfDirectMemory, a)->start.elapsed;
  return !error || !effect.period ||
         (effect.period->first <= *error &&
          *error <= effect.period->last + effect.worst.duration.value_or(Nanos{}) + kJustBefore);
}

Judgement measure_diagnostic_gc(Trial& t) {
  const Occurrences<Cycle>& forced = t.get<TriggerEvidence>().diagnostic_gc;
  if (!t.saw("diagnostic_collections", forced.count)) return Cleared{};
  return finding_on(forced, Severity::kNote,
                    fmt::format("A tool forced a full collection {} ({}).", how_often(forced),
                                forced.worst.cause.view()));
}

RuleSpec explicit_gc_of_a_jvm() {
  RuleSpec rule = tailored(explicit_gc_rule("System.gc()", &RequestedCycles::full),
                           {.reads = room_analyses(analyses<CallEvidence>()),
                            .advise = advice_on_explicit_gc,
                            .causes = {{RuleId::kDirectMemory, led_up_to_direct_memory_error},
                                       {RuleId::kNativeMemory, may_be_for_rising_buffers}}});
  rule.measure = [common = rule.measure](Trial& t) {
    Judgement judgement = common(t);
    if (auto* finding = std::get_if<Finding>(&judgement))
      name_caller(*finding, t.get<CallEvidence>());
    return judgement;
  };
  return rule;
}

}  // namespace

std::vector<RuleSpec> request_rules() {
  return {
      explicit_gc_of_a_jvm(),
      {.id = RuleId::kDiagnosticGc,
       .finds = "A heap dump, a class histogram or another tool forced a full collection. A note",
       .needs = {Lack::kCauses},
       .reads = analyses<TriggerEvidence>(),
       .measure = measure_diagnostic_gc,
       .advise = saying("Heap dumps, class histograms and `jcmd GC.run` stop the program. If "
                        "nobody asked for one, look for a monitoring script.")},
  };
}

}  // namespace gcconv::hotspot
