// Which of a few shapes the floors of a run follow.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace gcconv {

// Time runs from 0 at the run's start to 1 at its end, and sizes are about 1.
struct ScaledFloor {
  double time = 0;
  double size = 0;
};

enum class Shape : std::uint8_t { kLevel, kFillThenLevel, kStep, kLine, kLevelThenLine };

struct FittedShape {
  Shape shape = Shape::kLevel;
  double corner = 0;       // when it changes course
  double at_end = 0;       // under average load
  double slope = 0;        // at the end
  double slope_error = 0;  // one standard error
  double cost = 0;         // of its misfit and its freedom; the lower the better
};

struct BestShapes {
  FittedShape sound;
  std::optional<FittedShape> leak;  // ends in a rise of a tenth of its size in one run's length

  // By how much the leak fits better. Negative if it fits worse.
  double leak_lead() const {
    return leak ? sound.cost - leak->cost : -std::numeric_limits<double>::infinity();
  }
};

// `noise` is the least that a floor is off by, and `least_slope` what a leak must pass too. Each of
// `loads` has, for each floor, how far the program's load was above its average; objects live in
// step with that, which can be taken for a rise. There are at least two floors.
BestShapes fit_shapes(std::span<const ScaledFloor> floors,
                      std::span<const std::vector<double>> loads, double noise, double least_slope);

}  // namespace gcconv
