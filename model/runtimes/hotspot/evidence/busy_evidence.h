// The longest series of concurrent cycles with hardly a break between them.
#pragma once

#include <array>
#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

class BusyEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_loss(const Loss& /*loss*/) override { current_ = {}; }

  struct Series {
    Count cycles = 0;
    Occasion first;
    Nanos end{};
    Nanos in_cycles{};

    Nanos length() const { return cycles > 0 ? end - *first.start.elapsed : Nanos{}; }
  };
  Series longest;

 private:
  std::array<Series, 2> current_;  // of young cycles, and of old ones, which run beside them
};

}  // namespace gcconv::hotspot
