#include "model/rules/pause_rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/rules/allocation_sites.h"
#include "model/rules/grading.h"
#include "model/rules/starvation_rules.h"

namespace gcconv {
namespace {

constexpr Threshold kSlightMiss{"graded_pause_max_ms", Past::kOver, 200,
                                "A goal is soft, so misses are a note unless one is this long"};
constexpr Threshold kRareMisses{"long_pauses_pct", Past::kOver, 1,
                                "Or they are this many, and so reach the 99th percentile"};
constexpr Threshold kRulingPhase{"phase_pct", Past::kOver, 50, "Of the pause"};
constexpr Threshold kMostAlike{
    "alike_pauses_pct", Past::kOver, 50,
    "It explains long-pause if this many of the longest such pauses went to the same work"};
constexpr Threshold kLongEnough{"duration_s", Past::kFrom, 5,
                                "In a shorter run, one pause would decide"};

// The long pauses of one blame, or of several that have no cause.
struct PauseGroup {
  Blame blame = Blame::kOwnWork;  // of the longest
  BlamedPauses::Share share;
  const LongPause* longest = nullptr;
  const Finding* cause = nullptr;

  Nanos length() const { return longest != nullptr ? longest->pause.duration : Nanos{}; }
};

struct PauseGroups {
  std::vector<PauseGroup> explained;  // the one with the most pauses first
  PauseGroup unexplained;
  Count count = 0;
};

PauseGroups group_long_pauses(const Trial& t) {
  const auto& blamed = t.get<BlamedPauses>();
  const auto shares = blamed.shares_over(long_pause_limit(t.summary), t.summary.pause_log);
  PauseGroups groups;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i].count == 0) continue;
    const auto blame = static_cast<Blame>(i);
    const LongPause& longest = blamed.longest(blame).front();
    const PauseGroup group{blame, shares[i], &longest, t.cause_of(longest, blame)};
    groups.count += group.share.count;
    if (group.cause != nullptr) {
      groups.explained.push_back(group);
      continue;
    }
    PauseGroup& rest = groups.unexplained;
    const BlamedPauses::Share sum{rest.share.count + group.share.count,
                                  rest.share.in_grave_stops + group.share.in_grave_stops};
    if (group.length() > rest.length()) rest = group;
    rest.share = sum;
  }
  sort_stably(groups.explained, std::greater<>(),
              [](const PauseGroup& group) { return std::pair(group.share.count, group.length()); });
  return groups;
}

Severity grade_long_pauses(Trial& t, const PauseGroup& group) {
  if (!t.passes(t.summary.goal.for_stop(kSlightMiss), group.length())) {
    return t.passes(kRareMisses, percent_of(group.share.count, t.summary.pauses.count))
               ? Severity::kWarning
               : Severity::kNote;
  }
  return are_critical(t, group.length(), group.share.in_grave_stops) ? Severity::kCritical
                                                                     : Severity::kWarning;
}

// " Of those, 9 are put down to cpu-starvation and 1 to explicit-gc."
std::string shares_text(const std::vector<PauseGroup>& explained) {
  std::vector<std::pair<RuleId, Count>> counts;
  for (const PauseGroup& group : explained) {
    const auto same =
        std::ranges::find(counts, group.cause->rule, &std::pair<RuleId, Count>::first);
    (same != counts.end() ? *same : counts.emplace_back(group.cause->rule, 0)).second +=
        group.share.count;
  }
  std::vector<std::string> parts;
  for (const auto& [rule, count] : counts) {
    const std::string_view verb = !parts.empty() ? ""
                                  : count == 1   ? "is put down "
                                                 : "are put down ";
    parts.push_back(fmt::format("{} {}to {}", count, verb, word_for(rule)));
  }
  return fmt::format(" Of those, {}.", fmt::join(parts, ", "));
}

