#include "emitters/prometheus/families.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "emitters/plain_value.h"

namespace gcconv::prometheus {
namespace {

using namespace std::chrono_literals;
using Type = Family::Type;

constexpr Family kFamilies[] = {
    {FamilyId::kPauses, "gcconv_pause_duration_seconds", Type::kHistogram,
     "Stop-the-world pauses for GC, by the kind of their cycle."},
    {FamilyId::kSafepoints, "gcconv_safepoint_duration_seconds", Type::kHistogram,
     "Stops of all threads, for GC or not, with the time to reach them."},
    {FamilyId::kStalls, "gcconv_allocation_stall_duration_seconds", Type::kHistogram,
     "Waits of single threads for the collector to free memory."},
    {FamilyId::kCycles, "gcconv_cycles", Type::kCounter, "Completed collections."},
    {FamilyId::kAllocated, "gcconv_allocated_bytes", Type::kCounter,
     "Bytes that the program allocated, as far as the input shows."},
    {FamilyId::kPromoted, "gcconv_promoted_bytes", Type::kCounter,
     "Bytes that young collections moved to the old generation."},
    {FamilyId::kCpu, "gcconv_cpu_seconds", Type::kCounter, "CPU time that the input shows for GC."},
    {FamilyId::kLosses, "gcconv_losses", Type::kCounter,
     "Places where records are missing from the input."},
    {FamilyId::kIncomplete, "gcconv_incomplete", Type::kGauge,
     "1 if the input lacks records, so that counters and histograms are lower bounds."},
    {FamilyId::kLongestPause, "gcconv_pause_max_seconds", Type::kGauge,
     "The longest recent pause."},
    {FamilyId::kHeapAfter, "gcconv_heap_after_bytes", Type::kGauge,
     "Heap in use after the latest collection."},
    {FamilyId::kHeapCommitted, "gcconv_heap_committed_bytes", Type::kGauge,
     "Heap committed after the latest collection."},
    {FamilyId::kHeapLimit, "gcconv_heap_max_bytes", Type::kGauge,
     "The configured limit of the heap."},
    {FamilyId::kInfo, "gcconv_run_info", Type::kGauge,
     "Always 1. Its labels describe the runtime."},
};

// node_exporter rewrites bounds, "1.0" as "1" and "0.00005" as "5e-05". These stay as they are, so
// that backfilled and live samples are of one series.
struct BucketBound {
  Nanos span;
  std::string_view text;
};
constexpr std::array<BucketBound, SeriesValue::kBounds> kBucketBounds{{{100us, "0.0001"},
                                                                       {250us, "0.00025"},
                                                                       {500us, "0.0005"},
                                                                       {1ms, "0.001"},
                                                                       {2500us, "0.0025"},
                                                                       {5ms, "0.005"},
                                                                       {10ms, "0.01"},
                                                                       {25ms, "0.025"},
                                                                       {50ms, "0.05"},
                                                                       {100ms, "0.1"},
                                                                       {250ms, "0.25"},
                                                                       {500ms, "0.5"},
                                                                       {1s, "1"},
                                                                       {2500ms, "2.5"},
                                                                       {5s, "5"},
                                                                       {10s, "10"},
                                                                       {25s, "25"}}};

std::int64_t combined(const Family& family, std::int64_t earlier, std::int64_t later) {
  if (family.type == Type::kGauge) return later;
  std::int64_t sum = 0;
  return __builtin_add_overflow(earlier, later, &sum) ? std::numeric_limits<std::int64_t>::max()
                                                      : sum;
}

std::string_view unit_in_name(const Family& family) {
  for (const std::string_view unit : {"seconds", "bytes"}) {
    if (family.name.ends_with(unit)) return unit;
  }
  return {};
}

}  // namespace

std::span<const Family> families() { return kFamilies; }

void SeriesValue::add(const Family& family, std::int64_t observed) {
  if (family.type == Type::kHistogram) {
    buckets.resize(kBounds + 1);
    ++buckets[std::ranges::lower_bound(kBucketBounds, Nanos(observed), {}, &BucketBound::span) -
              kBucketBounds.begin()];
  }
  value = combined(family, value, observed);
}

void SeriesValue::merge(const Family& family, const SeriesValue& later) {
  buckets.resize(std::max(buckets.size(), later.buckets.size()));
  for (std::size_t i = 0; i < later.buckets.size(); ++i) buckets[i] += later.buckets[i];
  value = combined(family, value, later.value);
}

void write_family_head(Buffer& out, const Family& family, Dialect dialect) {
  constexpr std::array<std::string_view, 3> kTypes{"histogram", "counter", "gauge"};
  const std::string name =
      fmt::format("{}{}", family.name,
                  family.type == Type::kCounter && dialect == Dialect::kText ? "_total" : "");
  out << fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, family.help,
                     kTypes[static_cast<std::size_t>(family.type)]);
  if (dialect == Dialect::kOpenMetrics && !unit_in_name(family).empty())
    out << fmt::format("# UNIT {} {}\n", name, unit_in_name(family));
}

void write_samples(Buffer& out, SeriesKey key, const SeriesValue& value, std::string_view labels,
                   std::string_view time) {
  const Family& family = family_of(key);
  const bool has_kind = key.family == FamilyId::kPauses || key.family == FamilyId::kCycles;
  const auto write = [&](std::string_view suffix, std::string_view bound, const Value& number) {
    out << family.name << suffix << '{' << labels;
    if (has_kind) {
      out << ",kind=\"" << (key.kind == CycleKind::kUnknown ? "unknown" : word_for(key.kind))
          << '"';
    }
    if (!bound.empty()) out << ",le=\"" << bound << '"';
    write_plain(out << "} ", number);
    out << time << '\n';
  };
  const Value amount =
      unit_in_name(family) == "seconds" ? Value(Seconds{Nanos(value.value)}) : Value(value.value);

  if (family.type == Type::kHistogram) {
    Count count = 0;
    for (std::size_t i = 0; i <= kBucketBounds.size(); ++i) {
      if (!value.buckets.empty()) count += value.buckets[i];
      write("_bucket", i < kBucketBounds.size() ? kBucketBounds[i].text : "+Inf", count);
    }
    write("_count", {}, count);
    write("_sum", {}, amount);
  } else {
    write(family.type == Type::kCounter ? "_total" : "", {}, amount);
  }
  out.end_record();
}

}  // namespace gcconv::prometheus
