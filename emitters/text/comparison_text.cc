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

}  // namespace

std::vector<const ComparedMetric*> shown_metrics(const Gate& gate) {
  std::vector<const ComparedMetric*> shown;
  shown.reserve(gate.rows.size());
  for (const std::string_view name : kHeadlineMetrics)
    shown.push_back(&*std::ranges::find(gate.rows, name, &ComparedMetric::name));
  for (const ComparedMetric& row : gate.rows) {
    if (!row.conditions.empty() && std::ranges::find(shown, &row) == shown.end())
      shown.push_back(&row);
  }
  std::erase_if(
      shown, [](const ComparedMetric* row) { return !row->change.base && !row->change.candidate; });
  return shown;
}

std::vector<Conclusion> conclusions_of(const Gate& gate) {
  std::vector<Conclusion> conclusions;
  const auto add = [&](std::optional<bool> failed, std::string_view opening) {
    std::vector<std::string_view> conditions;
    for (const ComparedMetric& row : gate.rows) {
      if (!row.conditions.empty() && row.failed == failed) conditions.push_back(row.conditions);
    }
    if (!conditions.empty())
      conclusions.push_back({failed, fmt::format("{} {}", opening, fmt::join(conditions, " "))});
  };
  add(true, "Regression:");
  if (!conclusions.empty()) return conclusions;
  add(false, "No regression by");
  add(std::nullopt, "Cannot tell:");
  return conclusions;
}

void write_comparison(Buffer& out, const JudgedChange& change, bool with_header,
                      const TextStyle& style) {
  const Count base_runs = std::ssize(change.base);
  TextTable table;
  table.add_column("metric");
  table.add_column("base", TextTable::Align::kRight);
  if (base_runs > 1) table.add_column("base spread", TextTable::Align::kRight);
  table.add_column("new", TextTable::Align::kRight);
  table.add_column("change", TextTable::Align::kRight);
  table.add_column("verdict");
  for (const ComparedMetric* row : shown_metrics(change.gate))
    table.add_row(cells_for(*row, base_runs > 1));

  table.write(out, style, with_header);
  write_grown_sites(out, change.sites, style);
  write_wrapped(
      out << '\n',
      fmt::format("Medians of {} and {}. {}", count_text(base_runs, "base run"),
                  count_text(std::ssize(change.candidate), "new run"),
                  base_runs > 1
                      ? "A change within the base's own spread is inconclusive."
                      : "One base run has no spread, so noise cannot be told from change."),
      0, style, Tone::kQuiet);
  if (style.markdown) out << '\n';
  for (const auto& [failed, text] : conclusions_of(change.gate))
    write_line(out, text, 0, style, !failed ? Tone::kWarning : *failed ? Tone::kBad : Tone::kGood);
}

}  // namespace gcconv
