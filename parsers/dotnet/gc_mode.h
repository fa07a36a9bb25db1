// Whether a process runs workstation or server GC.
#pragma once

#include <cstdint>
#include <optional>

#include "model/runtimes/dotnet/profile.h"

namespace gcconv::dotnet {

// No event says it outright. The start-up flag is only what was asked for: with one CPU the runtime
// uses workstation GC all the same, and a trace of a running process has the flag only at its end.
// One heap is no sign either, as a server under DATAS can stay at one. What tells is who does the
// work. Under workstation GC the thread that needs a collection stops the others itself, and under
// server GC it hands that to a thread of the collector.
class GcMode {
 public:
  void note_flag(bool server) { asked_for_server_ = server; }
  void note_heaps(std::uint32_t heaps) { (heaps > 1 ? has_several_heaps_ : had_one_heap_) = true; }
  // At the start of a GC whose triggering thread is known.
  void note_suspender(bool is_triggering_thread) {
    (is_triggering_thread ? collects_itself_ : hands_over_) = true;
  }

  // By the surest sign so far.
  Collector collector() const {
    if (has_several_heaps_) return kServerGc;
    if (collects_itself_) return kWorkstationGc;
    if (hands_over_ || asked_for_server_ == true) return kServerGc;
    return asked_for_server_ == false || had_one_heap_ ? Collector(kWorkstationGc) : Collector();
  }

 private:
  bool has_several_heaps_ = false;
  bool collects_itself_ = false;
  bool hands_over_ = false;
  std::optional<bool> asked_for_server_;
  bool had_one_heap_ = false;
};

}  // namespace gcconv::dotnet
