#include "emitters/text/sizing_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

void write_forecasts(Buffer& out, const Sizing& sizing, const TextStyle& style) {
  const bool has_cycles = sizing.heaps.back().cycles.has_value();
  const bool has_pauses = sizing.heaps.back().pause_total.has_value();
  TextTable table;
  table.add_column("Heap", TextTable::Align::kRight);
  if (has_cycles) {
    table.add_column("Cycles", TextTable::Align::kRight);
    table.add_column("Range", TextTable::Align::kRight);
  }
  if (has_pauses) table.add_column("Paused", TextTable::Align::kRight);
  table.add_column("Outlook");
  if (sizing.lists_flags) table.add_column("With");
  for (const HeapForecast& row : sizing.heaps) {
    std::vector<TextTable::Cell> cells{{size_text(row.heap)}};
    if (has_cycles) {
      cells.push_back({row.cycles ? std::to_string(*row.cycles) : "-"});
      cells.push_back(
          {row.cycles ? fmt::format("{} to {}", *row.cycles_low, *row.cycles_high) : "-",
           Tone::kQuiet});
    }
    if (has_pauses) cells.push_back({row.pause_total ? span_text(*row.pause_total) : "-"});
    const Tone tone = row.outlook == Outlook::kFits    ? Tone::kGood
                      : row.outlook == Outlook::kTight ? Tone::kWarning
                                                       : Tone::kBad;
    cells.push_back(
        {fmt::format("{}{}", word_for(row.outlook), row.recommended ? ", recommended" : ""), tone});
    if (sizing.lists_flags) cells.push_back({row.flags.empty() ? "-" : flags_text(row.flags)});
    table.add_row(std::move(cells));
  }
  table.write(out << '\n', style);
}

}  // namespace

void write_sizing(Buffer& out, const Run& run, const Sizing& sizing, const TextStyle& style) {
  write_title(out, human_run_name(run), "", style);
  if (const auto best = std::ranges::find(sizing.heaps, true, &HeapForecast::recommended);
      best != sizing.heaps.end()) {
    if (!sizing.warning.empty())
      write_wrapped(out << '\n', sizing.warning, 0, style, Tone::kWarning);
    write_forecasts(out, sizing, style);
    const std::string_view use =
        sizing.warning.empty() ? "Use" : "For a run no longer than this one, use";
    const std::string container =
        best->container_limit
            ? fmt::format(", in a container of {}{}", bound_text(sizing.container_bound),
                          size_text(*best->container_limit))
            : "";
    write_line(out << '\n', fmt::format("{} {}{}.", use, flags_text(best->flags), container), 0,
               style, Tone::kHeading);
  }
  for (const std::string& note : sizing.notes) write_wrapped(out << '\n', note, 0, style);
}

}  // namespace gcconv
