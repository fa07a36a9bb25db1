// One JVM's lifetime in a log: its identity, its clock and its sink.
#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "model/analysis/core/heap_flow.h"
#include "model/runtimes/hotspot/settings.h"
#include "parsers/hotspot/log_line.h"
#include "parsers/reading.h"
#include "parsers/run_losses.h"
#include "parsers/text/run_clock.h"

namespace gcconv::hotspot {

struct LogRun {
  LogRun(Reading& source, Format format, const Origin& origin);
  LogRun(const LogRun&) = delete;
  LogRun& operator=(const LogRun&) = delete;

  // Names the collector, unless it is known.
  void suggest(Collector collector) {
    if (!info.collector.known()) info.collector = collector;
  }

  Position position() const { return {.file = reading.file(), .line = line_number}; }

  // Counts a line as GC output that was not understood. That is reported only at the next such line
  // or when the input rests, since the line after it may yet turn out to be the rest of it.
  void unrecognized(const Line& line, bool may_be_pause);
  void take_back_unrecognized(Count line);
  void report_unrecognized() {
    if (unrecognized_) report_held_line();
  }
  // The input ends, or has a gap, in the middle of something.
  void cut_off(std::string_view what, const Position& where);
  // The run goes on, but the pause that began at `where` has no end.
  void pause_without_end(const Position& where);
  // The lines around it show that a pause is not in the log.
  void missing_pause(GcId id, std::optional<Nanos> since);

  // Remembers a pause or safepoint by its time and `figures`, and returns whether it came just
  // before. Warns if so. `latest` is the time of the previous one of its kind. If real
  // records `can_be_equal`, one is a repeat only in a log that has had others.
  bool is_repeat(const Stamp& time, const std::optional<GcId>& id, Fingerprint figures,
                 Nanos& latest, bool can_be_equal);
  void report_repeat();

  void sample(SampleName kind, double value, const Stamp& at, std::optional<GcId> id,
              Name detail = {}) const {
    sink->on_sample({.start = at, .gc_id = id, .kind = kind, .detail = detail, .value = value});
  }

  // For a line that has no time of its own.
  void mark(MarkerKind kind, const Line& line) const {
    sink->on_marker({.start = info.last, .kind = kind, .where = {reading.file(), line.number}});
  }

  // Warns if the clock fell back.
  void check_clock() { clock.report_falling_back(reading, line_number); }

  // Works out from the lines so far which records the log would hold.
  void update_coverage();
  void finish();

  Reading& reading;
  const Wants wants;
  Run info;
  RunClock clock{info};
  RunLosses losses{reading, info};
  AllocationMeter allocation;
  std::optional<Bytes> allocated_by_exit;  // since the last collection, by a printout of the heap
  Settings settings;
  std::unique_ptr<RunSink> sink;
  Count line_number = 0;   // of the line being read
  bool announced = false;  // the header that comes with GC logging was seen
  bool has_pauses = false;
  bool has_stalls = false;
  bool has_cycles = false;
  bool has_complete_cycles = false;
  Count ids_seen = 0;

 private:
  void report_held_line();

  RecordMemory& memory_;
  Count first_pid_;  // as far as was known from the start
  std::optional<Diagnostic> unrecognized_;
};

inline void LogRun::update_coverage() {
  Coverage& covers = info.covers;
  // ZGC logs its cycles under "gc" and its pauses under "gc+phases", so it can have one alone.
  const bool quiet = !has_cycles && announced;
  covers.failures = covers.pauses = has_pauses || quiet;
  // A log with details of several collections and the end of none lacks the plain "gc" tag.
  covers.cycles = has_complete_cycles || announced || ids_seen < 3;
  // Shenandoah does hold up allocating threads, but logs no line for it.
  covers.stalls =
      has_stalls || (info.collector != kShenandoah && covers.cycles && (has_cycles || quiet));
}

inline bool LogRun::is_repeat(const Stamp& time, const std::optional<GcId>& id, Fingerprint figures,
                              Nanos& latest, bool can_be_equal) {
  // Only a time that is on the line itself is the same when the line comes again. With neither that
  // nor an id, two equal records may well both be real.
  const bool has_own_time = time.elapsed && (info.elapsed_is_uptime || time.wall);
  if (!has_own_time && (!id || time.elapsed)) return false;
  const Nanos moment = !has_own_time            ? Nanos(*id)
                       : info.elapsed_is_uptime ? *time.elapsed
                                                : time.wall->time_since_epoch();
  const Fingerprint record = fingerprint_of({moment.count(), id.value_or(0), first_pid_}) ^ figures;
  if (moment <= latest && (!can_be_equal || memory_.saw_repeat) && memory_.had_lately(record)) {
    report_repeat();
    return true;
  }
  latest = std::max(latest, moment);
  memory_.add(record);
  return false;
}

}  // namespace gcconv::hotspot
