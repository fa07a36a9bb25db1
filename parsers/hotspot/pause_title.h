// What the words of a pause say about it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/records/records.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/reading.h"

namespace gcconv::hotspot {

// A pause's place in its cycle.
enum class Role : std::uint8_t {
  kWhole,  // the pause is the cycle
  kOpens,  // the first pause of a concurrent cycle
  kInside,
  kMarked,  // marking is over: Remark and Final Mark
  kCloses,  // after it, the cycle has done its work
};

struct PauseTitle {
  Name name;
  Name cause;
  Name type;
  Role role = Role::kWhole;
  CycleKind kind = CycleKind::kYoung;
  Failure failure = Failure::kNone;
  Collector collector;                           // where only one has such a pause
  Generation generation = Generation::kUnknown;  // Shenandoah's "(Young)" or "(Old)"
};

// Whether `text` starts with the name of a pause.
bool starts_with_pause_name(std::string_view text);

// Reads titles such as "Pause Young (Normal) (G1 Evacuation Pause)". A log repeats a handful of
// them, so each is taken apart once.
class PauseTitles {
 public:
  explicit PauseTitles(Reading& reading) : reading_(reading) {}

  // Null when the text is no known pause. Valid until the next call.
  const PauseTitle* find(std::string_view text);

 private:
  struct Entry {
    std::string text;
    PauseTitle title;
  };
  Reading& reading_;
  std::vector<Entry> known_;
};

}  // namespace gcconv::hotspot
