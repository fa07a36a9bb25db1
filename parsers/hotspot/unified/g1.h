// The lines of a unified log that only G1 writes.
#pragma once

#include <utility>

#include "parsers/hotspot/assembler.h"
#include "parsers/hotspot/unified/message.h"

namespace gcconv::hotspot {

// Each method returns whether it understood the line.
class G1Lines {
 public:
  G1Lines(LogRun& run, Assembler& assembler) : run_(run), assembler_(assembler) {}

  void set_region_size(Bytes size) {
    if (size <= kGiB) region_size_ = size;
  }

  // The lines that list a pause's phases and regions. They are over half of a log, so they are
  // tried before all others.
  bool detail(const Message& message);
  // At the end of a pause. Where the log lacks the header with the regions' size, the heap shows
  // it.
  void size_humongous_by(const Occupancy& heap, const std::optional<GcId>& id) {
    constexpr int kKindsOfRegion = 4;
    if (unsized_.lines == kKindsOfRegion && unsized_.id == id && heap.before)
      size_humongous_regions(*heap.before);
  }
  // "Concurrent Mark Cycle" and its kin, with or without a duration.
  bool marking_cycle(const Message& message);
  // Call at each pause. A cycle that ends without its pauses and without a full collection was
  // given up as the JVM exited, so they are missing only if the log goes on.
  void report_cycle_that_lacked_pauses() {
    if (lacked_pauses_)
      run_.missing_pause(*std::exchange(lacked_pauses_, std::nullopt), lacked_since_);
  }
  // PLAB, IHOP, MMU and tenuring figures, most of them at debug level.
  bool tuning_figures(const Message& message);

 private:
  struct UnsizedRegions {
    std::optional<GcId> id;
    int lines = 0;
    Count all_before = 0;
    std::pair<Count, Count> humongous;  // before and after
  };

  bool usual_phase(Name name, Cursor in, const Message& message);
  // `in` is at the counts of a line such as "Eden regions: 8->0(9)".
  bool regions(Space space, Cursor in, const Message& message);
  void size_humongous_regions(Bytes heap_before);
  bool mmu(Cursor in, const Message& message);
  void add_up_copied(Cursor in, const Message& message);
  bool tenuring(Cursor in, const Message& message);

  LogRun& run_;
  Assembler& assembler_;
  std::optional<Bytes> region_size_;
  UnsizedRegions unsized_;
  std::optional<GcId> lacked_pauses_;
  std::optional<Nanos> lacked_since_;  // the start of that cycle
  Total<Bytes> copied_;
  Count plab_lines_ = 4;  // of the current pause
};

}  // namespace gcconv::hotspot
