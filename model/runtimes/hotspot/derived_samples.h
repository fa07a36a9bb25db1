// The figures that a collector steers by but does not print, worked out from its cycles.
#pragma once

#include <memory>
#include <optional>

#include "model/records/sink.h"
#include "model/runtimes/hotspot/samples.h"

namespace gcconv::hotspot {

// HotSpot's decaying average. The first sample has full weight.
class DecayingAverage {
 public:
  explicit DecayingAverage(double weight_of_newest) : weight_(weight_of_newest) {}

  double add(double sample) {
    return *(value_ = value_ ? weight_ * sample + (1 - weight_) * *value_ : sample);
  }
  std::optional<double> value() const { return value_; }

 private:
  double weight_;
  std::optional<double> value_;
};

// Passes every record on, and adds samples after each cycle.
class DerivedSamples final : public ForwardingSink {
 public:
  DerivedSamples(const Run& run, const Wants& wants, std::unique_ptr<RunSink> next)
      : ForwardingSink(std::move(next)), run_(run), every_sample_(wants.every_sample) {}

  void on_cycle(const Cycle& cycle) override;
  void on_loss(const Loss& loss) override;
  void finish(const Run& run) override;

 private:
  static constexpr double kCmsWeight = 0.5;  // CMSExpAvgFactor
  static constexpr double kZgcWeight = 0.7;

  void zgc(const Cycle& cycle);
  void cms(const Cycle& cycle);
  void cms_young(const Cycle& cycle);
  void emit_last_of_cms_young();
  void emit_cms_rates();
  void cms_background(const Cycle& cycle);
  void shenandoah(const Cycle& cycle);
  void emit(SampleName kind, double value, Name detail = {});

  const Run& run_;
  bool every_sample_;
  Sample sample_;  // has the time and id of the latest cycle
  // What the next cycle is measured from. Missing records make it all unknown.
  struct Previous {
    std::optional<Nanos> young_start;
    std::optional<Bytes> old_after_young;
    std::optional<Nanos> old_start;
    std::optional<Nanos> old_end;
  } previous_;

  Count warmup_cycles_ = 0;
  DecayingAverage zgc_duration_{kZgcWeight};
  DecayingAverage young_period_{kCmsWeight};
  DecayingAverage young_duration_{kCmsWeight};
  DecayingAverage promoted_{kCmsWeight};
  DecayingAverage direct_allocated_{kCmsWeight};
  DecayingAverage cycle_period_{kCmsWeight};
  DecayingAverage cycle_duration_{kCmsWeight};
  DecayingAverage to_sweep_{kCmsWeight};
};

}  // namespace gcconv::hotspot
