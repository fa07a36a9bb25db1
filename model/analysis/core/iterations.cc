#include "model/analysis/core/iterations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

namespace gcconv {
namespace {

constexpr std::size_t index_of(IterationMode mode) { return static_cast<std::size_t>(mode); }

// "workload iteration 4, at 0.152 s,"
std::string describe(const Iteration& window, Count number) {
  return fmt::format("{} iteration {}, at {:.6f} s,", word_for(window.mode), number,
                     to_seconds(window.start.elapsed.value_or(Nanos{0})));
}

// The counts of windows and operations, once the windows have proved usable.
IterationMetrics count_windows(const std::vector<Iteration>& windows) {
  IterationMetrics metrics;
  for (const Iteration& window : windows) {
    const bool workload = window.mode == IterationMode::kWorkload;
    const Count number = ++(workload ? metrics.workload_iterations : metrics.overhead_iterations);
    if (!window.started) {
      throw InputError(describe(window, number) +
                       " has a stop event but no start; start the trace before the benchmark");
    }
    if (!window.duration || !window.start.elapsed) {
      throw InputError(describe(window, number) +
                       " has a start event but no stop; trace the benchmark to its end");
    }
    if (!workload) continue;
    if (window.operations <= 0) {
      throw InputError(describe(window, number) + " has no operations");
    }
    if (number > 1 && window.operations != metrics.operations) {
      throw InputError(fmt::format(
          "the operation count changes: {} has {} where those before it have {}; trace one "
          "benchmark at a time",
          describe(window, number), window.operations, metrics.operations));
    }
    metrics.operations = window.operations;
  }
  if (metrics.workload_iterations == 0) {
    throw InputError("the benchmark has overhead iterations but no workload iteration");
  }
  return metrics;
}

// Unknown if `cost_of` is unknown for any window.
template <typename CostOf>
std::optional<double> per_operation(const std::vector<Iteration>& windows,
                                    const IterationMetrics& counts, const CostOf& cost_of) {
  std::array<double, 2> sums{};
  for (const Iteration& window : windows) {
    const std::optional<std::int64_t> cost = cost_of(window);
    if (!cost) return std::nullopt;
    sums[index_of(window.mode)] += static_cast<double>(*cost);
  }
  const auto mean = [&](IterationMode mode, Count count) {
    return count == 0 ? 0 : sums[index_of(mode)] / static_cast<double>(count);
  };
  return (mean(IterationMode::kWorkload, counts.workload_iterations) -
          mean(IterationMode::kOverhead, counts.overhead_iterations)) /
         static_cast<double>(counts.operations);
}

std::optional<Count> counter_in(const Iteration& window, Count source) {
  const auto found = std::ranges::find(window.counters, source, &Iteration::Counter::source);
  if (found == window.counters.end()) return std::nullopt;
  return found->value;
}

}  // namespace

void IterationCollector::on_pause(const Pause& pause) {
  if (!pause.start.elapsed) return;
  const Nanos end = *pause.start.elapsed + pause.duration;
  const PauseEnd previous = pauses_.empty() ? PauseEnd{} : pauses_.back();
  if (end <= previous.end) return;
  pauses_.push_back({end, previous.paused_so_far + std::min(pause.duration, end - previous.end)});
}

void IterationCollector::on_cycle(const Cycle& cycle) {
  if (cycle.complete && cycle.start.elapsed) cycle_starts_.push_back(*cycle.start.elapsed);
}

void IterationCollector::on_iteration(const Iteration& iteration) { windows_.push_back(iteration); }

void IterationCollector::finish(const Run& run) {
  covers_pauses_ = run.covers.pauses;
  std::ranges::sort(cycle_starts_);
}

Nanos IterationCollector::paused_before(Nanos time) const {
  const auto next = std::ranges::upper_bound(pauses_, time, {}, &PauseEnd::end);
  const Nanos ended = next == pauses_.begin() ? Nanos{0} : std::prev(next)->paused_so_far;
  if (next == pauses_.end()) return ended;
  return std::max(ended, next->paused_so_far - (next->end - time));
}

Count IterationCollector::cycles_within(const Iteration& window) const {
  const Nanos start = *window.start.elapsed;
  return std::ranges::upper_bound(cycle_starts_, start + *window.duration) -
         std::ranges::lower_bound(cycle_starts_, start);
}

std::optional<IterationMetrics> IterationCollector::result() const {
  if (windows_.empty()) return std::nullopt;
  IterationMetrics metrics = count_windows(windows_);
  const auto per_op = [&](const auto& cost_of) {
    return per_operation(windows_, metrics, cost_of);
  };
  metrics.time_ns_per_op =
      *per_op([](const Iteration& window) { return window.duration->count(); });
  metrics.allocated_bytes_per_op = per_op([](const Iteration& window) { return window.allocated; });
  if (covers_pauses_) {
    metrics.collections_per_op =
        per_op([&](const Iteration& window) { return cycles_within(window); });
    metrics.pause_ns_per_op = per_op([&](const Iteration& window) {
      const Nanos start = *window.start.elapsed;
      return (paused_before(start + *window.duration) - paused_before(start)).count();
    });
  }
  for (const Iteration::Counter& counter : windows_.front().counters) {
    const std::optional<double> cost =
        per_op([&](const Iteration& window) { return counter_in(window, counter.source); });
    if (cost) metrics.counters_per_op[counter.source] = *cost;
  }
  return metrics;
}

}  // namespace gcconv
