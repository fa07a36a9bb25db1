// Plots that are one line of text high.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/analysis/core/summary.h"

namespace gcconv {

// Counts of pauses, in classes whose bounds grow by one factor.
struct Histogram {
  std::vector<Nanos> bounds;  // one more than the counts
  std::vector<Count> counts;
};
Histogram pause_histogram(const PauseLog& pauses, std::size_t classes);

struct Plot {
  std::string bars;
  std::string caption;
};

// Empty when there is too little to plot.
std::optional<Plot> plot_pause_lengths(const Summary& summary);
std::optional<Plot> plot_heap_after(const Summary& summary);

}  // namespace gcconv