// The finding follows from a cause only if that accounts for most long pauses, and curing it would
// not leave one that is nearly as long. Otherwise it stands by itself, and is about those that have
// no cause. Either way, each cause answers for its own pauses.
Judgement measure_long_pauses(Trial& t) {
  if (!t.passes(long_pause_threshold(t.summary), t.summary.pauses.longest)) {
    if (t.summary.open_pause) return Undecided{Lack::kEndOfPause};
    return Cleared{};
  }
  const PauseGroups groups = group_long_pauses(t);
  const PauseGroup& rest = groups.unexplained;
  const bool follows = !groups.explained.empty() &&
                       rest.share.count < groups.explained.front().share.count &&
                       rest.length() <= groups.explained.front().length() / 2;
  const PauseGroup& subject = follows ? groups.explained.front() : rest;
  t.note("long_pauses", groups.count);
  t.note("unexplained_pauses", rest.share.count);

  const Pause& longest = t.get<BlamedPauses>().longest_of_all()->pause;
  Finding finding{
      .severity = grade_long_pauses(t, subject),
      .message = fmt::format(
          "{} of {} took over {}{}; the longest was {} ({}).", groups.count,
          count_text(t.summary.pauses.count, "pause"),
          t.summary.goal.pause || t.run.pause_goal == long_pause_limit(t.summary) ? "the goal of "
                                                                                  : "",
          span_text(long_pause_limit(t.summary)), span_text(longest.duration), longest.name.view()),
      .worst = occasion_of(subject.longest->pause),
      .count = groups.count,
      .blame = subject.blame,
      .pause = *subject.longest};
  if (subject.share.count == groups.count) return finding;

  finding.message += shares_text(groups.explained);
  if (!follows && rest.length() < longest.duration) {
    finding.message += fmt::format(" The longest of the rest was {} ({}).",
                                   span_text(rest.length()), rest.longest->pause.name.view());
  }
  for (const PauseGroup& group : groups.explained) {
    Trial apart = t;  // so that its tests do not become this finding's evidence
    finding.partly_due_to.emplace_back(group.cause->rule, grade_long_pauses(apart, group));
  }
  return finding;
}

Judgement measure_slow_phase(Trial& t) {
  const PauseGroup rest = t.passes(long_pause_threshold(t.summary), t.summary.pauses.longest)
                              ? group_long_pauses(t).unexplained
                              : PauseGroup();
  if (!t.saw("unexplained_pauses", rest.share.count)) return Cleared{};
  const Pause& pause = rest.longest->pause;
  const std::optional<RulingPhase> ruling = ruling_phase(pause, *t.run.runtime);
  if (!ruling) {
    // Phases that gcconv knows are there, and none of them stands out.
    Nanos longest_known{};
    for (const Phase& phase : pause.phases) {
      if (t.run.runtime->work_of(phase.name.view()) != Work::kUnknown)
        longest_known = std::max(longest_known, phase.duration);
    }
    t.passes(kRulingPhase, percent_of(longest_known, pause.duration));
    const bool is_shown =
        pause.kind == CycleKind::kYoung || pause.kind == CycleKind::kMixed
            ? std::ranges::any_of(pause.phases,
                                  [&](const Phase& phase) {
                                    return t.run.runtime->work_of(phase.name.view()) ==
                                           Work::kCopying;
                                  })
            : !pause.phases.empty();
    if (!is_shown) return Undecided{Lack::kPhases};
    return Cleared{};
  }

  const Nanos time = std::min(ruling->phase.duration, pause.duration);
  t.passes(kRulingPhase, percent_of(time, pause.duration));
  Count looked_at = 0;
  Count alike = 0;
  for (const LongPause& other : t.get<BlamedPauses>().longest(rest.blame)) {
    if (other.pause.duration <= long_pause_limit(t.summary)) break;
    const std::optional<RulingPhase> its_own = ruling_phase(other.pause, *t.run.runtime);
    ++looked_at;
    alike += its_own && its_own->work == ruling->work ? 1 : 0;
  }
  return Finding{.severity = Severity::kNote,  // long-pause raises it
                 .message = fmt::format("{} took {}, {:.0f}% of a pause of {} ({}).",
                                        ruling->phase.name.view(), span_text(time),
                                        percent_of(time, pause.duration), span_text(pause.duration),
                                        pause.name.view()),
                 .worst = occasion_of(pause),
                 .can_be_a_cause = t.passes(kMostAlike, percent_of(alike, looked_at)),
                 .pause = *rest.longest};
}

Judgement measure_overhead(Trial& t, const OtherStops& other) {
  const Summary& s = t.summary;
  if (!s.paused_within()) return Undecided{Lack::kPauses};
  if (!s.duration) return Undecided{Lack::kTimestamps};
  if (!t.passes(kLongEnough, *s.duration)) return Undecided{Lack::kRunningTime};

  const double paused = *worst_overhead_pct(s);
  const double besides =
      other.total != nullptr ? percent_of(other.total(t.analyses), *s.duration) : 0;
  const std::optional<Severity> severity =
      grade_overhead(t, std::max(paused, percent_of(*s.paused_within(), *s.duration) + besides));
  if (!severity) return Cleared{};

  const std::optional<PauseLog::Window>& minute = s.busiest.back();
  Finding finding{.severity = *severity,
                  .message = fmt::format("Pauses took {} of {}.", percent_text(paused),
                                         minute ? "the worst minute" : "the run"),
                  .worst = {.start = s.run.first, .duration = s.duration},
                  .count = std::max<Count>(s.pauses.count, 1)};
  if (besides >= 1)
    finding.message += fmt::format(" {} took another {}.", other.title, percent_text(besides));
  const auto& blamed = t.get<BlamedPauses>();
  if (minute) {
    finding.worst = {.start = s.run.first.shifted(minute->start - *s.run.first.elapsed),
                     .duration = kMmuWindows.back()};
    finding.blame = blamed.of_most_time(minute->paused,
                                        Period{minute->start, minute->start + kMmuWindows.back()});
  } else {
    finding.extent = finding.worst;
    if (const LongPause* longest = blamed.longest_of_all())
      finding.worst = occasion_of(longest->pause);
    finding.blame = blamed.of_most_time(*s.paused_within(), std::nullopt);
  }
  name_top_sites(finding, t.analyses);
  return finding;
}

}  // namespace

