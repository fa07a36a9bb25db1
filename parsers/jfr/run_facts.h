// What a recording says about its JVM as a whole, and about which events it would hold.
#pragma once

#include <cstdint>
#include <optional>

#include "model/records/records.h"
#include "parsers/jfr/event.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

struct JvmIdentity {
  std::optional<Count> pid;  // absent from the first JDKs with this format
  std::optional<std::int64_t> start_ms;

  static JvmIdentity of(const Event& information) {
    return {information.number("pid"), information.number("jvmStartTime")};
  }
  bool operator==(const JvmIdentity&) const = default;
};

// Whether a recording with this event makes a run. Heap summaries alone do not: profilers write
// those into recordings of their own, with no word of the collections.
bool is_gc_data(EventType type);

class RunFacts {
 public:
  void declare(const EventTypes& declared) { declared_ |= declared; }
  void observe(const Event& event, Reading& reading);

  bool has_gc_data() const;
  bool saw(EventType type) const { return seen_[index_of(type)]; }
  Collector collector() const;
  const std::optional<JvmIdentity>& identity() const { return identity_; }

  // Whether the settings, where the recording states them, leave out some events of this type.
  bool filters(EventType type) const { return (off_ | thresholded_)[index_of(type)]; }

  // Fills in all but the run's id, format and times.
  void describe(Run& run) const;

 private:
  void observe_setting(const Event& setting);
  bool would_hold(EventType type) const;

  EventTypes declared_;
  EventTypes seen_;
  EventTypes off_;
  EventTypes thresholded_;
  bool has_activity_ = false;
  Collector named_;
  Collector likely_;
  bool configured_serial_ = false;
  std::optional<JvmIdentity> identity_;
  Name version_;
  std::optional<Bytes> heap_max_;
  std::optional<Nanos> pause_goal_;
};

}  // namespace gcconv::jfr
