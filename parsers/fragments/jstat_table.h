// The header and the rows of jstat's output.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/records/terms.h"
#include "model/records/units.h"

namespace gcconv::fragments {

// Counts and times are since the JVM started. What is "-" or has no column is unknown.
struct JstatRow {
  std::optional<Nanos> uptime;      // Timestamp
  std::optional<Count> young;       // YGC
  std::optional<Count> full;        // FGC
  std::optional<Count> concurrent;  // CGC, the pauses of concurrent cycles
  std::optional<Nanos> gc_time;     // GCT
  std::optional<Bytes> committed;   // S0C + S1C + EC + OC
  // jstat does not name the collector, but blank cells and causes can give it away.
  Collector collector;
  bool has_no_concurrent_cycles = false;  // CGC is "-", as under Serial and Parallel
};

class JstatTable {
 public:
  // Null unless `text` is a header.
  static std::optional<JstatTable> from_header(std::string_view text);

  // Null unless `text` is a whole row.
  std::optional<JstatRow> scan_row(std::string_view text) const;
  // Whether `text` starts with many of a row's cells.
  bool resembles_row(std::string_view text) const;

  enum class Column : std::uint8_t {
    kOther,
    kUptime,
    kSurvivorCapacity,
    kEdenCapacity,
    kOldCapacity,
    kEdenPercent,
    kYoungCount,
    kFullCount,
    kConcurrentCount,
    kGcTime,
  };

 private:
  bool has(Column column) const;

  std::vector<Column> columns_;  // those that hold numbers
  bool has_causes_ = false;      // two columns of words follow them
};

}  // namespace gcconv::fragments
