#include "emitters/text/findings_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "emitters/text/doubt_text.h"
#include "emitters/text/evidence_text.h"
#include "emitters/text/floors_text.h"
#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "model/analysis/metrics/facts.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/rules/rule.h"

namespace gcconv {
namespace {

constexpr std::size_t kSeverityWidth = 10;
constexpr std::size_t kMostRunsInFull = 3;
constexpr std::size_t kMostRunsListed = 10;  // under one cause

Tone tone_of(Severity severity) {
  return severity == Severity::kCritical  ? Tone::kBad
         : severity == Severity::kWarning ? Tone::kWarning
                                          : Tone::kPlain;
}

void write_no_findings(Buffer& out, const Diagnosis& diagnosis, const TextStyle& style) {
  write_line(out, no_findings_text(diagnosis), 0, style,
             diagnosis.rules_some_out() ? Tone::kGood : Tone::kWarning);
}

void write_message(Buffer& out, const Finding& finding, std::string_view subject,
                   const TextStyle& style) {
  const std::string_view severity = word_for(finding.severity);
  if (style.markdown) {
    out << fmt::format("- **{}** ", severity);
  } else {
    out << style.paint(severity, tone_of(finding.severity))
        << std::string(kSeverityWidth - severity.size(), ' ');
  }
  write_wrapped(out, fmt::format("{}: {}", subject, finding.message), kSeverityWidth, style);
}

// Starts a line under a finding.
Buffer& under_finding(Buffer& out, const TextStyle& style) {
  return out << (style.markdown ? "  - " : std::string(kSeverityWidth, ' '));
}

// A place is never wrapped, so that it can be copied.
void write_place(Buffer& out, const Finding& finding, const TextStyle& style) {
  out << style.paint("At " + human_place(finding.worst.start, finding.worst.where), Tone::kQuiet)
      << '\n';
}

// A line for each measurement, with the reason for its limit.
void write_measurements(Buffer& out, const Measurements& evidence, std::size_t indent,
                        const TextStyle& style) {
  for (const Measurement& one : evidence) {
    std::string text = measurement_text(one) + '.';
    if (one.limit && one.limit->why != Trial::kOnceIsEnough)
      text += fmt::format(" {}.", one.limit->why);
    write_wrapped(out << (style.markdown ? "  - " : std::string(indent, ' ')), text, indent + 2,
                  style);
  }
}

// With its advice, and the findings that follow from it.
void write_cause(Buffer& out, const Finding& cause, const Diagnosis& diagnosis, bool explained,
                 const TextStyle& style) {
  constexpr std::string_view kLedTo = "Led to ";
  constexpr std::size_t kEffectIndent = kSeverityWidth + kLedTo.size();
  write_message(out << (style.markdown ? "" : "\n"), cause, word_for(cause.rule), style);
  write_place(under_finding(out, style), cause, style);
  if (explained) write_measurements(out, cause.evidence, kSeverityWidth, style);
  write_wrapped(under_finding(out, style), cause.advice.text, kSeverityWidth, style);
  if (!cause.advice.flags.empty()) {
    under_finding(out, style) << style.paint(fmt::format("Try: {}", flags_text(cause.advice.flags)),
                                             Tone::kHeading)
                              << '\n';
  }
  for (const Finding& effect : diagnosis.findings) {
    if (effect.caused_by != cause.rule) continue;
    write_wrapped(under_finding(out, style) << kLedTo,
                  fmt::format("{}: {}", word_for(effect.rule), effect.message), kEffectIndent,
                  style);
    write_place(out << (style.markdown ? "    - " : std::string(kEffectIndent, ' ')), effect,
                style);
    if (explained) write_measurements(out, effect.evidence, kEffectIndent, style);
  }
}

// Several rules often lack the same thing, which is said once.
void write_undecided(Buffer& out, const DiagnosedRun& one, const TextStyle& style) {
  const std::vector<Undecided>& undecided = one.diagnosis.undecided;
  if (undecided.empty()) return;
  std::vector<Fact> groups;
  for (const Undecided& rule : undecided) {
    const std::string reason = reason_text(rule, one.run);
    const auto same = std::ranges::find(groups, reason, &Fact::text);
    if (same == groups.end()) {
      groups.push_back({std::string(word_for(rule.rule)), reason});
    } else {
      same->label += fmt::format(", {}", word_for(rule.rule));
    }
  }
  write_heading(out, "Not decided", style);
  for (const Fact& group : groups) {
    write_wrapped(out << (style.markdown ? "- " : ""),
                  fmt::format("{}: {}", group.label, group.text), 0, style, Tone::kQuiet);
  }
}

void write_other_outcomes(Buffer& out, const DiagnosedRun& one, const TextStyle& style) {
  const auto write = [&](std::string_view line, const Measurements& evidence) {
    write_wrapped(out << (style.markdown ? "- " : ""), line, 0, style);
    write_measurements(out, evidence, 2, style);
  };
  if (!one.diagnosis.cleared.empty()) write_heading(out, "Cleared", style);
  for (const Cleared& rule : one.diagnosis.cleared) write(word_for(rule.rule), rule.evidence);
  if (!one.diagnosis.undecided.empty()) write_heading(out, "Not decided", style);
  for (const Undecided& rule : one.diagnosis.undecided)
    write(fmt::format("{}: {}", word_for(rule.rule), reason_text(rule, one.run)), rule.evidence);
}

void write_run(Buffer& out, const DiagnosedRun& one, bool explained, const TextStyle& style) {
  write_title(out, human_run_name(one.run), "", style);
  if (!one.doubts.empty())
    write_wrapped(out, fmt::format("Incomplete: {}.", one.doubts), 0, style, Tone::kWarning);
  if (one.diagnosis.findings.empty()) write_no_findings(out, one.diagnosis, style);
  for (const Finding& finding : one.diagnosis.findings) {
    if (!finding.caused_by) write_cause(out, finding, one.diagnosis, explained, style);
  }
  explained ? write_other_outcomes(out, one, style) : write_undecided(out, one, style);
  write_floors(out, one.floors, style);
}

struct CauseInRun {
  const DiagnosedRun* run;
  const Finding* finding;
  Need need;
};
// Of one rule, the most urgent first. They are of one runtime too, since its advice fits no other.
using CauseGroup = std::vector<CauseInRun>;

// In the order of their most urgent runs.
std::vector<CauseGroup> group_by_cause(std::span<const DiagnosedRun> runs) {
  std::vector<CauseGroup> groups;
  for (const DiagnosedRun& one : runs) {
    for (const Finding& finding : one.diagnosis.findings) {
      if (finding.caused_by) continue;
      const auto same = std::ranges::find_if(groups, [&](const CauseGroup& group) {
        return group.front().finding->rule == finding.rule &&
               group.front().run->run.runtime == one.run.runtime;
      });
      (same != groups.end() ? *same : groups.emplace_back())
          .push_back({&one, &finding, need_of(finding, one.diagnosis)});
    }
  }
  for (CauseGroup& group : groups) sort_stably(group, std::greater<>(), &CauseInRun::need);
  sort_stably(groups, std::greater<>(), [](const CauseGroup& group) { return group.front().need; });
  return groups;
}

void write_group(Buffer& out, const CauseGroup& group, const TextStyle& style) {
  const DiagnosedRun* first_run = group.front().run;
  const Finding* first = group.front().finding;
  write_heading(out,
                fmt::format("{} in {}, such as {}", word_for(first->rule),
                            count_text(std::ssize(group), "run"), human_run_name(first_run->run)),
                style);
  write_cause(out, *first, first_run->diagnosis, false, style);
  if (group.size() > 1 && !style.markdown) out << '\n';
  for (std::size_t i = 1; i < std::min(group.size(), kMostRunsListed); ++i) {
    Finding line = *group[i].finding;
    if (!line.advice.flags.empty())
      line.message += fmt::format(" Try: {}", flags_text(line.advice.flags));
    write_message(out, line, human_run_name(group[i].run->run), style);
  }
  if (group.size() > kMostRunsListed) {
    under_finding(out, style) << style.paint(
                                     fmt::format(
                                         "And {} more; --columns source,run,rule lists all.",
                                         group.size() - kMostRunsListed),
                                     Tone::kQuiet)
                              << '\n';
  }
}

void write_undecided_counts(Buffer& out, std::span<const DiagnosedRun> runs,
                            const TextStyle& style) {
  ByName<Count> counts;
  for (const DiagnosedRun& one : runs) {
    for (const Undecided& rule : one.diagnosis.undecided)
      ++counts[Name::intern(word_for(rule.rule))];
  }
  std::vector<std::string> parts;
  for (const auto& [rule, count] : counts.entries())
    parts.push_back(fmt::format("{} in {}", rule.view(), count_text(count, "run")));
  if (parts.empty()) return;
  write_heading(out, "Not decided", style);
  write_wrapped(out,
                fmt::format("{}. Diagnose one input by itself to see why.", fmt::join(parts, ", ")),
                0, style, Tone::kQuiet);
}

}  // namespace

std::string tally_text(const RunTally& tally) {
  std::string text;
  if (tally.ran_out > 0) {
    text = fmt::format("{} ran out of memory or {} killed. ", count_text(tally.ran_out, "run"),
                       tally.ran_out == 1 ? "was" : "were");
  }
  if (tally.running_out > 0)
    text += fmt::format("{} may run out of memory. ", count_text(tally.running_out, "run"));
  text += fmt::format(
      "Of {}, {} critical, {} with a warning, and {} healthy as far as the input shows.",
      count_text(tally.runs, "run"), tally.critical, tally.warned, tally.healthy);
  if (const Count unknown = tally.runs - tally.critical - tally.warned - tally.healthy; unknown > 0)
    text += fmt::format(" The input shows too little of {} more to tell.", unknown);
  return text;
}

std::string_view no_findings_text(const Diagnosis& diagnosis) {
  return diagnosis.rules_some_out()
             ? "No findings in what this input shows."
             : "No findings, but this input shows too little to rule any out.";
}

void write_top_findings(Buffer& out, const Diagnosis& diagnosis, const TextStyle& style) {
  constexpr Count kMost = 3;
  const std::vector<Finding>& findings = diagnosis.findings;
  if (findings.empty()) {
    write_no_findings(out << '\n', diagnosis, style);
    if (std::ranges::count(diagnosis.undecided, Lack::kProcessMemory, &Undecided::lack) > 0) {
      write_wrapped(
          out, "It does not show the memory outside the heap; gcconv diagnose says what would.", 0,
          style, Tone::kQuiet);
    }
    return;
  }
  const Count causes =
      std::ranges::count_if(findings, [](const Finding& one) { return !one.caused_by; });
  write_heading(
      out,
      causes > kMost
          ? fmt::format("Findings ({} of {}; gcconv diagnose has all, with advice)", kMost, causes)
          : "Findings (gcconv diagnose has advice)",
      style);
  Count shown = 0;
  for (Finding cause : findings) {
    if (cause.caused_by || ++shown > kMost) continue;
    std::vector<std::string_view> effects;
    for (const Finding& finding : findings) {
      if (finding.caused_by == cause.rule) effects.push_back(word_for(finding.rule));
    }
    if (!effects.empty()) cause.message += fmt::format(" It led to {}.", fmt::join(effects, ", "));
    write_message(out, cause, word_for(cause.rule), style);
  }
}

void write_diagnoses(Buffer& out, std::span<const DiagnosedRun> runs, bool explained,
                     const TextStyle& style) {
  RunTally tally;
  for (const DiagnosedRun& one : runs) tally.add(one.diagnosis);
  if (runs.size() > 1) write_wrapped(out, tally_text(tally), 0, style, Tone::kHeading);
  if (explained || runs.size() <= kMostRunsInFull) {
    for (const DiagnosedRun& one : runs)
      write_run(out << (runs.size() > 1 ? "\n" : ""), one, explained, style);
    return;
  }
  for (const CauseGroup& group : group_by_cause(runs)) write_group(out, group, style);
  write_undecided_counts(out, runs, style);
}

}  // namespace gcconv
