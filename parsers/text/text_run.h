// One process's lifetime in a log whose records need little assembling.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "model/analysis/core/heap_flow.h"
#include "parsers/reading.h"
#include "parsers/run_losses.h"
#include "parsers/text/line_parser.h"
#include "parsers/text/run_clock.h"

namespace gcconv {

class TextRun {
 public:
  // `identity` has the format, the runtime and whatever else is known. The envelope fills it in.
  TextRun(Reading& reading, const Origin& origin, const Run& identity);
  TextRun(const TextRun&) = delete;
  TextRun& operator=(const TextRun&) = delete;

  // For the time that the current line gives.
  Stamp stamp(const LineTime& time) { return clock_.stamp(origin_.complete(time)); }
  // The start of what lasted `duration` up to `end`. The run is widened to hold it.
  Stamp start_of(const Stamp& end, Nanos duration);
  Stamp start_of(const LineTime& end, Nanos duration) {
    clock_.begins_before_first_line(duration);
    return start_of(stamp(end), duration);
  }
  Position at(const Line& line) const { return {reading_.file(), line.number}; }

  void sample(SampleKind kind, double value, const Stamp& time, std::optional<GcId> id = {}) {
    sample_.start.set(time);
    sample_.gc_id = id;
    sample_.kind = kind;
    sample_.value = value;
    sink->on_sample(sample_);
  }
  // A pause of `cycle`, named as that is unless `name` is given.
  void send_pause(const Cycle& cycle, const Stamp& start, Nanos duration, Name name = {});
  void send_pause(const Pause& pause) {
    file_of_last_pause_ = pause.where.file;
    losses.before_pause(pause.start, *sink);
    sink->on_pause(pause);
  }
  // For a cycle with one pause: sends both, with the heap's growth as allocation if none is stated.
  void send_with_pause(Cycle& cycle, const Stamp& pause_start, Nanos paused);
  void mark(MarkerKind kind, const Line& line) const {
    sink->on_marker({.start = info.last, .kind = kind, .where = at(line)});
  }

  // Records are missing between `since` and `next`, which the numbers on `line` show. Between two
  // files of a set that is a gap, which is no running time.
  void report_missing(const Stamp& since, const Stamp& next, std::optional<Count> collections,
                      const Line& line);
  void report_unread(const Line& line);
  void report_repeat(const Line& line) const;
  void finish();

  Run info;
  RunLosses losses;
  AllocationMeter allocation;
  std::unique_ptr<RunSink> sink;

 private:
  Reading& reading_;
  const Origin& origin_;
  RunClock clock_{info};
  Name file_of_last_pause_;
  // Kept, as they are large and most of each stays the same.
  Pause pause_;
  Sample sample_;
};

}  // namespace gcconv
