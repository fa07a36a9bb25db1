// What the rules keep of the calls of System.gc(): who made them, and whether a timer did.
#pragma once

#include <optional>

#include "model/analysis/pauses/gc_callers.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

class CallEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  // The time between most calls, if that hardly varies.
  std::optional<Nanos> period() const;

  GcCallers callers;

 private:
  // Before one call.
  struct Gaps {
    Nanos from_call;
    Nanos idle;
  };

  std::optional<Nanos> last_call_;
  std::optional<Gaps> last_gaps_;
  std::optional<Nanos> last_whole_heap_;  // the end of the last collection of it, for any cause
  Nanos period_{};
  Count compared_ = 0;
  Count regular_ = 0;
};

inline constexpr Nanos kPeriodOfRmi = std::chrono::hours(1);

}  // namespace gcconv::hotspot
