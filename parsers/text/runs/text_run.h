// One process's lifetime in a text log: its identity, its clock, its losses and its sink.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/analysis/core/heap_flow.h"
#include "parsers/reading.h"
#include "parsers/run_losses.h"
#include "parsers/shortages.h"
#include "parsers/text/line_parser.h"
#include "parsers/text/runs/run_clock.h"

namespace gcconv {

// The warning for a line that looks like `what`, but could not be read.
std::string describe_unread(std::string_view what, std::string_view line);

class TextRun {
 public:
  enum class Opens : std::uint8_t { kNow, kLater };

  // `identity` has the format, the runtime and whatever else is known. The envelope fills it in.
  TextRun(Reading& source, const Origin& origin, const Run& identity, Opens opens = Opens::kNow);
  TextRun(const TextRun&) = delete;
  TextRun& operator=(const TextRun&) = delete;
  void open() { sink = reading.open_run(info); }

  // See StreamLink::is_repeat.
  bool is_repeat(const Sighting& record) { return link().is_repeat(record, progress); }
  StreamLink& link() const { return *origin_.link; }

  // For the time that the current line gives.
  Stamp stamp(LineTime time) {
    reading.complete_zone(time);
    return clock.stamp(origin_.complete(time));
  }
  // The start of what lasted `duration` up to `end`. The run is widened to hold it.
  Stamp start_of(const Stamp& end, Nanos duration);
  Stamp start_of(const LineTime& end, Nanos duration) {
    clock.begins_before_first_line(duration);
    return start_of(stamp(end), duration);
  }
  Position at(const Line& line) const { return {reading.file(), line.number}; }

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
    if (skipped_) report_skipped(pause);
    death_.reset();
    file_of_last_pause_ = pause.where.file;
    losses.before_pause(pause.start, *sink);
    sink->on_pause(pause);
  }
  // For a cycle with one pause: sends both, with the heap's growth as allocation if none is stated.
  void send_with_pause(Cycle& cycle, const Stamp& pause_start, Nanos paused);

  // These are for a line that has no time of its own.
  void mark(MarkerKind kind, const Line& line) const {
    sink->on_marker({.start = info.last, .kind = kind, .where = at(line)});
  }
  void note(const Shortage& shortage, const Line& line);

  // Ids show that collections are missing from now until the next pause. Between two files of a set
  // that is a gap, which is no running time.
  void skip(std::optional<Count> collections);
  void report_unread(const Line& line);

  // The input has gone quiet.
  void idle();
  void finish();

  Reading& reading;
  Run info;
  RunClock clock{info};
  Progress progress;
  RunLosses losses{reading, info};
  AllocationMeter allocation;
  std::unique_ptr<RunSink> sink;

 protected:
  bool is_enveloped() const { return origin_.time.known(); }
  // With all else that waits for the run's end.
  void send_losses();

 private:
  void report_skipped(const Pause& next);

  const Origin& origin_;
  Name file_of_last_pause_;
  std::optional<Loss> skipped_;  // until its end is known
  std::optional<Marker> death_;  // until it is known that no collection follows
  // Kept, as they are large and most of each stays the same.
  Pause pause_;
  Sample sample_;
};

}  // namespace gcconv
