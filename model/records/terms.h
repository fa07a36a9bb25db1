// The open vocabularies: formats, collectors, spaces, samples and cycle figures. Each runtime
// defines its own as constants under model/runtimes/, so common code cannot name one. It reads the
// properties below instead.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gcconv {

template <typename Info>
inline constexpr Info kUnknownTerm{};

// Refers to one constant `Info`. A default Term is unknown, and has an empty name.
template <typename Info>
class Term {
 public:
  constexpr Term() = default;
  // Implicit, so that the constant can stand wherever its Term does.
  constexpr Term(const Info& info) : info_(&info) {}
  Term(const Info&&) = delete;

  constexpr const Info& operator*() const { return *info_; }
  constexpr const Info* operator->() const { return info_; }
  constexpr bool known() const { return info_ != &kUnknownTerm<Info>; }

  friend constexpr bool operator==(Term a, Term b) { return a.info_ == b.info_; }

 private:
  const Info* info_ = &kUnknownTerm<Info>;
};

// A kind of file that a runtime writes.
struct FormatInfo {
  std::string_view name;
  // Set for a fragment: output that is no GC log or recording, and tells only a little of what they
  // do. It lists what is left out, such as "pauses and causes".
  std::string_view omits;
  // Set where the runtime logs only some collections, to say which. Totals are then lower bounds,
  // and shares of time are unknown.
  std::string_view logs_only;
  // For a fragment that no runtime wrote: what to add for all that it omits.
  std::string_view remedy;
  bool cuts_times = false;  // to whole milliseconds, so their sums are lower bounds

  constexpr bool is_partial() const { return !logs_only.empty(); }
  constexpr bool is_fragment() const { return !omits.empty(); }
};
using Format = Term<FormatInfo>;

struct CollectorInfo {
  std::string_view name;
  std::string_view title = name;     // for a heading
  bool young_is_concurrent = false;  // it collects the young generation beside the program
  bool reports_stalls = false;       // a thread that must wait for it leaves a Stall record
  bool paces_allocation = false;     // it slows threads that allocate
  std::string_view concurrent_work = "concurrent cycles";  // what it does beside the program
  double garbage_left =
      0;  // the share of the heap that it leaves after a marking, as not worth moving
};
using Collector = Term<CollectorInfo>;

// What a part of the heap is for. A runtime has at most one space in each role.
enum class SpaceRole : std::uint8_t {
  kYoung,  // this and the next are totals, and together the whole heap
  kOld,
  kNursery,  // where new objects go
  kSurvivor,
  kTenured,  // the ordinary objects of the old generation
  kLargeObjects,
  kPinnedObjects,
  kMetadata,  // outside the heap
};
inline constexpr std::size_t kSpaceRoles = static_cast<std::size_t>(SpaceRole::kMetadata) + 1;

// The columns for a size before a collection, after it, and committed. The last may be left out.
using OccupancyNames = std::array<std::string_view, 3>;

struct SpaceInfo {
  std::string_view name;
  SpaceRole role = SpaceRole::kYoung;
  OccupancyNames columns;
};
using Space = Term<SpaceInfo>;

inline constexpr SpaceInfo kYoungSpace{
    "young",
    SpaceRole::kYoung,
    {"young_before_bytes", "young_after_bytes", "young_committed_bytes"}};
inline constexpr SpaceInfo kOldSpace{
    "old", SpaceRole::kOld, {"old_before_bytes", "old_after_bytes", "old_committed_bytes"}};

// How a run's samples of one kind become one metric. With no sample, kTotal is 0 and the rest are
// unknown.
enum class Fold : std::uint8_t { kNone, kLast, kMax, kMin, kSum, kTotal };

// A kind of value that is particular to one collector. It is a name in the samples table and a
// counter track in traces and, when it has a fold, a metric.
struct SampleInfo {
  std::string_view name;  // ends in its unit, like a metric's
  std::string_view meaning;
  Fold fold = Fold::kNone;
  std::string_view metric;    // the name of that metric, where it is not the sample's own
  bool is_for_rules = false;  // so it is read with the metrics, though it has no fold
};
using SampleKind = Term<SampleInfo>;

// A whole number that only one runtime gives for each cycle. It is a column of the cycles table.
struct CycleFigureInfo {
  std::string_view name;                    // ends in its unit
  bool is_flag = false;                     // 1 or 0, written as true or false
  std::span<const std::string_view> words;  // if there are any, it is an index, written as its word
};
using CycleFigure = Term<CycleFigureInfo>;

}  // namespace gcconv
