#include "emitters/text/comparison_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "emitters/text/allocation_text.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

std::vector<TextTable::Cell> cells_for(const ComparedMetric& row, bool with_spread) {
  const Change& c = row.change;
  const auto text = [&](double number) {
    return unit_of(row.name()) == Unit::kNone ? fmt::format("{}", number)
                                              : value_text(unit_of(row.name()), number);
  };
  const auto median = [&](const std::optional<SideFigure>& side) {
    return side ? std::string(bound_text(side->bound)) + text(side->median) : "-";
  };
  const bool failed = row.failed.value_or(false);
  const Trend trend = c.trend();
  const Tone tone = failed                    ? Tone::kBad
                    : trend == Trend::kWorse  ? Tone::kWarning
                    : trend == Trend::kBetter ? Tone::kGood
                                              : Tone::kQuiet;
  std::vector<TextTable::Cell> cells{{std::string(row.name())}, {median(c.base)}};
  if (with_spread) {
    cells.push_back(
        {c.base ? fmt::format("{} to {}", text(c.base->least), text(c.base->most)) : "-",
         Tone::kQuiet});
  }
  cells.push_back({median(c.candidate)});
  cells.push_back({c.percent() ? fmt::format("{:+.1f}%", *c.percent()) : "-"});
  cells.push_back({fmt::format("{}{}", word_for(trend), failed ? ", FAILS" : ""), tone});
  return cells;
}

void write_conclusion(Buffer& out, std::span<const ComparedMetric> rows, const TextStyle& style) {
  const auto say = [&](std::optional<bool> failed, std::string_view opening, Tone tone) {
    std::vector<std::string_view> conditions;
    for (const ComparedMetric& row : rows) {
      if (!row.conditions.empty() && row.failed == failed) conditions.push_back(row.conditions);
    }
    if (!conditions.empty())
      write_line(out, fmt::format("{} {}", opening, fmt::join(conditions, " ")), 0, style, tone);
    return !conditions.empty();
  };
  if (say(true, "Regression:", Tone::kBad)) return;
  say(false, "No regression by", Tone::kGood);
  say(std::nullopt, "Cannot tell:", Tone::kWarning);
}

}  // namespace

void write_comparison(Buffer& out, const ComparisonPage& page, const TextStyle& style) {
  const auto& [rows, sites, base_runs, new_runs, header] = page;
  std::vector<const ComparedMetric*> shown;
  shown.reserve(rows.size());

  for (const std::string_view name : kHeadlineMetrics) {
    shown.push_back(&*std::ranges::find(rows, name, &ComparedMetric::name));
  }
  for (const ComparedMetric& row : rows) {
    if (!row.conditions.empty() && std::ranges::find(shown, &row) == shown.end())
      shown.push_back(&row);
  }

  TextTable table;
  table.add_column("metric");
  table.add_column("base", TextTable::Align::kRight);
  if (base_runs > 1) table.add_column("base spread", TextTable::Align::kRight);
  table.add_column("new", TextTable::Align::kRight);
  table.add_column("change", TextTable::Align::kRight);
  table.add_column("verdict");
  for (const ComparedMetric* row : shown) {
    if (row->change.base || row->change.candidate) table.add_row(cells_for(*row, base_runs > 1));
  }

  table.write(out, style, header);
  write_grown_sites(out, sites, style);
  write_wrapped(
      out << '\n',
      fmt::format("Medians of {} and {}. {}", count_text(base_runs, "base run"),
                  count_text(new_runs, "new run"),
                  base_runs > 1
                      ? "A change within the base's own spread is inconclusive."
                      : "One base run has no spread, so noise cannot be told from change."),
      0, style, Tone::kQuiet);
  if (style.markdown) out << '\n';
  write_conclusion(out, rows, style);
}

std::vector<std::string> unlikeness_texts(const Unlikeness& found) {
  std::vector<std::string> texts;
  if (found.length) {
    texts.push_back(fmt::format(
        "the runs differ in length ({} against {}), so totals compare only "
        "if they did the same work",
        seconds_text(found.length->base->median), seconds_text(found.length->candidate->median)));
  }
  if (!found.collectors.empty())
    texts.push_back(
        fmt::format("the runs differ in collector ({})", fmt::join(found.collectors, ", ")));
  if (!found.programs.empty()) {
    texts.push_back(fmt::format(
        "runs of several programs ({}) count as repeats of one; choose it with --process",
        fmt::join(found.programs, ", ")));
  }
  if (found.heap) {
    texts.push_back(fmt::format("the runs differ in heap size ({} against {})",
                                size_text(found.heap->base->median),
                                size_text(found.heap->candidate->median)));
  }
  return texts;
}

std::string second_views_text(std::string_view side, Count runs) {
  return fmt::format(
      "the {} side leaves out {} of a process that a longer one, in another format, also shows",
      side, count_text(runs, "run"));
}

}  // namespace gcconv
