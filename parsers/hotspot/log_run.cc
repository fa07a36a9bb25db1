#include "parsers/hotspot/log_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gcconv::hotspot {

LogRun::LogRun(Reading& source, Format format, const Origin& origin)
    : reading(source),
      wants(source.wants()),
      info{.format = format,
           .runtime = &kProfile,
           .pid = origin.pid,
           .label = source.intern(origin.label)},
      sink(source.open_run(info)),
      memory_(*origin.memory),
      first_pid_(origin.pid.value_or(0)) {
  memory_.clear();
}

void LogRun::unrecognized(const Line& line, bool may_be_pause) {
  if (!line.terminated) {
    if (may_be_pause) losses.break_off(info.last, {reading.file(), line.number});
    return cut_off("a line", {reading.file(), line.number});
  }
  report_unrecognized();
  ++info.unrecognized_lines;
  constexpr std::size_t kShown = 100;
  const std::string_view shown =
      line.text.substr(line.text.size() - std::min(line.text.size(), kShown));
  // A file's first line may be the end of one that was cut.
  const bool loses_pause = may_be_pause && (line.number > 1 || line.text.starts_with('['));
  unrecognized_ = {loses_pause ? Problem::kLostPause : Problem::kUnrecognized,
                   {reading.file(), line.number},
                   fmt::format("left out a line that looks like {} but was not understood: {}{}",
                               loses_pause ? "a pause" : "GC output",
                               shown.size() < line.text.size() ? "..." : "", shown)};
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

void LogRun::report_repeat() {
  memory_.saw_repeat = true;
  reading.report(Problem::kRepeated,
                 "the log has its lines twice, as from two outputs; each pause counts once",
                 line_number);
}

void LogRun::cut_off(std::string_view what, const Position& where) {
  reading.report_cut_off(what, where.file == reading.file() ? where.line : std::nullopt);
}

void LogRun::finish() {
  report_unrecognized();
  if (info.first.wall &&
      std::exchange(memory_.previous_run_start, info.first.wall) == info.first.wall &&
      first_pid_ == 0) {
    reading.report(Problem::kRepeated,
                   "two runs start at the very same time; if the log was joined to a copy of "
                   "itself, its pauses count twice");
  }
  check_clock();
  update_coverage();
  if (allocated_by_exit) allocation.add(*allocated_by_exit);
  info.allocated_after_last_cycle = allocation.take();
  info.covers.allocation_to_end = allocated_by_exit.has_value();
  // It copies objects while the program allocates, and the heap grows by both.
  if (info.collector == kShenandoah) info.allocation_bound = Bound::kEstimate;
  losses.finish(*sink);
  settings.send_to(*sink, info);
  sink->finish(info);
}

}  // namespace gcconv::hotspot
