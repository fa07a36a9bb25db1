#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/allocations/allocation_notes.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/phase_work.h"
#include "model/runtimes/hotspot/rules/rules.h"

namespace gcconv::hotspot {
namespace {

using namespace std::chrono_literals;
using enum Severity;
using LongestPause = BlamedPauses::Longest;

RuleNames rules_for(Blame blame, const Analyses& a) {
  switch (blame) {
    case Blame::kNoRoom:
      return causes_of_no_room(a, {"evacuation-failure", "concurrent-mode-failure",
                                   "promotion-failure", "degenerated-cycle", "full-gc"});
    case Blame::kProgram:
      return {"explicit-gc"};
    case Blame::kTool:
      return {"diagnostic-gc"};
    case Blame::kMetadata:
      return {"metaspace"};
    case Blame::kCodeCache:
      return {"code-cache"};
    case Blame::kLargeObject:
      return {"humongous-allocation"};
    case Blame::kNativeCode:
      return {"gc-locker"};
    case Blame::kNoCpu:
      return {"cpu-starvation"};
    case Blame::kKernel:
      return {"high-system-time"};
    case Blame::kOwnWork:
      break;
  }
  return {};
}

// A young pause grows with what survives it. This aims at a third of the limit, as aiming at half
// left some pauses over it.
Advice smaller_young_generation(const LongestPause& longest, const Analyses& a) {
  constexpr std::string_view kLead = "A young pause grows with what survives it.";
  const Run& run = summary_of(a).run;
  const Pause& pause = longest.pause;
  if (!longest.young_before || pause.kind != CycleKind::kYoung) {
    return {
        fmt::format("{} Try a smaller young generation, or keep less across collections.", kLead)};
  }
  const double young = static_cast<double>(*longest.young_before) *
                       to_seconds(long_pause_limit(run)) / to_seconds(pause.duration) / 3;
  Flags flags{"-Xmn" + size_option(rounded_up(std::max(young, 4.0 * kMiB)))};
  if (run.collector == kG1) {
    constexpr Count kDefaultLeastPct = 5;
    if (!(pause.heap.committed > 0)) return {std::string(kLead)};
    const Count most_pct = std::clamp<Count>(
        std::lround(100 * young / static_cast<double>(*pause.heap.committed)), 1, 50);
    flags = {"-XX:+UnlockExperimentalVMOptions",
             fmt::format("-XX:G1MaxNewSizePercent={}", most_pct)};
    if (most_pct < settings_of(a).number("G1NewSizePercent").value_or(kDefaultLeastPct))
      flags.push_back(fmt::format("-XX:G1NewSizePercent={}", most_pct));
  }
  return {fmt::format("{} This one collected {}; {} scales that down to a third of {}. Collections "
                      "then come more often.",
                      kLead, size_text(*longest.young_before), flags_text(flags),
                      span_text(long_pause_limit(run))),
          flags};
}

// G1 has it on from JDK 11, and Parallel from JDK 17.
bool processes_references_on_one_thread(const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (run.collector == kSerial || settings_of(a).number("ParallelGCThreads") == 1) return false;
  if (const std::optional<bool> on = settings_of(a).is_on("ParallelRefProcEnabled")) return !*on;
  return run.collector == kCms || is_before_jdk(run.collector == kG1 ? 11 : 17, run);
}

Advice advice_on_references(const Analyses& a) {
  constexpr std::string_view kCure =
      "The program has many weak, soft or phantom references, or objects with finalizers; a class "
      "histogram shows which. Use fewer.";
  if (!processes_references_on_one_thread(a)) return {std::string(kCure)};
  return {fmt::format(
              "One thread processes them; -XX:+ParallelRefProcEnabled has all GC threads do it. {}",
              kCure),
          {"-XX:+ParallelRefProcEnabled"}};
}

Advice advice_on_work(Work work, const LongestPause& longest, const Analyses& a) {
  switch (work) {
    case Work::kRoots:
      return {
          "Scanning roots takes as long whatever the pause goal or the heap's size. Look for very "
          "many threads, deep stacks, class loaders, JNI handles or interned strings."};
    case Work::kCodeRoots:
      return {
          "Much compiled code points into the heap, and scanning those roots takes as long "
          "whatever the pause goal. Look for generated code and method handles."};
    case Work::kReferences:
      return advice_on_references(a);
    case Work::kRememberedSets:
      return {
          "Many old objects point into what is collected, as when large arrays or maps are "
          "overwritten at random, and the remembered sets list them all. Update those less or in "
          "order; larger regions shrink the sets too."};
    case Work::kCopying:
      return smaller_young_generation(longest, a);
    case Work::kTermination:
      return {
          "Most GC threads waited for one. Either they had too few CPUs, or a long linked list "
          "survives, which only one thread can copy; use an array-based collection."};
    case Work::kClassUnloading:
      return {
          "Many classes were unloaded at once. Look for class loaders that are made and dropped, "
          "as by scripts, proxies or reflection, and reuse them."};
    case Work::kStringTable:
      return {
          "The table of interned strings is very large. Look for calls of String.intern, as in "
          "JSON and XML parsers."};
    case Work::kRescan:
      if (settings_of(a).is_on("CMSScavengeBeforeRemark") == true)
        return {
            "The remark goes over all that the program changed during marking. Update old objects "
            "less."};
      return {
          "The remark goes over the whole young generation. -XX:+CMSScavengeBeforeRemark empties "
          "that first.",
          {"-XX:+CMSScavengeBeforeRemark"}};
    case Work::kDump:
      return {
          "The JVM writes a heap dump or a class histogram in each full collection. Turn off the "
          "option that asks for it, such as HeapDumpBeforeFullGC."};
    case Work::kUnknown:
      break;
  }
  return {};
}

// The longest pause over the limit that no other rule accounts for. Under Serial and Parallel that
// can be a full collection.
const LongestPause* longest_unexplained(const Analyses& a) {
  const auto& blamed = a.get<BlamedPauses>();
  const Run& run = summary_of(a).run;
  const LongestPause* longest = nullptr;
  for (const Blame blame : {Blame::kOwnWork, Blame::kNoRoom}) {
    const std::optional<LongestPause>& one = blamed.longest(blame);
    if (!one || one->pause.duration <= long_pause_limit(run)) continue;
    if (blame == Blame::kNoRoom &&
        (!has_routine_full_collections(run.collector) || ran_out_of_room(a)))
      continue;
    if (longest == nullptr || one->pause.duration > longest->pause.duration) longest = &*one;
  }
  return longest;
}

Judgement slow_phase(const Analyses& a) {
  const LongestPause* longest = longest_unexplained(a);
  // A dump makes a full collection long, whatever set it off.
  if (const auto& full = a.get<BlamedPauses>().longest(Blame::kNoRoom);
      full && full->pause.duration > long_pause_limit(summary_of(a).run)) {
    if (const std::optional<RulingPhase> ruling = ruling_phase(full->pause);
        ruling && ruling->work == Work::kDump)
      longest = &*full;
  }
  if (longest == nullptr) return {};
  const Pause& pause = longest->pause;
  const std::optional<RulingPhase> ruling = ruling_phase(pause);
  if (!ruling) {
    const Run& run = summary_of(a).run;
    const bool has_all_details = run.format == kJdk8Log && pause.cpu;
    const bool would_show_more =
        run.collector == kG1 && pause.kind != CycleKind::kFull && !has_all_details &&
        std::ranges::none_of(pause.phases,
                             [](const Phase& phase) { return phase.name == "Object Copy"; }) &&
        (pause.kind != CycleKind::kOld || pause.phases.empty());
    return would_show_more ? Judgement(lacking("detailed phases", Lack::kPhases, run))
                           : NoFinding{};
  }
  const Nanos time = std::min(ruling->phase.duration, pause.duration);
  return Finding{.severity = kNote,  // long-pause raises it
                 .message = fmt::format("{} took {}, {:.0f}% of a pause of {} ({}).",
                                        ruling->phase.name.view(), span_text(time),
                                        100 * to_seconds(time) / to_seconds(pause.duration),
                                        span_text(pause.duration), pause.name.view()),
                 .advice = advice_on_work(ruling->work, *longest, a),
                 .worst = event_of(pause),
                 .possible_causes = ruling->work == Work::kCopying ? RuleNames{"fixed-young-size"}
                                    : ruling->work == Work::kTermination ? RuleNames{"gc-threads"}
                                                                         : RuleNames()};
}

// Whether enough survived for copying to account for the pause, at a slow 100 MiB a second.
bool survived_much(const LongestPause& longest) {
  const Occupancy& heap = longest.pause.heap;
  if (!longest.young_before || !heap.before || !heap.after) return false;
  const Bytes survived = *longest.young_before - (*heap.before - *heap.after);
  return static_cast<double>(survived) >= to_seconds(longest.pause.duration) * 100 * kMiB;
}

bool is_long_from_copying(const LongestPause& longest) {
  const std::optional<RulingPhase> ruling = ruling_phase(longest.pause);
  return ruling ? ruling->work == Work::kCopying : survived_much(longest);
}

Advice long_pause_advice(const LongestPause& longest, const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (longest.pause.kind == CycleKind::kFull && has_routine_full_collections(run.collector)) {
    const Flags flags =
        is_before_jdk(8, run) || a.get<TriggerEvidence>().has_permgen ? Flags() : switch_to_g1(run);
    return {fmt::format("{} stops the program to collect the old generation, for longer the more "
                        "is live. If latency matters, use G1{}.",
                        run.collector->name, flags.empty() ? "" : ": " + flags_text(flags)),
            flags};
  }
  if (longest.pause.kind == CycleKind::kYoung && survived_much(longest))
    return smaller_young_generation(longest, a);
  if (!longest.pause.cpu)
    return {
        "The input does not show what took the time, nor whether the GC threads got a CPU, so no "
        "option is offered."};
  return {
      "Neither one phase nor the amount that survived accounts for it, as far as the input shows, "
      "so no option is offered."};
}

RuleNames causes_of_unexplained(const LongestPause& longest) {
  if (longest.pause.kind == CycleKind::kFull) return {"slow-phase", "default-collector"};
  return survived_much(longest) ? RuleNames{"slow-phase", "fixed-young-size"}
                                : RuleNames{"slow-phase"};
}

// Without pauses, the names of safepoints still show which were the collector's.
Judgement long_gc_safepoint(const Analyses& a) {
  const Occurrences<Safepoint>& for_gc = a.get<StopEvidence>().for_gc;
  const Run& run = summary_of(a).run;
  if (for_gc.longest <= long_pause_limit(run)) return lacking("pauses", Lack::kPauses, run);
  Finding finding =
      finding_on(for_gc, for_gc.longest >= 1s ? kCritical : kWarning,
                 fmt::format("A safepoint for GC took {} ({}).", span_text(for_gc.longest),
                             for_gc.worst.name.view()),
                 {fmt::format("To see why, add {}.", how_to_record(Lack::kPauses, run))});
  finding.count = 1;
  return finding;
}

Judgement long_pause(const Analyses& a) {
  if (!summary_of(a).run.covers.pauses) return long_gc_safepoint(a);
  Judgement judgement = judge_long_pause(a);
  auto* finding = std::get_if<Finding>(&judgement);
  if (finding == nullptr) return judgement;

  const Blame blame = a.get<BlamedPauses>().of_longest_pause();
  const LongestPause& longest = *a.get<BlamedPauses>().longest(blame);
  const LongestPause* unexplained = longest_unexplained(a);
  if (unexplained == &longest) {
    return advised(judgement, long_pause_advice(longest, a), causes_of_unexplained(longest));
  }
  // Curing the longest would leave one that is nearly as long, so that one gets its own advice.
  if (unexplained != nullptr && unexplained->pause.duration > longest.pause.duration / 2) {
    finding->message += fmt::format(
        " That one has a cause in another finding. Of those that have none, the longest was {} "
        "({}).",
        span_text(unexplained->pause.duration), unexplained->pause.name.view());
    finding->worst = event_of(unexplained->pause);
    return advised(judgement, long_pause_advice(*unexplained, a),
                   causes_of_unexplained(*unexplained));
  }
  RuleNames causes = rules_for(blame, a);
  if (const std::optional<RulingPhase> ruling = ruling_phase(longest.pause);
      ruling && ruling->work == Work::kDump)
    causes.insert(causes.begin(), "slow-phase");
  return advised(judgement, long_pause_advice(longest, a), causes);
}

// Ordinary collections come less often with a larger young generation.
Advice fewer_collections(const Analyses& a) {
  constexpr std::string_view kLead =
      "Collections come too often. Allocate less, or give them more room.";
  const Summary& s = summary_of(a);
  const std::optional<Bytes> limit = s.run.heap_max;
  if (!limit || !s.heap_committed_max) return larger_heap(a, kLead);
  const std::optional<Bytes> young = a.get<HeapEvidence>().young_committed_max;
  const bool has_small_young =
      has_fixed_generations(s.run.collector) && young && *young < *s.heap_committed_max / 5;
  if (has_small_young) {
    // The old generation keeps its size.
    const Bytes larger = rounded_up(static_cast<double>(*s.heap_committed_max) / 2);
    const Bytes heap = rounded_up(static_cast<double>(*s.heap_committed_max - *young + larger));
    Flags flags{"-Xmn" + size_option(larger), "-Xms" + size_option(heap)};
    if (heap > *limit) flags.push_back("-Xmx" + size_option(heap));
    if (const std::optional<Bytes> memory = settings_of(a).memory();
        !memory || heap <= *memory / 4 * 3) {
      return {
          fmt::format("{} The young generation is only {}; {} makes it about a third of the heap.",
                      kLead, size_text(*young), flags_text(flags)),
          flags};
    }
  }
  if (*s.heap_committed_max <= *limit / 2) {
    const std::string flag =
        "-Xms" + size_option(std::min(rounded_up(4 * static_cast<double>(*s.heap_committed_max)),
                                      *limit / kMiB * kMiB));
    return {fmt::format("{} The JVM committed only {} of its {}; {} has it use more.", kLead,
                        size_text(*s.heap_committed_max), size_text(*limit), flag),
            {flag}};
  }
  Advice advice = larger_heap(a, kLead);
  // These collectors grow the young generation only in a full collection.
  if (!advice.flags.empty() && (s.run.collector == kSerial || s.run.collector == kCms)) {
    advice.flags.push_back("-Xms" + advice.flags.front().substr(std::string_view("-Xmx").size()));
  }
  return advice;
}

Judgement gc_overhead(const Analyses& a) {
  if (Judgement plain = judge_gc_overhead(a); !std::holds_alternative<Finding>(plain)) return plain;
  const Summary& s = summary_of(a);
  if (s.run.pause_overhang.at_start > s.pause_total().value_or(Nanos{})) {
    return advised(judge_gc_overhead(a),
                   {fmt::format("Most of that is {} of one pause that began before the time "
                                "window. Start the window earlier to see its cause.",
                                span_text(s.run.pause_overhang.at_start))});
  }
  const std::optional<PauseLog::Window>& minute = s.busiest.back();
  const Blame blame = a.get<BlamedPauses>().of_most_time(
      minute ? minute->paused : s.pause_total().value_or(Nanos{}),
      minute ? std::optional(minute->start) : std::nullopt, kMmuWindows.back());
  RuleNames causes = rules_for(blame, a);
  // A pause that is long for one phase is as long in a larger heap.
  const LongestPause* longest = longest_unexplained(a);
  if (blame == Blame::kOwnWork && longest != nullptr && s.pauses.mean() > long_pause_limit(s.run)) {
    const std::optional<RulingPhase> ruling = ruling_phase(longest->pause);
    if (ruling && ruling->work != Work::kCopying) causes.emplace_back("slow-phase");
  }
  const RuleNames of_room =
      causes_of_no_room(a, {"premature-promotion", "fixed-young-size", "evacuation-failure",
                            "concurrent-mode-failure", "degenerated-cycle"});
  causes.insert(causes.end(), of_room.begin(), of_room.end());
  // More room would undo the cure for a pause that is long from copying.
  const bool copies_much = longest != nullptr && longest->pause.kind == CycleKind::kYoung &&
                           is_long_from_copying(*longest);
  return advised(
      judge_gc_overhead(a),
      copies_much
          ? Advice{"Much survives each collection, and a larger young generation would lengthen "
                   "pauses that are too long already. Keep less across collections."}
          : fewer_collections(a),
      causes);
}

constexpr Rule kPauseRules[] = {
    {"slow-phase", slow_phase},
    {"long-pause", long_pause},
    {.name = "gc-overhead",
     .judge = [](const Analyses& a) { return with_top_sites(gc_overhead(a), a); },
     .can_clear_a_fragment = true},
};

}  // namespace

std::span<const Rule> pause_rules() { return kPauseRules; }

}  // namespace gcconv::hotspot
