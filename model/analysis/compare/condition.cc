#include "model/analysis/compare/condition.h"

#include <limits>

namespace gcconv {

std::optional<Range> range_of(const Figure& figure) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const std::optional<double> number = number_in(figure.value);
  if (!number) return std::nullopt;
  return Range{figure.bound == Bound::kAtMost ? -kEndless : *number,
               figure.bound == Bound::kAtLeast ? kEndless : *number};
}

bool Condition::holds_for(double number) const {
  switch (test) {
    case Test::kAtLeast:
      return number >= limit;
    case Test::kAtMost:
      return number <= limit;
    case Test::kEqual:
      return number == limit;
    case Test::kNotEqual:
      return number != limit;
    case Test::kOver:
      return number > limit;
    case Test::kUnder:
      break;
  }
  return number < limit;
}

std::optional<bool> Condition::holds_within(Range range) const {
  const bool at_low = holds_for(range.low);
  // For == and !=, the answer can be another between the ends.
  const bool is_inside = range.low < limit && limit < range.high;
  return at_low == holds_for(range.high) && !is_inside ? std::optional(at_low) : std::nullopt;
}

std::optional<bool> Condition::holds_in(const MetricRow& run) const {
  const Figure figure = run.figure(metric->name);
  if (const auto* actual = std::get_if<std::string_view>(&figure.value)) {
    std::string compact(*actual);
    std::erase(compact, ' ');
    return (compact == word) == (test == Test::kEqual);
  }
  const std::optional<Range> range = range_of(figure);
  const std::optional<bool> held = range ? holds_within(*range) : std::nullopt;
  return held == false && is_estimate_from_a_part(run, metric->name) ? std::nullopt : held;
}

}  // namespace gcconv
