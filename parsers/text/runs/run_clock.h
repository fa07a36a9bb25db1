// One process's clock, as its log shows it.
#pragma once

#include <optional>

#include "model/records/records.h"
#include "model/records/run.h"
#include "parsers/text/line_time.h"

namespace gcconv {

class Reading;

// Threads stamp a line before they wait for the log's lock, so small steps back are normal.
inline constexpr Nanos kJitter = std::chrono::milliseconds(250);

// Turns the times on lines into Stamps, and keeps the run's first and last.
class RunClock {
 public:
  explicit RunClock(Run& run) : run_(run) {}

  // The stamp for `time`, which becomes part of the run.
  Stamp stamp(const LineTime& time);

  // Before the first stamp: the run's first record began this long before the line that tells of
  // it. Without an uptime, elapsed time then counts from there. Later calls change nothing.
  void begins_before_first_line(Nanos lead) { lead_ = lead; }

  // Widens the run to take in a stop that began before its first line, or ended after its last.
  void cover(const Stamp& start, Nanos duration);

  // What the line's own clock read at `elapsed`. Unlike that, it does not hang on earlier lines.
  Nanos reading_at(Nanos elapsed) const { return origin_ + elapsed; }

  // Whether `time` has an uptime too early to be this process's.
  bool restarted_by(const LineTime& time) const;

  // Whether `time` is earlier than the latest line's, by more than threads that log at once
  // explain.
  bool goes_back_at(const LineTime& time) const;

  // Warns if the clock fell back since the last call.
  void report_falling_back(Reading& reading, std::optional<Count> line = std::nullopt);

 private:
  enum class Basis : std::uint8_t { kNone, kUptime, kRelative, kWall };

  void begin(const LineTime& time);
  bool elapsed_at(const LineTime& time, Nanos& elapsed) const;
  void include(const Stamp& stamp);

  Run& run_;
  Basis basis_ = Basis::kNone;
  Nanos lead_{};
  Nanos origin_{};                       // the basis clock's reading when elapsed time was zero
  std::optional<WallTime> wall_origin_;  // for lines that have only some of the clocks
  Nanos latest_{};                       // the elapsed time on the latest line
  bool fell_back_ = false;
};

}  // namespace gcconv
