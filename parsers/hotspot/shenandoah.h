// Shenandoah's cycles. No line spans one, so they are told from their phases and pauses, which
// have the same names in unified logs and in the JDK 8 backport.
#pragma once

#include <string_view>

#include "parsers/hotspot/assembler.h"
#include "parsers/hotspot/shenandoah_stages.h"

namespace gcconv::hotspot {

class ShenandoahCycles {
 public:
  ShenandoahCycles(LogRun& run, Assembler& assembler) : run_(run), assembler_(assembler) {}

  // Whether `title`, which starts with "Concurrent ", can only be Shenandoah's.
  static bool owns_phase(std::string_view title);

  // What follows the word "Trigger".
  void trigger(std::string_view text);
  void upgraded_to_full();
  // A line of the report on pacing that follows each cycle.
  struct Pacing {
    Nanos held{};
    Nanos since_last_report{};
    std::string_view thread;  // empty for the lines that add the threads up
  };
  static std::optional<Pacing> scan_pacing(std::string_view text);
  void paced(const Pacing& pacing, const Stamp& logged);
  // Takes the figures of a line of the pacer or the heuristics, and returns whether it was one.
  bool figures(std::string_view text, std::optional<GcId> id);

  void end_pause(const PauseTitle& title, std::optional<GcId> id, const Stamp& start,
                 Nanos duration, const Occupancy& heap);
  void end_phase(std::string_view title, std::optional<GcId> id, const Stamp& start, Nanos duration,
                 const Occupancy& heap);

  // The concurrent cycle that lines without a generation belong to.
  OpenCycle* current() { return assembler_.find(lane_, std::nullopt); }

 private:
  OpenCycle* cycle_for(Generation generation, bool opens, std::optional<GcId> id,
                       const Stamp& start);
  void measure_allocation(std::optional<GcId> id, const Occupancy& heap);
  void leave_current(bool cancelled);

  LogRun& run_;
  Assembler& assembler_;
  Generation lane_ = Generation::kOld;
  bool in_cycle_ = false;  // lane_ holds the cycle that is running, not old marking
  ShenandoahStages stages_;
  std::optional<Nanos> last_start_;  // of a concurrent cycle
  Progress pacings_{kJitter.count()};
  Name trigger_;
  Name old_trigger_;
  bool is_generational_ = false;
  // Of the collection set that is about to be evacuated.
  std::optional<Bytes> set_garbage_;
  std::optional<Bytes> set_used_;
};

}  // namespace gcconv::hotspot
