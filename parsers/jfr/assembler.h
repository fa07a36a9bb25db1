// Makes one run out of the events of one JVM, from either reader.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/records/sink.h"
#include "model/runtimes/hotspot/settings.h"
#include "parsers/jfr/clock.h"
#include "parsers/jfr/event.h"
#include "parsers/jfr/run_facts.h"
#include "parsers/jfr/safepoints.h"
#include "parsers/jfr/timeline.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

// The pauses of a concurrent cycle are written only when it ends, which can be chunks later. So
// events are held, by GC id, until no earlier pause is to be expected.
class Assembler {
 public:
  // The newest collections are always held, as a cycle may be running that no event has shown yet.
  // Heap summaries show every cycle but one that began before the recording, so fewer do then.
  static constexpr std::size_t kHeldCollections = 4096;
  static constexpr std::size_t kHeldWithSummaries = 128;
  // Past this, records are handed over even though a cycle is known to be running. A collection
  // counts as so many events as take the same memory.
  static constexpr std::size_t kMaxHeldEvents = 500'000;

  Assembler(Reading& reading, Format format)
      : reading_(reading), run_{.format = format, .runtime = &hotspot::kProfile} {}
  Assembler(const Assembler&) = delete;  // its sink refers to run_
  Assembler& operator=(const Assembler&) = delete;

  // A part is a chunk, or as many events of a JSON file as are handled at once. `from` and `to`
  // are the time that it covers, and `declared` the events that its JVM knows.
  void begin_part(const TimeBase& base, Nanos from, Nanos to, const EventTypes& declared);

  // Takes the events of a part in the order of their starts, and moves from them.
  void add(Event& event);

  // After the part's events. This opens a run even if there is no GC data.
  void add(Allocation& allocation, Nanos time);
  void add_explicit_gc(Name caller, Nanos time);
  bool has_gc_data() const { return facts_.has_gc_data(); }

  // The recording has nothing on this time.
  void add_gap(Nanos from, Nanos to);

  const std::optional<JvmIdentity>& identity() const { return facts_.identity(); }

  // Opens no run if there was no GC data and no allocation.
  void finish();

 private:
  using Events = std::vector<Event>;
  struct Held {
    Events events;
    Nanos start = Nanos::max();  // of the first event
    Nanos end = Nanos::min();    // of the GarbageCollection event
    std::optional<Bytes> sampled_before;
  };

  RunSink& sink();
  void describe_run();
  void describe_allocation();
  void mark(MarkerKind kind, const Event& event);
  void route(Event& event);
  void hold(Event& event);
  std::size_t held() const;

  std::size_t always_held() const;
  Nanos start_of_newest_collections() const;
  Nanos start_of_running_cycles() const;
  void make_room();
  void release(Nanos frontier);
  void release_id(Held& held);
  void release_collection(std::span<const Event> events, const Held& held);
  void claim_pages(const Event& whole, std::span<const Event> events);
  void report_limits_of_recording();

  Reading& reading_;
  Run run_;
  std::unique_ptr<RunSink> sink_;
  RunFacts facts_;
  hotspot::Settings settings_;
  SampledAllocation sampled_;
  Clock clock_;
  Nanos first_ = Nanos::max();
  Nanos last_{};
  Nanos now_{};  // the start of the event that was added last

  std::map<GcId, Held> by_id_;
  std::size_t next_release_ = 2 * kHeldWithSummaries;  // at this many ids
  std::vector<Events> spare_;                          // empty, but with room
  std::size_t held_by_id_ = 0;
  std::multimap<Nanos, Event> pages_;  // by start, until their collection is known
  SafepointJoiner safepoints_;
  Timeline timeline_;
  bool pauses_missing_ = false;
};

[[noreturn]] void throw_no_gc_events();

}  // namespace gcconv::jfr
