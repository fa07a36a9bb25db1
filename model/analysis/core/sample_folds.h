// One value for each kind of sample that has a Fold.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "model/records/sink.h"

namespace gcconv {

class SampleFolds final : public RunSink {
 public:
  // Samples of any kind but these are passed over.
  explicit SampleFolds(std::span<const SampleInfo> kinds) : kinds_(kinds), values_(kinds.size()) {}

  void on_sample(const Sample& sample) override;

  // Empty for a kind of another runtime.
  std::optional<double> value_of(SampleKind kind) const;

 private:
  bool has(SampleKind kind) const;

  std::span<const SampleInfo> kinds_;
  std::vector<std::optional<double>> values_;
};

// Of a sample or a fold in milliseconds, within what a run can last.
inline Nanos span_of_millis(double millis) {
  return std::chrono::round<Nanos>(
      std::chrono::duration<double, std::milli>(std::clamp(millis, 0.0, to_millis(kMaxElapsed))));
}

}  // namespace gcconv
