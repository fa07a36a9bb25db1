#include "model/analysis/liveset/floor_shapes.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gcconv {
namespace {

constexpr double kLeakSlope = 0.1;
constexpr double kLatestCorner = 0.75;  // a later one leaves too little to tell the new course by

// Corners are tried on a grid over the run, from a fifth of it to nine tenths.
constexpr int kCorners = 40;
constexpr int kFirstCorner = kCorners / 5;
constexpr int kEndOfCorners = kCorners * 9 / 10;
// The parameters of a shape with a corner: its height, and the corner as a half, since that comes
// from a grid. A step that only the last floor shows pays for one more.
constexpr double kWithCorner = 1.5;
constexpr double kWithLoneStep = kWithCorner + 1;
constexpr double kLeastDeterminant = 1e-12;

double course_of(Shape shape, double corner, double time) {
  switch (shape) {
    case Shape::kLevel:
      return 0;
    case Shape::kFillThenLevel:
      return std::min(time, corner);
    case Shape::kStep:
      return time > corner ? 1 : 0;
    case Shape::kLine:
      return time;
    case Shape::kLevelThenLine:
      return std::max(time - corner, 0.0);
  }
  return 0;
}

// Least squares for size = level + by_course * course + by_load * load.
struct Regression {
  double level = 0;
  double by_course = 0;
  double by_load = 0;
  double squares = 0;
  double course_spread = 0;  // its sum of squares, less what the load accounts for
};

std::optional<Regression> regress(std::span<const ScaledFloor> floors, Shape shape, double corner,
                                  std::span<const double> load) {
  const auto n = static_cast<double>(floors.size());
  const auto load_at = [&](std::size_t i) { return load.empty() ? 0 : load[i]; };
  double mean_course = 0;
  double mean_load = 0;
  double mean_size = 0;
  for (std::size_t i = 0; i < floors.size(); ++i) {
    mean_course += course_of(shape, corner, floors[i].time) / n;
    mean_load += load_at(i) / n;
    mean_size += floors[i].size / n;
  }
  // Sums of products of course (c), load (l) and size (s), each less its mean.
  double cc = 0;
  double cl = 0;
  double ll = 0;
  double cs = 0;
  double ls = 0;
  double ss = 0;
  for (std::size_t i = 0; i < floors.size(); ++i) {
    const double c = course_of(shape, corner, floors[i].time) - mean_course;
    const double l = load_at(i) - mean_load;
    const double s = floors[i].size - mean_size;
    cc += c * c;
    cl += c * l;
    ll += l * l;
    cs += c * s;
    ls += l * s;
    ss += s * s;
  }
  // A term that is left out gets a factor of zero this way.
  if (shape == Shape::kLevel) cc = 1;
  if (load.empty()) ll = 1;
  const double determinant = cc * ll - cl * cl;
  if (determinant < kLeastDeterminant) return std::nullopt;
  Regression fit{.by_course = (cs * ll - ls * cl) / determinant,
                 .by_load = (ls * cc - cs * cl) / determinant,
                 .course_spread = determinant / ll};
  fit.level = mean_size - fit.by_course * mean_course - fit.by_load * mean_load;
  fit.squares = std::max(ss - fit.by_course * cs - fit.by_load * ls, 0.0);
  return fit;
}

class ShapeSearch {
 public:
  ShapeSearch(std::span<const ScaledFloor> floors, std::span<const std::vector<double>> loads,
              double noise, double least_slope)
      : floors_(floors), loads_(loads), noise_(noise), least_slope_(least_slope) {
    best.sound.cost = std::numeric_limits<double>::infinity();
  }

  // `freedom` is how many figures the shape can choose, with a corner as a half.
  void try_shape(Shape shape, double corner, double freedom) {
    try_with(shape, corner, freedom, {});
    for (const std::vector<double>& load : loads_) try_with(shape, corner, freedom + 1, load);
  }

  BestShapes best;

 private:
  // The cost is the Bayesian information criterion. Two made-up floors with the least noise keep a
  // perfect fit through a few points from winning outright.
  void try_with(Shape shape, double corner, double freedom, std::span<const double> load) {
    const std::optional<Regression> fit = regress(floors_, shape, corner, load);
    if (!fit || fit->by_load < 0) return;
    // A slow leak also looks level for a while, when sizes are rounded.
    if (shape == Shape::kFillThenLevel && fit->by_course > 0 &&
        fit->by_course * (floors_.back().time - corner) < least_slope_)
      return;
    const auto n = static_cast<double>(floors_.size());
    const double variance = (fit->squares + 2 * noise_ * noise_) / (n + 2);
    const bool is_sloped = shape == Shape::kLine || shape == Shape::kLevelThenLine;
    const FittedShape fitted{.shape = shape,
                             .corner = corner,
                             .at_end = fit->level + fit->by_course * course_of(shape, corner, 1),
                             .slope = is_sloped ? fit->by_course : 0,
                             .slope_error = std::sqrt(variance / fit->course_spread),
                             .cost = (n + 2) * std::log(variance) + freedom * (1 + std::log(n))};
    if (fitted.slope < std::max(kLeakSlope * fitted.at_end, least_slope_)) {
      if (fitted.cost < best.sound.cost) best.sound = fitted;
    } else if (!best.leak || fitted.cost < best.leak->cost) {
      best.leak = fitted;
    }
  }

  std::span<const ScaledFloor> floors_;
  std::span<const std::vector<double>> loads_;
  double noise_;
  double least_slope_;
};

}  // namespace

BestShapes fit_shapes(std::span<const ScaledFloor> floors,
                      std::span<const std::vector<double>> loads, double noise,
                      double least_slope) {
  ShapeSearch search(floors, loads, noise, least_slope);
  search.try_shape(Shape::kLevel, 0, 0);
  search.try_shape(Shape::kLine, 0, 1);
  for (int i = kFirstCorner; i < kEndOfCorners; ++i) {
    const double corner = static_cast<double>(i) / kCorners;
    const auto after = std::ranges::count_if(
        floors, [&](const ScaledFloor& floor) { return floor.time > corner; });
    if (after == 0 || after == std::ssize(floors)) continue;
    search.try_shape(Shape::kStep, corner, after == 1 ? kWithLoneStep : kWithCorner);
    if (after == 1 || corner > kLatestCorner) continue;
    search.try_shape(Shape::kFillThenLevel, corner, kWithCorner);
    search.try_shape(Shape::kLevelThenLine, corner, kWithCorner);
  }
  return search.best;
}

}  // namespace gcconv
