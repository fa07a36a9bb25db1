// How much of a cycle's CPU time the runtime itself does not count.
//
// A line gives the CPU time of a pause as its length times the processors. On a busy machine much
// of that length is the wait for the last thread to stop, which the runtime does not count. Its own
// count is the percentage in each line, which is too coarse to give one cycle's time, but bounds
// the sum. So pauses count only as far as that allows.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "parsers/go/trace_line.h"

namespace gcconv::go {

class CpuAccount {
 public:
  Nanos uncounted_in(const TraceLine& gc) {
    most_procs_ = std::max(most_procs_, gc.procs);
    const double one_percent =
        to_seconds(gc.start + gc.duration()) * static_cast<double>(most_procs_) / 100;
    const double least = static_cast<double>(gc.cpu_pct) * one_percent;
    const double printed = to_seconds(gc.cpu);
    if (!seconds_) seconds_ = gc.number == 1 ? 0 : std::max(least - printed, 0.0);
    const double too_much =
        std::clamp(*seconds_ + printed - (least + one_percent), 0.0, to_seconds(gc.pauses_cpu));
    *seconds_ += printed - too_much;
    return std::chrono::floor<std::chrono::microseconds>(std::chrono::duration<double>(too_much));
  }

 private:
  std::optional<double> seconds_;  // since the process began
  Count most_procs_ = 0;
};

}  // namespace gcconv::go
