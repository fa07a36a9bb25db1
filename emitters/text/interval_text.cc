#include "emitters/text/interval_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "emitters/text/headings.h"
#include "emitters/text/human.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

struct IntervalColumn {
  std::string_view title;
  std::string_view metric;
  std::size_t live_width;
};
constexpr IntervalColumn kIntervalColumns[] = {
    {"Pauses", "pauses", 6},
    {"Full", "cycles_full", 4},
    {"Longest", "pause_max_ms", 8},
    {"Total", "pause_total_ms", 8},
    {"Heap after", "heap_after_last_bytes", 10},
    {"Est. allocation", "allocation_rate_bytes_per_s", 15},
    {"Resident", "resident_max_bytes", 9},
    {"CPU wait", "cpu_wait_pct", 8},
};
constexpr std::string_view kAllocationRate = "allocation_rate_bytes_per_s";
constexpr std::size_t kBarWidth = 16;
// What the columns before the bar take in a live table, with that of allocation and without.
constexpr std::size_t kWidthOfAllFigures = 92;
constexpr std::size_t kWidthOfMainFigures = 75;
constexpr std::size_t kWidthOfProcessFigures = 21;
// A row takes a kilobyte. A run that has begun may add as many again, so as not to be cut in two.
constexpr std::size_t kMostIntervalsHeld = 45'000;

// The columns have only GC's pauses, so a row says when more than those held the program up.
std::string other_stops_in(const MetricRow& metrics) {
  constexpr double kLeastMillis = 50;
  std::string text;
  const double paused = number_in(metrics["pause_total_ms"]).value_or(0);
  const Figure stopped = metrics.figure("safepoint_total_ms");
  if (number_in(stopped.value) > std::max(2 * paused, kLeastMillis))
    text = fmt::format("stopped {} in all ", figure_text(Unit::kMillis, stopped));
  if (const std::optional<double> stalls = number_in(metrics["allocation_stalls"]); stalls > 0)
    text += count_text(static_cast<Count>(*stalls), "stall") + " ";
  if (const std::optional<double> share = number_in(metrics["cpu_throttled_pct"]); share > 0)
    text += fmt::format("throttled {} ", percent_text(*share));
  if (const std::optional<double> faults = number_in(metrics["major_faults"]); faults > 0)
    text += count_text(static_cast<Count>(*faults), "major fault") + " ";
  return text;
}

std::string start_of_interval(const Run& interval, bool with_millis) {
  const Stamp& start = interval.first;
  if (!start.wall && !start.elapsed) return "-";
  // The first pause can begin just before the line that the run's clock counts from.
  if (!start.wall) return fmt::format("{:.1f} s", to_seconds(std::max(*start.elapsed, Nanos{})));
  const std::string text = date_text(*start.wall + start.zone.offset());
  return with_millis ? text : text.substr(0, text.find('.'));
}

// In eighths of a character. Any share above zero shows.
std::string share_bar(double share, std::size_t width) {
  constexpr std::array<std::string_view, 8> kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths =
      static_cast<int>(std::ceil(std::clamp(share, 0.0, 1.0) * 8 * static_cast<double>(width)));
  std::string bar;
  for (int i = 0; i < eighths / 8; ++i) bar += "█";
  return bar.append(kEighths[eighths % 8]);
}

}  // namespace

IntervalTable::IntervalTable(Buffer& out, TextStyle style, bool header, Nanos length, bool live)
    : out_(out),
      style_(style),
      header_(header),
      with_millis_(length % std::chrono::seconds(1) != Nanos{}),
      live_(live) {}

// A narrow terminal does without the estimate, and has a shorter bar.
IntervalTable::Layout IntervalTable::layout_for(const Run& run) const {
  Layout layout{.shows_process = run.covers.process, .bar_width = kBarWidth};
  if (!style_.terminal_width) return layout;
  const std::size_t more = (with_millis_ ? std::string_view(".000").size() : 0) +
                           (layout.shows_process ? kWidthOfProcessFigures : 0);
  const std::size_t width = *style_.terminal_width;
  layout.shows_allocation = width >= kWidthOfAllFigures + more + kBarWidth / 2;
  const std::size_t used =
      (layout.shows_allocation ? kWidthOfAllFigures : kWidthOfMainFigures) + more;
  layout.bar_width = std::min(std::max(width, used) - used, kBarWidth);
  return layout;
}

bool IntervalTable::Layout::shows(std::string_view metric) const {
  if (metric == "resident_max_bytes" || metric == "cpu_wait_pct") return shows_process;
  return shows_allocation || metric != kAllocationRate;
}

