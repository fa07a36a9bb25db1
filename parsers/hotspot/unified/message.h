// One unified log line, with its decorators found but not yet read.
#pragma once

#include <optional>

#include "parsers/hotspot/log_run.h"
#include "parsers/hotspot/unified/decorators.h"

namespace gcconv::hotspot {

struct Message {
  const Line& line;
  const Layout& layout;
  const Origin& origin;
  std::string_view text;  // after the decorators and the "GC(n) "
  std::optional<GcId> id;

  LineTime time() const { return origin.complete(layout.time(line.text)); }
  // The same time, which becomes part of the run.
  Stamp stamp(LogRun& run) const {
    run.date_on_line = layout.date(line.text);
    if (run.date_on_line.size() != JvmDate::kLength || !run.latest_date.read(run.date_on_line))
      return run.clock.stamp(time());
    LineTime own = layout.uptime(line.text);
    own.wall = run.latest_date.wall();
    own.zone = run.latest_date.zone();
    return run.clock.stamp(own);
  }

  std::string_view tags() const { return layout.tags(line.text); }
};

// A message that ends in a duration, and may have sizes before it:
// "Pause Remark 36M->36M(64M) 20.368ms".
struct Timed {
  std::string_view title;
  Occupancy heap;
  Nanos duration{};
};

inline bool scan_timed(std::string_view text, Timed& timed) {
  if (!text.ends_with("ms")) return false;
  // Some editors put a blank before the unit.
  text.remove_suffix(text.ends_with(" ms") ? 3 : 2);
  std::size_t blank = find_last_blank(text);
  if (blank == std::string_view::npos) return false;
  Cursor duration(text.substr(blank + 1));
  if (!duration.millis(timed.duration) || !duration.done()) return false;

  timed.title = text.substr(0, blank);
  if (timed.title.ends_with("M)")) {
    blank = find_last_blank(timed.title);
    Cursor sizes(timed.title.substr(blank + 1));
    if (scan_change(sizes, timed.heap) && sizes.done()) timed.title = timed.title.substr(0, blank);
  }
  return true;
}

}  // namespace gcconv::hotspot
