#include "parsers/dotnet/windows.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gcconv::dotnet {
namespace {

std::optional<std::uint32_t> interval_of(std::uint32_t source, const SamplingIntervals& intervals) {
  const auto found = intervals.find(source);
  return found == intervals.end() ? std::nullopt : found->second;
}

}  // namespace

void Windows::add_edge(Nanos time, const WindowEdge& edge) {
  auto& [latest, previous] = latest_[static_cast<std::size_t>(edge.mode)];
  if (!edge.start && latest && !windows_[*latest].end) {
    windows_[*latest].end = time;
    return;
  }
  if (windows_.size() == kMaxWindows) {
    throw InputError(fmt::format(
        "a process has more than the limit of {} benchmark iterations; the rest was not read",
        kMaxWindows));
  }
  Window& window = windows_.emplace_back(Window{.edge = edge, .start = time});
  if (!edge.start) return;
  if (time == instant_) window.contents = at_instant_;
  previous = std::exchange(latest, windows_.size() - 1);
}

template <typename Change>
void Windows::change_contents(Nanos time, const Change& change) {
  if (time != instant_) {
    instant_ = time;
    at_instant_.allocated = {};
    at_instant_.samples.clear();
  }
  change(at_instant_);
  for (const auto& [latest, previous] : latest_) {
    if (latest && windows_[*latest].end.value_or(time) == time) change(windows_[*latest].contents);
    if (previous && windows_[*previous].end == time) change(windows_[*previous].contents);
  }
}

void Windows::add_allocation(Nanos time, Bytes bytes) {
  has_ticks_ = true;
  change_contents(time, [&](Contents& contents) { contents.allocated.add(bytes); });
}

void Windows::add_counter_sample(Nanos time, std::uint32_t source) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(sources_, source) - sources_.begin());
  if (index == kMaxSources) {
    throw InputError(fmt::format(
        "a process has samples of more than the limit of {} counters; the rest was not read",
        kMaxSources));
  }
  if (index == sources_.size()) sources_.push_back(source);
  change_contents(time, [&](Contents& contents) {
    contents.samples.resize(sources_.size());
    ++contents.samples[index];
  });
}

// Marks the latest window that the loss touches in each mode, which makes that mode's mean unknown.
void Windows::lose_events(Nanos since) {
  for (const auto& [latest, previous] : latest_) {
    if (latest && windows_[*latest].end.value_or(Nanos::max()) > since) {
      windows_[*latest].events_lost = true;
    }
  }
}

std::vector<std::uint32_t> Windows::unusable_sources(const SamplingIntervals& intervals) const {
  std::vector<std::uint32_t> unusable = sources_;
  std::erase_if(unusable, [&](std::uint32_t source) { return interval_of(source, intervals); });
  return unusable;
}

void Windows::emit(RunSink& sink, const Stamp& origin, const SamplingIntervals& intervals) const {
  for (const Window& window : windows_) {
    Iteration iteration{.start = origin.shifted(window.start),
                        .started = window.edge.start,
                        .mode = window.edge.mode,
                        .operations = window.edge.operations};
    if (window.end) iteration.duration = *window.end - window.start;
    if (window.end && !window.events_lost) {
      if (has_ticks_) iteration.allocated = window.contents.allocated.value_or_zero();
      const std::vector<Count>& samples = window.contents.samples;
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        const std::optional<std::uint32_t> interval = interval_of(sources_[i], intervals);
        Count value = 0;
        if (interval &&
            !__builtin_mul_overflow(i < samples.size() ? samples[i] : 0, *interval, &value)) {
          iteration.counters.push_back({.source = sources_[i], .value = value});
        }
      }
    }
    sink.on_iteration(iteration);
  }
}

}  // namespace gcconv::dotnet