TextTable IntervalTable::new_table(const Layout& layout) const {
  constexpr std::size_t kDateWidth = sizeof "2026-03-14 03:12:00" - 1;
  constexpr std::size_t kPercentWidth = 6;
  TextTable table;
  table.add_column("Start", TextTable::Align::kLeft, live_ ? kDateWidth : 0);
  for (const IntervalColumn& column : kIntervalColumns) {
    if (layout.shows(column.metric))
      table.add_column(column.title, TextTable::Align::kRight, live_ ? column.live_width : 0);
  }
  table.add_column("Paused", TextTable::Align::kRight, kPercentWidth);
  table.add_column("", TextTable::Align::kLeft, live_ ? layout.bar_width : 0);
  table.add_column("");
  return table;
}

IntervalTable::Row IntervalTable::row_of(const MetricRow& metrics, const Run& interval,
                                         const Layout& layout) const {
  Row row{{{start_of_interval(interval, with_millis_), Tone::kQuiet}}, other_stops_in(metrics)};
  row.cells.reserve(std::size(kIntervalColumns) + 4);  // start, share, bar and remark
  for (const IntervalColumn& column : kIntervalColumns) {
    if (!layout.shows(column.metric)) continue;
    Figure figure = metrics.figure(column.metric);
    // Allocation is cut at the nearest collections, so it is always an estimate, and its title says
    // so.
    if (column.metric == kAllocationRate && figure.bound == Bound::kEstimate)
      figure.bound = Bound::kExact;
    const bool is_alarming = column.metric == "cycles_full" && number_in(figure.value) > 0;
    row.cells.push_back(
        {figure_text(unit_of(column.metric), figure), is_alarming ? Tone::kWarning : Tone::kPlain});
  }
  if (const std::optional<double> running = number_in(metrics["throughput_pct"]))
    row.paused_pct = 100 - *running;
  const Bound on_running = metrics.figure("throughput_pct").bound;
  row.cells.push_back(
      {figure_text(Unit::kPercent, {value_of(row.paused_pct),
                                    on_running == Bound::kAtMost ? Bound::kAtLeast : on_running})});
  return row;
}

void IntervalTable::add(const MetricRow& metrics, const Run& interval) {
  if (live_) return write_live(metrics, interval);

  const std::pair key(interval.id.source.view(), interval.id.number);
  if (rows_held_ >= (places_.contains(key) ? 2 : 1) * kMostIntervalsHeld) write_held_runs();
  ++rows_held_;
  const auto [place, is_new] = places_.try_emplace(key, runs_.size());
  if (is_new) {
    runs_.push_back({layout_for(interval), human_run_name(interval),
                     interval.first.wall ? "Times are " + human_zone(interval.first.zone) : ""});
  }
  RunRows& run = runs_[place->second];
  run.rows.push_back(row_of(metrics, interval, run.layout));
}

// The largest share is not known beforehand, so each character is one point.
void IntervalTable::write_live(const MetricRow& metrics, const Run& interval) {
  const bool is_first = !live_table_;
  if (is_first) live_table_ = new_table(live_layout_ = layout_for(interval));
  Row row = row_of(metrics, interval, live_layout_);
  const auto full_pct = static_cast<double>(std::max<std::size_t>(live_layout_.bar_width, 1));
  row.cells.push_back({share_bar(row.paused_pct.value_or(0) / full_pct, live_layout_.bar_width)});
  row.cells.push_back({row.remark.append(interval.label.view())});
  live_table_->add_row(std::move(row.cells));
  live_table_->write_and_clear(out_, style_, is_first && header_);
}

void IntervalTable::write_run(RunRows& run) {
  const double most = std::ranges::max(run.rows, {}, &Row::paused_pct).paused_pct.value_or(0);
  TextTable table = new_table(run.layout);
  for (Row& row : run.rows) {
    row.cells.push_back(
        {most > 0 ? share_bar(row.paused_pct.value_or(0) / most, run.layout.bar_width) : ""});
    row.cells.push_back({std::move(row.remark)});
    table.add_row(std::move(row.cells));
  }
  if (header_) {
    write_title(out_, run.title, run.about, style_);
    out_ << '\n';
  }
  table.write(out_, style_, header_);
}

void IntervalTable::write_held_runs() {
  for (RunRows& run : runs_) {
    if (std::exchange(has_written_, true)) out_ << '\n';
    write_run(run);
  }
  runs_.clear();
  places_.clear();
  rows_held_ = 0;
}

}  // namespace gcconv
