// What grows outside a JVM's heap, by the samples of a recording.
//
// Direct buffers, threads and the categories of native memory tracking are counted apart from the
// heap. The resident size has all else too, but also as much of the heap as was ever touched, which
// lies between what was in use and what is committed. So its rise is sure only beyond what the
// untouched part of the heap could explain. It also counts mapped files, which the kernel can drop.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/analysis/core/analyses.h"
#include "model/analysis/core/threshold.h"
#include "model/analysis/liveset/stretch.h"
#include "model/analysis/process/outside_heap.h"
#include "model/records/name.h"

namespace gcconv::hotspot {

inline constexpr Threshold kMoreThreads{"rise_threads", Past::kFrom, 100,
                                        "Or there are this many more threads"};

struct NativePart {
  enum class Kind : std::uint8_t { kDirectBuffers, kThreads, kCategory };
  Kind kind = Kind::kCategory;
  Name category;
  Stretch rise;  // of threads, a MiB for each
};

// The process's size, or else its container's, less the heap in use.
struct ProcessRise {
  Stretch rise;
  bool is_containers = false;
  bool may_be_heap = false;
  Bytes first_total = 0;  // with the heap
  Bytes last_total = 0;
};

struct NativeGrowth {
  std::vector<NativePart> parts;  // the fastest first, and none that repeats another
  std::optional<ProcessRise> process;

  // Of those that are measured in bytes.
  double parts_bytes_per_second() const;
};

// For a run with a duration.
NativeGrowth find_native_growth(const Analyses& a);
bool has_resident_size_settled(const Analyses& a);

}  // namespace gcconv::hotspot
