// One entry of an hs_err file's GC Heap History: the heap just before or after a collection.
#pragma once

#include <optional>
#include <string_view>

#include "model/records/records.h"

namespace gcconv::fragments {

struct HeapEvent {
  struct Size {
    std::optional<Bytes> used;
    std::optional<Bytes> committed;
  };

  Nanos uptime{};
  bool is_before = false;
  Position where;

  std::optional<Count> collections;  // since the JVM started
  std::optional<Count> full_collections;
  Collector collector;
  Size whole;  // G1, ZGC and Shenandoah give this, and the others the next two
  Size young;
  Size old;
  Size metaspace;
  std::optional<Bytes> heap_max;
  std::optional<Count> eden_percent;
  std::optional<Count> survivor_percent;

  Size heap() const;
};

// Null unless `text` is the first line of an event, from "Event: " on.
std::optional<HeapEvent> scan_heap_event(std::string_view text);
// Adds to `event` what one of its further lines tells.
void read_heap_event_line(std::string_view text, HeapEvent& event);

}  // namespace gcconv::fragments
