// The measured windows of a benchmark in one process, with what happened inside each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "model/records/sink.h"
#include "parsers/dotnet/events.h"

namespace gcconv::dotnet {

// For each profile source, the events that one sample stands for. Empty if that changed.
using SamplingIntervals = std::map<std::uint32_t, std::optional<std::uint32_t>>;

// Windows are held until the trace ends. Only then is it known whether one without an allocation
// tick allocated nothing, and what each counter's samples stand for.
class Windows {
 public:
  static constexpr std::size_t kMaxWindows = 100'000;
  static constexpr std::size_t kMaxSources = 64;

  bool empty() const { return windows_.empty(); }

  // These two throw InputError past the limits above.
  void add_edge(Nanos time, const WindowEdge& edge);
  void add_counter_sample(Nanos time, std::uint32_t source);

  void add_allocation(Nanos time, Bytes bytes);
  void lose_events(Nanos since);

  // The sources that have samples, but no single interval. Their counts are left out.
  std::vector<std::uint32_t> unusable_sources(const SamplingIntervals& intervals) const;

  // `origin` is the start of the trace.
  void emit(RunSink& sink, const Stamp& origin, const SamplingIntervals& intervals) const;

 private:
  struct Contents {
    Total<Bytes> allocated;
    std::vector<Count> samples;  // in the order of sources_
  };
  struct Window {
    WindowEdge edge;
    Nanos start{};
    std::optional<Nanos> end;
    bool events_lost = false;
    Contents contents;
  };

  template <typename Change>
  void change_contents(Nanos time, const Change& change);

  std::vector<Window> windows_;
  // For each mode, its latest window and the one before, which may end at the same instant.
  std::array<std::array<std::optional<std::size_t>, 2>, 2> latest_;
  std::vector<std::uint32_t> sources_;
  bool has_ticks_ = false;

  // Both ends belong to a window, so one that starts at this instant begins with these.
  Nanos instant_{};
  Contents at_instant_;
};

}  // namespace gcconv::dotnet
