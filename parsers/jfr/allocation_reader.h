// Makes the allocation records of one JVM from its chunks.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "parsers/jfr/chunk.h"
#include "parsers/jfr/java_names.h"

namespace gcconv::jfr {

class AllocationReader {
 public:
  static constexpr std::size_t kMaxThreads =
      1'000'000;  // later ones have all samples, and no counter

  // Hands `take` each record, with its time in the chunk. The record has no `start` yet.
  using Take = std::function<void(Allocation&, Nanos time)>;
  void read(Chunk& chunk, Reading& reading, const Take& take);

  bool has_samples() const { return has_samples_; }

 private:
  struct Counter {
    Nanos time{};
    Bytes allocated = 0;
  };

  void read_sample(const StructView& event, std::string_view weight, Nanos time);
  void read_throttled_sample(const StructView& event, Nanos time);
  bool is_first_of_carrier(Bytes weight);
  void read_counter(const StructView& event, Nanos time);
  void read_survivor(const StructView& event, Nanos time, TickRate ticks);
  void read_census(const StructView& event, Nanos time);
  void forget_threads();
  void emit(Allocation allocation, Nanos time);

  std::shared_ptr<StackTable> table_ = std::make_shared<StackTable>();
  bool has_samples_ = false;
  Nanos recorded_until_{};  // as uptime
  // By their keys, which a JVM keeps from chunk to chunk.
  std::unordered_set<std::uint64_t> sampled_or_started_;
  std::unordered_map<std::uint64_t, Counter> counters_;
  std::optional<Nanos> first_reading_;
  std::multiset<Bytes> carriers_before_;  // what each had allocated when the recording began
  std::optional<std::int64_t> census_id_;
  Nanos census_time_{};

  // While a chunk is read.
  std::optional<JavaNames> names_;
  const Take* take_ = nullptr;
};

}  // namespace gcconv::jfr
