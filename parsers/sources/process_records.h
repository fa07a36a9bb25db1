// The file of one process in a folder of `gcconv record`: its samples, counters and settings, as
// saved records.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/analysis/core/run_settings.h"
#include "model/records/sink.h"

namespace gcconv {

// It holds them until the process's GC records have come as far. That is up to 4 MB for each hour.
class ProcessRecords final : public Destination {
 public:
  std::unique_ptr<RunSink> open_run(const Run& opened) override;

  // For a file that is still being written: takes some more whole lines.
  void read_more(std::string_view lines);

  // Whether the recording has ended, and said so.
  bool is_closed() const { return run && run->covers.process; }

  std::optional<Run> run;
  std::deque<Sample> samples;
  std::deque<Totals> totals;
  std::deque<Marker> markers;
  std::deque<Loss> losses;
  RunSettings settings;

 private:
  class Collector;
};

}  // namespace gcconv
