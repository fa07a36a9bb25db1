// What the collector names in GarbageCollection and GCConfiguration events stand for.
#pragma once

#include <string_view>

#include "model/records/enums.h"
#include "model/records/name.h"

namespace gcconv::jfr {

struct CollectorName {
  std::string_view jfr_name;
  Collector collector;  // unknown where several collectors use the name
  CycleKind kind;
  Name cycle_name;  // as in a GC log
};

inline constexpr CollectorName kCollectorNames[] = {
    {"G1New", Collector::kG1, CycleKind::kYoung, "Pause Young"},
    {"G1Old", Collector::kG1, CycleKind::kOld, "Concurrent Mark Cycle"},
    {"G1Full", Collector::kG1, CycleKind::kFull, "Pause Full"},
    {"ParallelScavenge", Collector::kParallel, CycleKind::kYoung, "Pause Young"},
    {"ParallelOld", Collector::kParallel, CycleKind::kFull, "Pause Full"},
    {"DefNew", Collector::kUnknown, CycleKind::kYoung, "Pause Young"},
    {"ParNew", Collector::kUnknown, CycleKind::kYoung, "Pause Young"},
    {"SerialOld", Collector::kUnknown, CycleKind::kFull, "Pause Full"},
    {"ConcurrentMarkSweep", Collector::kCms, CycleKind::kOld, "Concurrent Mark Sweep"},
    {"Z", Collector::kZgc, CycleKind::kOld, "Garbage Collection"},
    {"ZGC Minor", Collector::kZgc, CycleKind::kYoung, "Minor Collection"},
    {"ZGC Major", Collector::kZgc, CycleKind::kOld, "Major Collection"},
    {"Shenandoah", Collector::kShenandoah, CycleKind::kOld, "Concurrent Cycle"},
    {"Shenandoah Young", Collector::kShenandoah, CycleKind::kYoung, "Concurrent Cycle"},
    {"Shenandoah Old", Collector::kShenandoah, CycleKind::kOld, "Concurrent Cycle"},
};

constexpr const CollectorName* find_collector_name(Name name) {
  for (const CollectorName& known : kCollectorNames) {
    if (name == known.jfr_name) return &known;
  }
  return nullptr;
}

constexpr Collector collector_named(Name name) {
  const CollectorName* known = find_collector_name(name);
  return known == nullptr ? Collector::kUnknown : known->collector;
}

}  // namespace gcconv::jfr
