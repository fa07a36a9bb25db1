#include "parsers/hotspot/log_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gcconv::hotspot {

LogRun::LogRun(Reading& source, Format format, const Origin& origin, std::string_view host,
               std::optional<Count> pid)
    : TextRun(source, origin,
              {.format = format, .runtime = &kProfile, .pid = pid, .label = source.intern(host)}),
      wants(source.wants()),
      identity_(fingerprint_of({info.pid.value_or(0)}, fingerprint_of(info.label.view()))) {
  progress = Progress(kJitter.count());
}

void LogRun::unrecognized(const Line& line, bool may_be_pause) {
  if (!line.terminated) {
    if (may_be_pause) losses.break_off(info.last, at(line));
    return cut_off("a line", at(line));
  }
  report_unrecognized();
  ++info.unrecognized_lines;
  // A file's first line may be the end of one that was cut.
  const bool loses_pause = may_be_pause && (line.number > 1 || line.text.starts_with('['));
  unrecognized_ = {loses_pause ? Problem::kLostPause : Problem::kUnrecognized, at(line),
                   describe_unread(loses_pause ? "a pause" : "GC output", line.text)};
}

void LogRun::take_back_unrecognized(Count line) {
  if (!unrecognized_ || unrecognized_->where.line != line) return;
  unrecognized_.reset();
  --info.unrecognized_lines;
}

void LogRun::report_held_line() {
  Diagnostic due = *std::exchange(unrecognized_, std::nullopt);
  if (due.problem == Problem::kLostPause) losses.lose_pause(due.where);
  reading.report_at(due.problem, due.where, std::move(due.message));
}

void LogRun::pause_without_end(const Position& where) {
  losses.lose_pause(where);
  if (where.file != reading.file()) return cut_off("a pause", where);
  report_unrecognized();
  reading.report(Problem::kLostPause,
                 "a pause is cut off, and the log goes on without its end; it was left out",
                 where.line);
}

void LogRun::missing_pause(GcId id, std::optional<Nanos> since) {
  if (info.dropped_messages > 0) return;
  losses.lose_pause(position(), since);
  reading.report(
      Problem::kGap,
      fmt::format("a pause of GC({}) is missing, so throughput looks better than it was", id),
      line_number);
}

void LogRun::cut_off(std::string_view what, const Position& where) {
  reading.report_cut_off(what, where.file == reading.file() ? where.line : std::nullopt);
}

void LogRun::finish() {
  report_unrecognized();
  check_clock();
  update_coverage();
  if (allocated_by_exit) allocation.add(*allocated_by_exit);
  info.allocated_after_last_cycle = allocation.take();
  info.covers.allocation_to_end = allocated_by_exit.has_value();
  // It copies objects while the program allocates, and the heap grows by both.
  if (info.collector == kShenandoah) info.allocation_bound = Bound::kEstimate;
  send_losses();
  settings.send_to(*sink, info);
  sink->finish(info);
}

}  // namespace gcconv::hotspot
