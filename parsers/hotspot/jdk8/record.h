// What the text of one JDK 6 to 8 record says, from its "[GC" to its "secs]".
#pragma once

#include <cstdint>
#include <optional>

#include "model/records/records.h"

#include "parsers/hotspot/pause_title.h"
#include "parsers/hotspot/phase_list.h"
#include "parsers/text/line_time.h"

namespace gcconv::hotspot::jdk8 {

// The words that open a record.
enum class Heading : std::uint8_t {
  kGc,               // "[GC": young, full or one of CMS's two pauses, as the rest will show
  kFullGc,           // "[Full GC"
  kG1Pause,          // "[GC pause"
  kG1Remark,         // "[GC remark"
  kG1Cleanup,        // "[GC cleanup"
  kShenandoahPause,  // "[Pause Init Mark"
  kShenandoahPhase,  // "[Concurrent marking"
};

// What the text inside a record has shown.
struct Signs {
  bool young = false;  // the bracket of a generation
  bool old = false;
  bool occupancy = false;  // "33732K(64512K)", with no arrow
  bool initial_mark = false;
  bool remark = false;
  bool mixed = false;
  Failure failure = Failure::kNone;
};

struct Record {
  Heading heading = Heading::kGc;
  Name cause;
  PauseTitle title;  // Shenandoah's only; of a concurrent phase, just its words as the name
  Stamp start;
  LineTime logged;  // the JVM's own stamp, if it wrote one
  std::optional<GcId> id;
  Position where;
  Nanos duration{};

  Signs signs;
  Occupancy heap;
  Occupancy young;
  Occupancy old;
  Occupancy metaspace;
  PhaseList phases;

  bool is_shenandoah() const {
    return heading == Heading::kShenandoahPause || heading == Heading::kShenandoahPhase;
  }

  // Forgets what was inside the brackets, and keeps the memory of the phases.
  void clear_content() {
    cause = {};
    signs = {};
    heap = young = old = metaspace = {};
    phases.clear();
  }
};

}  // namespace gcconv::hotspot::jdk8
