#include "emitters/text/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/records/quantities.h"

namespace gcconv {
namespace {

constexpr std::size_t kWidth = 40;

// Anything above zero shows, however small.
std::string draw(const std::vector<double>& heights) {
  constexpr auto kBars = words(" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█");
  const double top = std::ranges::max(heights);
  std::string bars;
  for (const double height : heights) {
    bars += kBars[height > 0 ? static_cast<std::size_t>(std::ceil(height / top * 8)) : 0];
  }
  return bars;
}

}  // namespace

Histogram pause_histogram(const PauseLog& pauses, std::size_t classes) {
  if (pauses.entries().empty()) return {};
  const auto [shortest, longest] =
      std::ranges::minmax(pauses.entries(), {}, &PauseLog::Entry::duration);
  const auto logarithm = [](Nanos span) {
    return std::log(static_cast<double>(std::max<Nanos::rep>(span.count(), 1000)));
  };
  const double low = logarithm(shortest.duration);
  const double step =
      std::max(logarithm(longest.duration) - low, 0.01) / static_cast<double>(classes);

  Histogram histogram{.counts = std::vector<Count>(classes)};
  for (std::size_t i = 0; i <= classes; ++i) {
    histogram.bounds.emplace_back(std::llround(std::exp(low + step * static_cast<double>(i))));
  }
  for (const PauseLog::Entry& pause : pauses.entries()) {
    ++histogram.counts[std::min(static_cast<std::size_t>((logarithm(pause.duration) - low) / step),
                                classes - 1)];
  }
  return histogram;
}

std::optional<Plot> plot_pause_lengths(const Summary& summary) {
  if (summary.pauses.count < 3) return std::nullopt;
  const Histogram histogram = pause_histogram(summary.pause_log, kWidth);
  return Plot{draw({histogram.counts.begin(), histogram.counts.end()}),
              fmt::format("{} to {}, log scale", span_text(histogram.bounds.front()),
                          span_text(summary.pauses.longest))};
}

std::optional<Plot> plot_heap_after(const Summary& summary) {
  const std::vector<TimedBytes>& points = summary.heap_after.points();
  if (points.size() < 3) return std::nullopt;
  const Nanos span = points.back().time - points.front().time;
  const auto column_of = [&](TimedBytes point) {
    return std::min(static_cast<std::size_t>(to_seconds(point.time - points.front().time) /
                                             to_seconds(span) * kWidth),
                    kWidth - 1);
  };
  // Between collections, the last figure stands.
  std::vector<double> heights(kWidth);
  auto point = points.begin();
  for (std::size_t column = 0; column < kWidth; ++column) {
    if (point == points.end() || column_of(*point) > column) {
      heights[column] = static_cast<double>(std::prev(point)->bytes);
    }
    for (; point != points.end() && column_of(*point) <= column; ++point) {
      heights[column] = std::max(heights[column], static_cast<double>(point->bytes));
    }
  }
  return Plot{draw(heights), fmt::format("0 to {}, over {}", size_text(std::ranges::max(heights)),
                                         span_text(span))};
}

}  // namespace gcconv
