// The header and the rows of jstat's output.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "parsers/fragments/jvm_counters.h"

namespace gcconv::fragments {

class JstatTable {
 public:
  // Null unless `text` is a header.
  static std::optional<JstatTable> from_header(std::string_view text);

  // Null unless `text` is a whole row.
  std::optional<JvmCounters> scan_row(std::string_view text) const;
  // Whether `text` starts with many of a row's cells.
  bool resembles_row(std::string_view text) const;

  enum class Column : std::uint8_t {
    kOther,
    kUptime,
    kFirstSurvivorCapacity,
    kSecondSurvivorCapacity,
    kFirstSurvivorPercent,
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
