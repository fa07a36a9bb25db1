// What the rules keep of metaspace, and of the classes in it.
//
// Dead classes pile up until a full collection or a marking unloads them, so only the sizes just
// after one show what is kept. Classes that only soft references hold stay for minutes, and look
// like a leak until the JVM lets them go.
#pragma once

#include <optional>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/time_series.h"
#include "model/records/sink.h"

namespace gcconv::hotspot {

class ClassEvidence final : public RunSink {
 public:
  void on_cycle(const Cycle& cycle) override;
  void on_sample(const Sample& sample) override;

  Minima used;    // after every collection that gives the size
  Minima kept;    // the first size after each that can unload classes
  Occasion last;  // of `used`
  std::optional<Bytes> committed_max;

  // Since the JVM started.
  struct ClassCount {
    Nanos time{};
    Count classes = 0;
  };
  using ClassCounts = TimeSeries<ClassCount, KeepMost<&ClassCount::classes>>;
  ClassCounts loaded;
  ClassCounts unloaded;

 private:
  bool has_unloaded_ = false;  // since the last size
};

}  // namespace gcconv::hotspot
