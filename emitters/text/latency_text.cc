#include "emitters/text/latency_text.h"

#include <fmt/format.h>

#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "emitters/text/latency_verdict.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

void write_ranks(Buffer& out, const Latency& latency, const TextStyle& style) {
  TextTable table;
  table.add_column("Latency");
  for (const std::string_view title : {"p50", "p90", "p99", "p99.9", "max"})
    table.add_column(title, TextTable::Align::kRight);
  const auto add = [&](std::string_view title, const LatencyRanks& ranks) {
    std::vector<TextTable::Cell> cells{{std::string(title)}};
    for (const Nanos rank : {ranks.p50, ranks.p90, ranks.p99, ranks.p999, ranks.max})
      cells.push_back({span_text(rank)});
    table.add_row(std::move(cells));
  };
  add("as logged", *latency.ranks);
  if (latency.ranks_without_stops) add("without stops", *latency.ranks_without_stops);
  if (const auto& part = latency.cycles; part && part->inside.ranks && part->outside.ranks) {
    add("begun in cycles", *part->inside.ranks);
    add("begun outside", *part->outside.ranks);
  }
  table.write(out << '\n', style);

  std::string counts =
      fmt::format("{} of {} took {} or more.", latency.slow_requests,
                  count_text(latency.requests, "request"), span_text(latency.slow));
  if (latency.stops && latency.stops->stopped_share_pct) {
    counts += fmt::format(" Stops were {}{:.0f}% of their time.",
                          latency.is_estimate ? "about " : "", *latency.stops->stopped_share_pct);
  }
  if (latency.slow_requests > 0) write_wrapped(out << '\n', counts, 0, style);
}

void write_worst_stops(Buffer& out, const Latency& latency, const TextStyle& style) {
  TextTable table;
  table.add_column(latency.is_estimate ? "Up to" : "Requests", TextTable::Align::kRight);
  table.add_column("Stop", TextTable::Align::kRight);
  table.add_column("At");
  table.add_column("What");
  for (const auto& [stop, requests] : latency.stops->worst) {
    table.add_row({{std::to_string(requests)},
                   {span_text(stop.span.length())},
                   {human_moment({.wall = stop.span.start, .zone = latency.of->run.first.zone}),
                    Tone::kQuiet},
                   {what_stopped(stop)}});
  }
  write_heading(out, "The stops that hurt the most requests", style);
  table.write(out, style);
}

}  // namespace

std::string what_stopped(const DatedStop& stop) {
  std::string text(stop.name.empty() ? "Safepoint" : stop.name.view());
  if (!stop.cause.empty()) text += fmt::format(" ({})", stop.cause.view());
  if (stop.paused > Nanos{} && 2 * stop.paused < stop.span.length())
    text += fmt::format(", {} of GC", span_text(stop.paused));
  return text;
}

void write_latency(Buffer& out, const Latency& latency, bool titled, const TextStyle& style) {
  if (titled) write_title(out, human_run_name(latency.of->run), "", style);
  write_wrapped(out, latency_verdict(latency), 0, style, Tone::kHeading);
  if (latency.ranks) write_ranks(out, latency, style);
  if (latency.stops && latency.stops->beats_chance) write_worst_stops(out, latency, style);
  for (const std::string& note : latency_notes(latency)) write_wrapped(out << '\n', note, 0, style);
}

}  // namespace gcconv
