// Allocation samples in the formats of flame-graph viewers and pprof. All runs are added up.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "emitters/buffer.h"
#include "model/allocations/allocation_profile.h"

namespace gcconv {

class MergedSamples {
 public:
  void add(const AllocationProfile& profile, const Run& run);

  bool empty() const { return weights_.empty(); }
  bool is_full() const { return table_.is_full(); }
  const Weights<SampleKey>& weights() const { return weights_; }

  std::optional<WallTime> start;
  Total<Nanos> duration;

 private:
  StackTable table_;
  Weights<SampleKey> weights_;
};

// "outer;inner;type 1024", a line for each stack and type.
void write_folded(Buffer& out, const MergedSamples& samples);

// A gzipped protocol buffer. The type is a label, so that pprof's `flat` column is the site.
void write_pprof(Buffer& out, const MergedSamples& samples);

}  // namespace gcconv
