#include "parsers/sources/rotation.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "model/records/sorting.h"
#include "parsers/text/log_reader.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

class ExtentSink final : public RunSink {
 public:
  explicit ExtentSink(std::optional<Extent>& extent) : extent_(extent) {}

  void on_cycle(const Cycle& cycle) override {
    // A concurrent cycle may have begun several files earlier.
    if (cycle.kind == CycleKind::kOld && first_id_) return;
    if (!first_id_) first_id_ = cycle.gc_id;
    keep_max(last_id_, cycle.gc_id);
  }

  void finish(const Run& run) override {
    const auto point = [&](const Stamp& stamp, std::optional<GcId> id) {
      return Extent::Point{stamp.wall, run.elapsed_is_uptime ? stamp.elapsed : std::nullopt, id,
                           run.collector, run.pid};
    };
    if (!extent_) {
      extent_ =
          Extent{.first = point(run.first_line.wall || !run.first.wall ? run.first_line : run.first,
                                first_id_)};
    }
    extent_->last = point(run.last, last_id_);
  }

 private:
  std::optional<Extent>& extent_;
  std::optional<GcId> first_id_;
  std::optional<GcId> last_id_;
};

struct ExtentMeter final : Destination {
  Wants wants() const override { return kWantsNoDetail; }
  std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
    return std::make_unique<ExtentSink>(extent);
  }

  std::optional<Extent> extent;
};

auto start_of(const Extent& extent) {
  return std::tuple(extent.first.wall, extent.first.uptime, extent.first.id, extent.live);
}

// How far `next` starts from the end of `previous`. Empty when one JVM cannot have written both.
std::optional<std::int64_t> step(const Extent& previous, const Extent& next) {
  if (previous.live || are_of_different_processes(previous.last, next.first)) return std::nullopt;
  if (previous.last.uptime && next.first.uptime) {
    // Threads stamp a line before they wait for the log's lock.
    constexpr Nanos kOverlap = 250ms;
    const Nanos distance = *next.first.uptime - *previous.last.uptime;
    const bool ids_fall = previous.last.id && next.last.id && next.last.id < previous.last.id;
    if (distance < -kOverlap || (distance > 1s && ids_fall)) return std::nullopt;
    return std::chrono::abs(distance).count();
  }
  if (previous.last.id && next.first.id && *next.first.id >= *previous.last.id) {
    return *next.first.id - *previous.last.id;
  }
  return std::nullopt;
}

// With no dates, files of several JVMs have the same uptimes. So each file is linked to the one
// that goes on most closely from its end, closest pairs first.
std::vector<std::size_t> chain(const std::vector<Extent>& extents) {
  const std::size_t none = extents.size();
  std::vector<std::tuple<std::int64_t, std::size_t, std::size_t>> links;
  for (std::size_t from = 0; from < none; ++from) {
    for (std::size_t to = 0; to < none; ++to) {
      if (const auto distance = step(extents[from], extents[to]); distance && from != to) {
        links.emplace_back(*distance, from, to);
      }
    }
  }
  sort_stably(links);

  std::vector<std::size_t> next(none, none);
  std::vector<bool> has_previous(none);
  const auto last_from = [&](std::size_t at) {
    while (next[at] != none) at = next[at];
    return at;
  };
  for (const auto& [distance, from, to] : links) {
    if (next[from] != none || has_previous[to] || last_from(to) == from) continue;
    next[from] = to;
    has_previous[to] = true;
  }

  std::vector<std::size_t> order;
  for (const bool live : {false, true}) {
    for (std::size_t head = 0; head < none; ++head) {
      if (has_previous[head] || extents[last_from(head)].live != live) continue;
      for (std::size_t at = head; at != none; at = next[at]) order.push_back(at);
    }
  }
  return order;
}

}  // namespace

std::optional<Extent> measure_extent(BufferedInput& input, const TextSettings& settings) {
  ExtentMeter meter;
  Diagnostics ignored;
  Reading reading({}, meter, ignored);
  try {
    read_log(input, reading, settings);
  } catch (const InputError&) {
    return meter.extent;  // the error comes up again when the file is really read
  }
  return meter.extent;
}

bool ordered_by_start(const std::vector<Extent>& extents) {
  return std::ranges::all_of(extents,
                             [](const Extent& extent) { return extent.first.wall.has_value(); });
}

std::vector<std::size_t> oldest_first(const std::vector<Extent>& extents) {
  // Linking compares every pair.
  constexpr std::size_t kMostToLink = 1000;
  if (!ordered_by_start(extents) && extents.size() <= kMostToLink) return chain(extents);
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  sort_stably(order, {}, [&](std::size_t i) { return start_of(extents[i]); });
  return order;
}

bool are_of_different_processes(const Extent::Point& earlier, const Extent::Point& later) {
  if (earlier.collector.known() && later.collector.known() && earlier.collector != later.collector)
    return true;
  if (earlier.pid && later.pid && earlier.pid != later.pid) return true;
  if (!earlier.wall || !earlier.uptime || !later.wall || !later.uptime) return false;
  const bool ids_follow = earlier.id && later.id && *later.id >= *earlier.id &&
                          *later.id <= *earlier.id + 2 && later.uptime >= earlier.uptime;
  // The two clocks drift apart by far less than this.
  const Nanos passed = *later.uptime - *earlier.uptime;
  return !ids_follow && std::chrono::abs(*later.wall - *earlier.wall - passed) >
                            2s + std::chrono::abs(passed) / 1000;
}

bool starts_after(const Extent& later, const Extent& earlier) {
  return !earlier.live && start_of(later) >= start_of(earlier);
}

}  // namespace gcconv
