#include "model/analysis/metrics/process_views.h"

namespace gcconv {

void ProcessViews::add(const Summary& run, PauseLog pauses) {
  View& view = views_.emplace_back();
  view.worth = {run.run.covers.pauses, run.duration};
  view.pauses = std::move(pauses);
  view.footprint.emplace(run.run, view.pauses);
  by_format_[run.run.format->name].push_back(&view);
  // One log can span several recordings.
  while (View* other = view.counts ? find_other_view(view) : nullptr) {
    (view.worth > other->worth ? *other : view).counts = false;
    ++second_views_;
  }
}

ProcessViews::View* ProcessViews::find_other_view(View& view) {
  for (const auto& [format, views] : by_format_) {
    if (format == view.footprint->format()->name) continue;
    for (View* other : views) {
      if (other->counts && other->footprint->matches(*view.footprint)) return other;
    }
  }
  return nullptr;
}

}  // namespace gcconv
