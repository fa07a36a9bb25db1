// What one JVM's run has in both styles of log, beyond any other runtime's.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "model/runtimes/hotspot/settings.h"
#include "parsers/hotspot/jvm_date.h"
#include "parsers/hotspot/log_line.h"
#include "parsers/reading.h"
#include "parsers/text/runs/text_run.h"

namespace gcconv::hotspot {

struct LogRun : TextRun {
  // `host` and `pid` are what the lines' own decorators say, if anything.
  LogRun(Reading& source, Format format, const Origin& origin, std::string_view host = {},
         std::optional<Count> pid = {});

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

  // As TextRun::is_repeat, for the record with these `figures` on a line stamped `logged`. Each
  // kind of record has a Progress of its own, as the kinds are not in order among each other.
  bool is_repeat(const Stamp& logged, const std::optional<GcId>& id, Fingerprint figures,
                 Progress& of_its_kind, bool can_be_equal = false);

  void sample(SampleName kind, double value, const Stamp& at, std::optional<GcId> id,
              Name detail = {}) const {
    sink->on_sample({.start = at, .gc_id = id, .kind = kind, .detail = detail, .value = value});
  }

  // Warns if the clock fell back.
  void check_clock() { clock.report_falling_back(reading, line_number); }

  // Works out from the lines so far which records the log would hold.
  void update_coverage();
  void finish();

  const Wants wants;
  std::optional<Bytes> allocated_by_exit;  // since the last collection, by a printout of the heap
  Settings settings;

  Count line_number = 0;          // of the line being read
  std::string_view date_on_line;  // as the JVM wrote it
  JvmDate latest_date;            // of a unified log; JDK 8's is read before its run is known
  bool announced = false;         // the header that comes with GC logging was seen
  bool has_pauses = false;
  bool has_stalls = false;  // or a report that would list them
  bool has_cycles = false;
  bool has_complete_cycles = false;
  Count ids_seen = 0;

 private:
  void report_held_line();

  Fingerprint identity_;  // its label and pid, as far as they were known from the start
  std::optional<Diagnostic> unrecognized_;
};

inline void LogRun::update_coverage() {
  Coverage& covers = info.covers;
  // ZGC logs its cycles under "gc" and its pauses under "gc+phases", so it can have one alone.
  const bool quiet = !has_cycles && announced;
  covers.failures = covers.pauses = has_pauses || quiet;
  // A log with details of several collections and the end of none lacks the plain "gc" tag.
  covers.cycles = has_complete_cycles || announced || ids_seen < 3;
  // Shenandoah holds up allocating threads too, but says so only with the tags gc+stats.
  covers.stalls =
      has_stalls || (info.collector != kShenandoah && covers.cycles && (has_cycles || quiet));
}

// Beside an uptime, a date's day, hour and minute are enough, and so are the figures that a message
// ends in. That much is quicker to take than all of it.
using TextPart = std::array<std::int64_t, 2>;
inline Fingerprint fingerprint_of_start(std::string_view text) {
  TextPart start{};
  if (text.size() < sizeof start) return fingerprint_of(text);
  std::memcpy(start.data(), text.data(), sizeof start);
  return fingerprint_of({start[0], start[1]});
}
inline Fingerprint fingerprint_of_end(std::string_view text) {
  return fingerprint_of_start(text.substr(text.size() - std::min(text.size(), sizeof(TextPart))));
}

[[gnu::always_inline]] inline bool LogRun::is_repeat(const Stamp& logged,
                                                     const std::optional<GcId>& id,
                                                     Fingerprint figures, Progress& of_its_kind,
                                                     bool can_be_equal) {
  Sighting record{.order = logged.elapsed ? clock.reading_at(*logged.elapsed).count() : id,
                  .can_be_equal = can_be_equal};
  const Fingerprint date = date_on_line.empty() ? 0 : fingerprint_of_start(date_on_line);
  // One copy of a log may be in an envelope and another not, so the envelope's time is left out
  // wherever the figures are telling without it.
  const bool leaves_out_time =
      !info.elapsed_is_uptime && date == 0 && !can_be_equal && is_enveloped();
  record.fingerprint =
      fingerprint_of({leaves_out_time ? id.value_or(0) : record.order.value_or(0), id.value_or(0)},
                     identity_ ^ figures ^ date);
  return link().is_repeat(record, of_its_kind);
}

}  // namespace gcconv::hotspot
