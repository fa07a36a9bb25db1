// Which of several runs count, where some are views of one process.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "model/analysis/core/summary.h"
#include "model/analysis/metrics/footprint.h"

namespace gcconv {

// Of two formats' runs of one process, such as its log and its flight recording, one counts: that
// which lists its pauses, or else the longer. Runs are numbered from 0, as they are added.
class ProcessViews {
 public:
  // `pauses` is the run's own log, or a copy where the caller still needs that.
  void add(const Summary& run, PauseLog pauses);
  // A run of a saved summary has no pauses to be recognised by, so it always counts.
  void add_saved() { views_.emplace_back(); }

  // A later run can change this.
  bool counts(std::size_t run) const { return views_[run].counts; }
  // How many do not.
  Count second_views() const { return second_views_; }
  PauseLog& pauses_of(std::size_t run) { return views_[run].pauses; }

  // Of a list that has something for each run, the part for those that count.
  template <typename Item>
  std::vector<Item> counted(std::vector<Item> items) const {
    std::vector<Item> kept;
    for (std::size_t run = 0; run < items.size(); ++run) {
      if (counts(run)) kept.push_back(std::move(items[run]));
    }
    return kept;
  }

 private:
  struct View {
    bool counts = true;
    std::pair<bool, std::optional<Nanos>> worth;  // whether it lists pauses, and its duration
    PauseLog pauses;
    std::optional<Footprint> footprint;
  };

  View* find_other_view(View& view);

  std::deque<View> views_;
  std::map<std::string_view, std::vector<View*>> by_format_;
  Count second_views_ = 0;
};

}  // namespace gcconv
