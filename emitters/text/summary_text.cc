#include "emitters/text/summary_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "emitters/text/human.h"
#include "emitters/text/plots.h"
#include "emitters/text/summary_facts.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

constexpr std::size_t kLabelWidth = 18;
constexpr std::size_t kSeverityWidth = 10;

Tone tone_of(Severity severity) {
  return severity == Severity::kCritical  ? Tone::kBad
         : severity == Severity::kWarning ? Tone::kWarning
                                          : Tone::kPlain;
}

std::string padded(std::string_view text, std::size_t width) {
  return fmt::format("{:<{}}", text, width);
}

void write_title(Buffer& out, std::string_view name, std::string_view about,
                 const TextStyle& style) {
  out << (style.markdown ? "## " : "") << style.paint(name, Tone::kHeading) << '\n';
  if (!about.empty()) out << style.paint(about, Tone::kQuiet) << '\n';
}

void write_heading(Buffer& out, std::string_view text, const TextStyle& style) {
  out << (style.markdown ? "\n### " : "\n") << style.paint(text, Tone::kHeading) << '\n';
}

void write_facts(Buffer& out, const std::vector<Fact>& facts, const TextStyle& style) {
  for (const Fact& fact : facts) {
    out << (style.markdown ? fmt::format("- {}: ", style.paint(fact.label))
                           : style.paint(padded(fact.label, kLabelWidth)));
    write_wrapped(out, fact.text, kLabelWidth, style);
  }
}

// Kinds and causes share one table, so that their columns line up.
void write_breakdown(Buffer& out, const Summary& summary, const TextStyle& style) {
  constexpr std::size_t kMostCauses = 5;
  const bool has_pauses = summary.run.covers.pauses;
  TextTable table;
  table.add_column("By kind");
  table.add_column("Cycles", TextTable::Align::kRight);
  if (has_pauses) {
    for (const std::string_view title : {"Pauses", "Total", "Mean", "Max"}) {
      table.add_column(title, TextTable::Align::kRight);
    }
  }
  const auto add = [&](std::string_view name, const CycleGroup& group) {
    std::vector<TextTable::Cell> cells{{padded(name, style.markdown ? 0 : kLabelWidth - 2)},
                                       {std::to_string(group.cycles)}};
    if (has_pauses) {
      const Tally& pauses = group.pauses;
      cells.insert(cells.end(), {{std::to_string(pauses.count)},
                                 {value_text(Unit::kMillis, value_of(pauses.total.value()))},
                                 {value_text(Unit::kMillis, value_of(pauses.mean()))},
                                 {pauses.count > 0 ? span_text(pauses.longest) : "-"}});
    }
    table.add_row(std::move(cells));
  };
  for (const BreakdownRow& row : breakdown_by_kind(summary)) add(row.name, row.figures);
  if (table.empty()) return;

  const std::vector<BreakdownRow> causes = breakdown_by_cause(summary);
  if (!causes.empty()) table.add_row({{"By cause", Tone::kHeading}});
  CycleGroup rest;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (i < kMostCauses || causes.size() == kMostCauses + 1) {
      add(causes[i].name, causes[i].figures);
    } else {
      rest.cycles += causes[i].figures.cycles;
      rest.pauses.add(causes[i].figures.pauses);
    }
  }
  if (causes.size() > kMostCauses + 1) {
    add(fmt::format("{} other causes", causes.size() - kMostCauses), rest);
  }
  table.write(out << '\n', style);
}

void write_plots(Buffer& out, const Summary& summary, const TextStyle& style) {
  std::string lines;
  for (const auto& [label, plot] : {std::pair("Pauses by length", plot_pause_lengths(summary)),
                                    std::pair("Heap after GC", plot_heap_after(summary))}) {
    if (plot) {
      lines += fmt::format("{}{}  {}\n", padded(label, kLabelWidth), plot->bars,
                           style.paint(plot->caption, Tone::kQuiet));
    }
  }
  if (!lines.empty()) out << (style.markdown ? fmt::format("\n```\n{}```\n", lines) : "\n" + lines);
}

void write_finding(Buffer& out, const Finding& finding, const TextStyle& style) {
  const std::string_view severity = word_for(finding.severity);
  if (style.markdown) {
    out << fmt::format("- **{}** ", severity);
  } else {
    out << style.paint(severity, tone_of(finding.severity))
        << std::string(kSeverityWidth - severity.size(), ' ');
  }
  write_wrapped(out, fmt::format("{}: {}", finding.rule, finding.message), kSeverityWidth, style);
}

