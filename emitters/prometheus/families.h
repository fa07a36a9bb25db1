// The families of series that gcconv gives to Prometheus, and the text of their samples.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emitters/buffer.h"
#include "model/records/kinds.h"
#include "model/records/units.h"

namespace gcconv::prometheus {

enum class Dialect : std::uint8_t {
  kText,         // current values, as node_exporter's textfile collector reads them
  kOpenMetrics,  // values with times, as promtool backfills them
};

enum class FamilyId : std::uint8_t {
  kPauses,
  kSafepoints,
  kStalls,
  kCycles,
  kAllocated,
  kPromoted,
  kCpu,
  kLosses,
  kIncomplete,
  kLongestPause,
  kHeapAfter,
  kHeapCommitted,
  kHeapLimit,
  kInfo,
};

struct Family {
  enum class Type : std::uint8_t { kHistogram, kCounter, kGauge };

  FamilyId id;
  std::string_view name;  // with its unit, but without _total
  Type type;
  std::string_view help;
};

// In the order of FamilyId.
std::span<const Family> families();

// One series of a family. Only pauses and cycles have a kind.
struct SeriesKey {
  FamilyId family;
  CycleKind kind = CycleKind::kUnknown;

  friend auto operator<=>(const SeriesKey&, const SeriesKey&) = default;
};

inline const Family& family_of(SeriesKey key) {
  return families()[static_cast<std::size_t>(key.family)];
}

// The value of a series. Spans are in nanoseconds.
struct SeriesValue {
  static constexpr std::size_t kBounds = 17;

  void add(const Family& family, std::int64_t observed);
  // `later` is of the same series in a later run.
  void merge(const Family& family, const SeriesValue& later);

  // Each by itself, and one more that has no bound. Empty while all are zero, as in most series.
  std::vector<Count> buckets;
  std::int64_t value = 0;  // a sum, or of a gauge the latest
};

void write_family_head(Buffer& out, const Family& family, Dialect dialect);

// `labels` is as `a="b",c="d"`, and not empty. `time` is empty, or a blank and a number.
void write_samples(Buffer& out, SeriesKey key, const SeriesValue& value, std::string_view labels,
                   std::string_view time);

}  // namespace gcconv::prometheus
