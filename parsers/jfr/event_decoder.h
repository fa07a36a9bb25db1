// Decodes the wanted events of one chunk, by the layouts that its metadata gives them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/jfr/chunk_header.h"
#include "parsers/jfr/constant_pools.h"
#include "parsers/jfr/event.h"
#include "parsers/jfr/metadata.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

// The constructor and whatever takes a ByteCursor throw Malformed.
class EventDecoder {
 public:
  // One field to pass on the way through an event, and to keep if it has a spec.
  struct Step {
    const Field* field = nullptr;
    const FieldSpec* spec = nullptr;
    std::size_t number_index = 0;
    bool is_varint = false;
    std::map<std::uint64_t, Name> names;  // of the pool keys met so far
  };
  struct Plan {
    EventType type = EventType::kCollection;
    const Type* layout = nullptr;
    // The start is the first field, as in every JDK so far. It then has no step, and is read once.
    bool start_is_first = false;
    std::vector<Step> steps;
  };

  EventDecoder(const Metadata& metadata, TickRate ticks, Reading& reading);

  // The events that this chunk's JVM could have written.
  const EventTypes& declared() const { return declared_; }

  // Null for a type that is not wanted.
  Plan* plan_for(TypeId id) {
    return id < kLowIds ? plans_by_low_id_[static_cast<std::size_t>(id)] : find_plan(id);
  }

  // A hint that plan_for() may give null for this type from now on. Its plan stays valid.
  void stop_wanting(EventType type);

  // For stacks and names, which cost time and memory. Call it before the first checkpoint.
  void keep_all_pools() { pools_.keep_all(); }
  // The bytes must outlive the decoder.
  void add_checkpoint(ByteCursor body) { pools_.add_checkpoint(body); }

  const ConstantPools& pools() const { return pools_; }

  // Needs no checkpoint. The unit is the same for all events. Leaves in `body` what decode() needs.
  static std::int64_t take_start_ticks(ByteCursor& body, const Plan& plan) {
    return plan.start_is_first ? static_cast<std::int64_t>(body.varint())
                               : find_start_ticks(body, plan);
  }

  // Overwrites `event`. Returns the path of a field that was left out as impossible, if there was
  // one.
  std::string_view decode(std::int64_t start_ticks, ByteCursor body, Plan& plan, Event& event);

 private:
  static constexpr std::size_t kLowIds = 1024;  // the JVM numbers its own events from 2 upwards

  static std::int64_t find_start_ticks(ByteCursor body, const Plan& plan);
  void plan_fields(const Type& type, const std::string& prefix, Plan& plan);
  Plan* find_plan(TypeId id);

  bool read_field(ByteCursor& in, Step& step, Event& event);
  bool read_number(ByteCursor& in, const Step& step, Event& event);
  Name read_name(ByteCursor& in, Step& step);
  Nanos read_time(ByteCursor& in, const Field& field) const;
  Nanos to_span(std::int64_t value, const Field& field) const;

  TickRate ticks_;
  Reading& reading_;
  ConstantPools pools_;
  EventTypes declared_;
  std::map<TypeId, Plan> plans_;
  std::vector<Plan*> plans_by_low_id_;  // spares most records the search in plans_
  std::string text_;
};

}  // namespace gcconv::jfr
