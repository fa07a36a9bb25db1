#include "emitters/text/summary_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "emitters/text/display_width.h"
#include "emitters/text/doubt_text.h"
#include "emitters/text/findings_text.h"
#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "emitters/text/plots.h"
#include "emitters/text/summary_facts.h"
#include "model/analysis/pauses/phase_costs.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/rules/diagnose.h"

namespace gcconv {
namespace {

constexpr std::size_t kLabelWidth = 18;

std::string padded(std::string_view text, std::size_t width) {
  return fmt::format("{:<{}}", text, width);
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
  table.add_column(summary.doubts().any() ? "By kind, as seen" : "By kind");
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
    if (!plot) continue;
    const std::string start = padded(label, kLabelWidth) + plot->bars;
    const bool fits = !style.terminal_width ||
                      display_width(start + "  " + plot->caption) <= *style.terminal_width;
    lines += fmt::format("{}{}{}\n", start, fits ? "  " : "\n" + padded("", kLabelWidth),
                         style.paint(plot->caption, Tone::kQuiet));
  }
  if (!lines.empty()) out << (style.markdown ? fmt::format("\n```\n{}```\n", lines) : "\n" + lines);
}

// "Evacuate Collection Set 1.20 s (35%), Pause Remark 0.90 s (27%)"
std::vector<Fact> costliest_phases(const Analyses& analyses) {
  constexpr std::size_t kMost = 4;
  const auto& costs = analyses.get<PhaseCosts>();
  const std::optional<Nanos> paused = summary_of(analyses).pauses.total.value();
  if (!costs.has_phases || !(paused > Nanos{})) return {};
  std::vector<ByName<Tally>::Entry> parts = costs.parts.entries();
  sort_stably(parts, std::greater<>(), [](const auto& part) { return part.figures.total.value(); });
  std::vector<std::string> shown;
  for (const auto& [name, tally] : parts) {
    const Nanos total = tally.total.value().value_or(Nanos{});
    if (shown.size() == kMost || total < *paused / 100) break;
    shown.push_back(fmt::format("{} {} ({:.0f}%)", name.view(), span_text(total),
                                100 * to_seconds(total) / to_seconds(*paused)));
  }
  if (shown.empty()) return {};
  return {{"Costliest phases", fmt::format("{}", fmt::join(shown, ", "))}};
}

}  // namespace

void add_page_analyses(Analyses& analyses, const RunStart& run) {
  add_rule_analyses(analyses, run);
  analyses.ensure<PhaseCosts>(run);
}

void write_summary_page(Buffer& out, const MetricRow& metrics, const TextStyle& style) {
  write_title(out, value_text(Unit::kNone, metrics["source"]), describe_run(metrics), style);
  write_facts(out << '\n', main_facts(metrics, doubts_text(metrics)), style);
}

void write_summary_page(Buffer& out, const Analyses& analyses, const TextStyle& style) {
  const Summary& summary = summary_of(analyses);
  const MetricRow metrics(all_metrics(), analyses);
  write_title(out, human_run_name(summary.run), describe_run(metrics), style);
  if (const std::vector<Fact> facts = main_facts(metrics, losses_text(summary.losses));
      !facts.empty()) {
    write_facts(out << '\n', facts, style);
  }
  write_breakdown(out, summary, style);
  if (const std::vector<Fact> facts = costliest_phases(analyses); !facts.empty()) {
    write_facts(out << '\n', facts, style);
  }
  write_plots(out, summary, style);

  if (const std::vector<Fact> facts = collector_facts(analyses, metrics); !facts.empty()) {
    const std::string_view title = summary.run.runtime->facts_title;
    write_heading(out, title.empty() ? summary.run.collector->title : title, style);
    write_facts(out, facts, style);
  }
  if (const std::vector<Fact> missing = missing_facts(analyses); !missing.empty()) {
    write_heading(out, "This input cannot tell", style);
    for (const Fact& fact : missing) {
      write_wrapped(out << (style.markdown ? "- " : ""),
                    fmt::format("{}: {}", fact.label, fact.text), 0, style);
    }
  }
  write_top_findings(out, diagnose(analyses), style);
}

}  // namespace gcconv