void write_top_findings(Buffer& out, const Diagnosis& diagnosis, const TextStyle& style) {
  constexpr std::size_t kMost = 3;
  const std::vector<Finding>& findings = diagnosis.findings;
  if (findings.empty()) {
    out << '\n' << style.paint("No findings in what this input shows.", Tone::kGood) << '\n';
    return;
  }
  write_heading(out,
                findings.size() > kMost
                    ? fmt::format("Findings ({} of {}; gcconv diagnose has all, with advice)",
                                  kMost, findings.size())
                    : "Findings (gcconv diagnose has advice)",
                style);
  for (std::size_t i = 0; i < std::min(findings.size(), kMost); ++i) {
    write_finding(out, findings[i], style);
  }
}

// A fragment leaves nearly every rule undecided for want of a log, which is said once.
void write_undecided_by_reason(Buffer& out, const std::vector<Undecided>& undecided,
                               const TextStyle& style) {
  std::vector<Fact> groups;
  for (const Undecided& rule : undecided) {
    const auto same = std::ranges::find(groups, rule.reason, &Fact::text);
    if (same == groups.end()) {
      groups.push_back({std::string(rule.rule), rule.reason});
    } else {
      same->label += fmt::format(", {}", rule.rule);
    }
  }
  for (const Fact& group : groups) {
    write_wrapped(out << (style.markdown ? "- " : ""),
                  fmt::format("{}: {}", group.label, group.text), 0, style, Tone::kQuiet);
  }
}

}  // namespace

void write_summary_page(Buffer& out, const MetricRow& metrics, const TextStyle& style) {
  write_title(out, value_text(Unit::kNone, metrics["source"]), describe_run(metrics), style);
  write_facts(out << '\n', main_facts(metrics), style);
}

void write_summary_page(Buffer& out, const Analyses& analyses, const TextStyle& style) {
  const Summary& summary = summary_of(analyses);
  const MetricRow metrics(analyses);
  write_title(out, human_run_name(summary.run), describe_run(metrics), style);
  if (const std::vector<Fact> facts = main_facts(metrics); !facts.empty()) {
    write_facts(out << '\n', facts, style);
  }
  write_breakdown(out, summary, style);
  write_plots(out, summary, style);

  if (const std::vector<Fact> facts = collector_facts(analyses, metrics); !facts.empty()) {
    const std::string_view title = summary.run.runtime->facts_title;
    write_heading(out, title.empty() ? summary.run.collector->title : title, style);
    write_facts(out, facts, style);
  }
  if (const std::vector<Fact> missing = missing_facts(analyses); !missing.empty()) {
    write_heading(out, "This input cannot tell", style);
    for (const Fact& fact : missing) {
      const std::string text = fmt::format("{}: {}", fact.label, fact.text);
      out << (style.markdown ? "- " : "");
      // A fragment's remedy has all the flags of a log, which take several lines.
      if (summary.run.format->is_fragment()) {
        write_wrapped(out, text, 0, style);
      } else {
        out << style.paint(text) << '\n';
      }
    }
  }
  write_top_findings(out, diagnose(analyses), style);
}

void write_diagnosis(Buffer& out, const Run& run, const Diagnosis& diagnosis,
                     const TextStyle& style) {
  const std::string indent = style.markdown ? "  - " : std::string(kSeverityWidth, ' ');
  write_title(out, human_run_name(run), "", style);
  if (diagnosis.findings.empty()) {
    out << style.paint("No findings in what this input shows.", Tone::kGood) << '\n';
  }
  for (const Finding& finding : diagnosis.findings) {
    write_finding(out << (style.markdown ? "" : "\n"), finding, style);
    out << indent
        << style.paint("At " + human_place(finding.worst.start, finding.worst.where), Tone::kQuiet)
        << '\n';
    write_wrapped(out << indent, finding.advice, kSeverityWidth, style);
  }
  if (diagnosis.undecided.empty()) return;
  write_heading(out, "Not decided", style);
  if (run.format->is_fragment()) return write_undecided_by_reason(out, diagnosis.undecided, style);
  for (const Undecided& rule : diagnosis.undecided) {
    out << (style.markdown ? "- " : "")
        << style.paint(fmt::format("{}: {}", rule.rule, rule.reason), Tone::kQuiet) << '\n';
  }
}

}  // namespace gcconv
