// One JVM's lifetime in a log: its identity, its clock and its sink.
#pragma once

#include <memory>
#include <string_view>

#include "model/analysis/heap_flow.h"
#include "parsers/hotspot/log_line.h"
#include "parsers/reading.h"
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

  // Counts the current line as GC output that was not understood.
  void unrecognized(const Line& line);
  void cut_off(std::string_view what, const Position& where);

  void sample(SampleName kind, double value, const Stamp& at, std::optional<GcId> id,
              Name detail = {}) const {
    sink->on_sample({.start = at, .gc_id = id, .kind = kind, .detail = detail, .value = value});
  }

  void mark_out_of_memory(const Line& line) const {
    sink->on_marker({.start = info.last,
                     .kind = MarkerKind::kOutOfMemory,
                     .where = {reading.file(), line.number}});
  }

  // Warns if the clock fell back.
  void check_clock();

  void finish();

  Reading& reading;
  const Wants wants;
  Run info;
  RunClock clock{info};
  AllocationMeter allocation;
  std::unique_ptr<RunSink> sink;
  Count line_number = 0;   // of the line being read
  bool announced = false;  // the header that comes with GC logging was seen
  bool has_cycles = false;
  bool has_complete_cycles = false;
  Count ids_seen = 0;
};

}  // namespace gcconv::hotspot
