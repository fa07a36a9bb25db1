// Turns the records of one JVM into pauses and cycles.
#pragma once

#include <optional>

#include "parsers/hotspot/assembler.h"
#include "parsers/hotspot/jdk8/record.h"
#include "parsers/hotspot/shenandoah.h"

namespace gcconv::hotspot::jdk8 {

class Jvm {
 public:
  Jvm(Reading& reading, const Origin& origin) : run_(reading, kJdk8Log, origin) {}

  LogRun& run() { return run_; }
  Assembler& assembler() { return assembler_; }
  ShenandoahCycles& shenandoah() { return shenandoah_; }

  // Whether a line with this time may have been read before. One thread stamps every pause, so
  // their order is sure.
  bool goes_back_at(const LineTime& time) const {
    const std::optional<WallTime>& last_date = run_.info.last.wall;
    return (time.uptime && time.uptime < latest_start_) || run_.clock.goes_back_at(time) ||
           (time.wall && last_date && *time.wall + kJitter < *last_date);
  }

  std::optional<Nanos> latest_start() const { return latest_start_; }

  // A whole record, and the record that was nested in it, if any.
  void end_record(Record& record, Record* nested);
  // A record whose end never came.
  void abandon(const Record& record, bool in_mid_run);
  // Shenandoah's "[Pause Init Mark, start]". The whole record follows on a later line.
  void announce(const Record& record);

  // The concurrent phases of CMS and G1.
  void begin_phase(Name name);
  void end_phase(Name name, std::optional<GcId> id, const Stamp& end, Nanos duration);
  void abort_marking();

  // Sizes of Metaspace, or of the permanent generation, that follow a record.
  void metaspace(const Occupancy& sizes);

 private:
  PauseTitle title_of(const Record& record);
  std::string_view words_for(const Record& record);
  void end_shenandoah(const Record& record);
  void end_pause(Record& record, const PauseTitle& title);
  void advance_cycle(Record& record, const PauseTitle& title);
  void take_over_from_cms(const Record& full);
  OpenCycle* marking() { return assembler_.find(Generation::kOld, std::nullopt); }
  OpenCycle* join_marking(std::optional<GcId> id, const Stamp& seen);
  void check_order(const Record& record);

  LogRun run_;
  Assembler assembler_{run_};
  PauseTitles titles_{run_.reading};
  ShenandoahCycles shenandoah_{run_, assembler_};

  std::optional<Nanos> latest_start_;  // of a pause
  Nanos latest_duration_{};
  bool logs_phases_ = false;  // CMS does so only with PrintGCDetails
  bool logs_starts_ = false;  // Shenandoah then stamps a whole record at its end
  bool cleaning_ = false;     // G1's cycle is in its concurrent cleanup
};

}  // namespace gcconv::hotspot::jdk8
