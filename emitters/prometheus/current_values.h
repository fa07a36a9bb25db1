// The current value of each series, in memory that does not grow with the length of the input.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "emitters/prometheus/families.h"
#include "emitters/prometheus/labels.h"
#include "model/records/sink.h"

namespace gcconv::prometheus {

// Runs with the same labels add up, so counters go on across a restart.
class CurrentValues {
 public:
  // The longest pause is that of the last `recent`, or else that of all.
  CurrentValues(Labels labels, std::optional<Nanos> recent)
      : labels_(std::move(labels)), recent_(recent) {}

  // Runs may be open at the same time, but only on one thread.
  std::unique_ptr<RunSink> open_run(const Run& run);
  void write(Buffer& out);

 private:
  class Sink;

  using Instant = std::chrono::steady_clock::time_point;

  struct RecentPause {
    Instant until;
    Nanos duration;
  };
  struct LongestPauses {
    void add(RecentPause pause);
    Nanos at(Instant now) const;

    std::vector<RecentPause> pauses;  // those that no later one is as long as
  };
  // There is one for each input, so it is kept small.
  struct Process {
    LongestPauses longest;
    std::vector<std::pair<SeriesKey, SeriesValue>> series;  // in the order of their keys
    Name info;
  };

  std::optional<Instant> recent_until(const Stamp& end) const;
  static void write_family(Buffer& out, const Family& family,
                           const std::map<std::string, Process>& processes);

  Labels labels_;
  bool has_written_ = false;
  std::optional<Nanos> recent_;
  std::map<std::string, Process> processes_;  // by their labels
  std::set<Sink*> open_;
};

}  // namespace gcconv::prometheus
