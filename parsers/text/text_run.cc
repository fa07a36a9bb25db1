#include "parsers/text/text_run.h"

#include <fmt/format.h>

#include <algorithm>

namespace gcconv {

TextRun::TextRun(Reading& reading, const Origin& origin, const Run& identity)
    : info(identity), losses(reading, info), reading_(reading), origin_(origin) {
  if (!info.pid) info.pid = origin.pid;
  info.label = reading.intern(origin.label);
  sink = reading.open_run(info);
}

Stamp TextRun::start_of(const Stamp& end, Nanos duration) {
  // The stamp is rounded, and no process is older than its uptime.
  if (info.elapsed_is_uptime && end.elapsed) duration = std::min(duration, *end.elapsed);
  const Stamp start = end.shifted(-duration);
  clock_.cover(start, duration);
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

void TextRun::report_missing(const Stamp& since, const Stamp& next,
                             std::optional<Count> collections, const Line& line) {
  allocation.interrupt();
  const bool is_gap = !file_of_last_pause_.empty() && file_of_last_pause_ != reading_.file() &&
                      since.elapsed && next.elapsed > since.elapsed;
  sink->on_loss(Loss::between(since, next, is_gap ? LossKind::kGap : LossKind::kCollections,
                              collections, at(line)));
  reading_.report(Problem::kGap,
                  is_gap ? "part of the rotated set is missing; that time does not count"
                         : "collections are missing before this line, so totals are too low",
                  line.number);
}

void TextRun::report_unread(const Line& line) {
  if (!line.terminated) {
    losses.break_off(info.last, at(line));
    return reading_.report_cut_off("a line", line.number);
  }
  losses.lose_pause(at(line));
  ++info.unrecognized_lines;
  allocation.interrupt();
  constexpr std::size_t kShown = 100;
  reading_.report(
      Problem::kLostPause,
      fmt::format("left out a line that looks like a collection but was not understood: {}{}",
                  line.text.substr(0, kShown), line.text.size() > kShown ? "..." : ""),
      line.number);
}

void TextRun::report_repeat(const Line& line) const {
  reading_.report(Problem::kRepeated, "a part of the log stands twice; it counts once",
                  line.number);
}

void TextRun::finish() {
  clock_.report_falling_back(reading_);
  losses.finish(*sink);
  sink->finish(info);
}

}  // namespace gcconv
