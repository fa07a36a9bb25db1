// One value for each kind of sample that has a Fold.
#pragma once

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

}  // namespace gcconv
