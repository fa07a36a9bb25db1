#include "parsers/text/runs/text_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parsers/text/line_shape.h"

namespace gcconv {

std::string describe_unread(std::string_view what, std::string_view line) {
  return fmt::format(
      "left out a line that looks like {} but was not understood; it may be wrapped, or have other "
      "output in it. Its shape: {}",
      what, shape_of(line));
}

TextRun::TextRun(Reading& source, const Origin& origin, const Run& identity, Opens opens)
    : reading(source), info(identity), origin_(origin) {
  if (!info.pid) info.pid = origin.pid;
  if (!origin.label.empty()) info.label = reading.intern(origin.label);
  if (opens == Opens::kNow) open();
}

Stamp TextRun::start_of(const Stamp& end, Nanos duration) {
  // The stamp is rounded, and no process is older than its uptime.
  if (info.elapsed_is_uptime && end.elapsed) duration = std::min(duration, *end.elapsed);
  const Stamp start = end.shifted(-duration);
  clock.cover(start, duration);
  return start;
}

void TextRun::send_pause(const Cycle& cycle, const Stamp& start, Nanos duration, Name name) {
  pause_.start.set(start);
  pause_.duration = duration;
  pause_.gc_id = cycle.gc_id;
  pause_.kind = cycle.kind;
  pause_.name = name.empty() ? cycle.name : name;
  pause_.cause = cycle.cause;
  pause_.where = cycle.where;
  send_pause(pause_);
}

void TextRun::send_with_pause(Cycle& cycle, const Stamp& pause_start, Nanos paused) {
  pause_.heap = cycle.heap;
  send_pause(cycle, pause_start, paused);
  if (!cycle.allocated) {
    allocation.observe(cycle.heap);
    allocation.take_into(cycle.allocated);
  }
  cycle.pauses = 1;
  cycle.pause_time = paused;
  cycle.longest_pause = paused;
  sink->on_cycle(cycle);
}

void TextRun::note(const Shortage& shortage, const Line& line) {
  if (shortage.told != Shortage::Told::kInDying) return mark(shortage.kind, line);
  if (!death_)
    death_ = {
        .start = info.last, .kind = shortage.kind, .where = at(line), .reason = shortage.reason};
}

void TextRun::skip(std::optional<Count> collections) {
  allocation.interrupt();
  if (!skipped_) skipped_ = {.start = info.last, .count = collections};
}

void TextRun::report_skipped(const Pause& next) {
  const Loss skipped = *std::exchange(skipped_, std::nullopt);
  const bool is_gap = !file_of_last_pause_.empty() && file_of_last_pause_ != next.where.file &&
                      skipped.start.elapsed && next.start.elapsed > skipped.start.elapsed;
  sink->on_loss(Loss::between(skipped.start, next.start,
                              is_gap ? LossKind::kGap : LossKind::kCollections, skipped.count,
                              next.where));
  reading.report(Problem::kGap,
                 is_gap ? "part of the rotated set is missing; that time does not count"
                        : "collections are missing before this line, so totals are too low",
                 next.where.line);
}

void TextRun::report_unread(const Line& line) {
  if (!line.terminated) {
    losses.break_off(info.last, at(line));
    return reading.report_cut_off("a line", line.number);
  }
  losses.lose_pause(at(line));
  ++info.unrecognized_lines;
  allocation.interrupt();
  reading.report(Problem::kLostPause, describe_unread("a pause", line.text), line.number);
}

void TextRun::idle() {
  if (death_) sink->on_marker(*std::exchange(death_, std::nullopt));
}

void TextRun::finish() {
  send_losses();
  sink->finish(info);
}

void TextRun::send_losses() {
  idle();
  if (skipped_) report_skipped({.start = info.last, .where = {.file = reading.file()}});
  clock.report_falling_back(reading);
  losses.finish(*sink);
}

}  // namespace gcconv
