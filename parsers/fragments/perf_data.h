// The file hsperfdata_USER/PID, in which a running JVM keeps the counters that jstat shows.
#pragma once

#include <optional>
#include <string_view>

#include "parsers/fragments/jvm_counters.h"
#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::fragments {

// The file also has the JVM's command line and some properties. Those are never kept.
struct PerfData {
  static constexpr std::size_t kMaxSize = 2 * kMiB;  // the most that PerfDataMemorySize allows

  JvmCounters counters;
  Name version;
  std::optional<Bytes> heap_max;
  std::optional<WallTime> started;  // once the JVM is through its start-up
  bool allows_attach = true;
  bool is_whole = true;  // else these are from the entries before some damage
};

// Empty unless `file` starts like one.
std::optional<PerfData> scan_perf_data(std::string_view file);

bool sniff_perf_data(std::string_view head);
// As the totals of the JVM's whole life.
void read_perf_data(BufferedInput& input, Reading& reading);

}  // namespace gcconv::fragments