RuleSpec slow_phase_rule() {
  return {.id = RuleId::kSlowPhase,
          .finds =
              "One kind of work, such as roots, references or copying, took most of the longest "
              "pause over the limit that no other rule explains. A note",
          .needs = {Lack::kPauses},
          .reads = analyses<BlamedPauses>(),
          .thresholds = {kRulingPhase, kMostAlike},
          .measure = measure_slow_phase,
          .advise = [](const Analyses& a, const Finding& found) {
            return Advice{std::string(advice_on_work(
                ruling_phase(found.pause->pause, *summary_of(a).run.runtime)->work))};
          }};
}

RuleSpec long_pause_rule(const RuntimeProfile& runtime) {
  return {
      .id = RuleId::kLongPause,
      .finds = "Pauses over the limit",
      .needs = {Lack::kPauses},
      .reads = analyses<BlamedPauses>(),
      .thresholds = joined<Threshold>(
          {{kLongPause.at(runtime.long_pause), kSlightMiss, kRareMisses}, thresholds_of_stops()}),
      .measure = measure_long_pauses,
      .causes = causes_by_blame()};
}

std::string_view advice_on_work(Work work) {
  switch (work) {
    case Work::kRoots:
      return "Scanning roots takes as long whatever the pause goal or the heap's size. Look for "
             "very many threads, deep stacks, class loaders, JNI handles or interned strings.";
    case Work::kCodeRoots:
      return "Much compiled code points into the heap, and scanning those roots takes as long "
             "whatever the pause goal. Look for generated code and method handles.";
    case Work::kReferences:
      return "The program has many weak, soft or phantom references, or objects with finalizers; a "
             "class histogram shows which. Use fewer.";
    case Work::kRememberedSets:
      return "Many old objects point into what is collected, as when large arrays or maps are "
             "overwritten at random, and the remembered sets list them all. Update those less or "
             "in order; larger regions shrink the sets too.";
    case Work::kCopying:
      return "A young pause grows with what survives it. Try a smaller young generation, or keep "
             "less across collections.";
    case Work::kTermination:
      return "Most GC threads waited for one. Either they had too few CPUs, or a long linked list "
             "survives, which only one thread can copy; use an array-based collection.";
    case Work::kClassUnloading:
      return "Many classes were unloaded at once. Look for class loaders that are made and "
             "dropped, as by scripts, proxies or reflection, and reuse them.";
    case Work::kStringTable:
      return "The table of interned strings is very large. Look for calls of String.intern, as in "
             "JSON and XML parsers.";
    case Work::kRescan:
      return "The remark goes over all that the program changed during marking. Update old objects "
             "less.";
    case Work::kCompaction:
      return "The collector compacted the heap, which it does when free memory is too broken up "
             "for an allocation or very short. Allocate large arrays in pieces, or give the heap "
             "more room.";
    case Work::kDump:
      return "The JVM writes a heap dump or a class histogram in each full collection. Turn off "
             "the option that asks for it, such as HeapDumpBeforeFullGC.";
    case Work::kUnknown:
      break;
  }
  return {};
}

std::optional<double> worst_overhead_pct(const Summary& summary) {
  if (!summary.paused_within() || !kLongEnough.passed_by(summary.duration.value_or(Nanos{})))
    return std::nullopt;
  const std::optional<PauseLog::Window>& minute = summary.busiest.back();
  return 100 - (minute ? *running_pct(minute->paused, kMmuWindows.back())
                       : *running_pct(summary.paused_within(), summary.duration));
}

RuleSpec overhead_rule(OtherStops other) {
  return {.id = RuleId::kGcOverhead,
          .finds = "GC stopped the program for much of the worst minute, or of a shorter run",
          .reads = analyses<BlamedPauses, AllocationProfile>(),
          .thresholds = {kLongEnough, kSomeOverhead, kHighOverhead, kCriticalOverhead},
          .measure = [other](Trial& t) { return measure_overhead(t, other); },
          .causes = causes_by_blame(),
          .decides_without_a_full_log = true};
}

Causes causes_by_blame() {
  return {{.rule = RuleId::kExplicitGc, .blames = {Blame::kProgram}},
          {.rule = RuleId::kCpuStarvation, .blames = {Blame::kNoCpu}},
          starved_process_as_cause(),
          {.rule = RuleId::kHighSystemTime, .blames = {Blame::kKernel}}};
}

}  // namespace gcconv
