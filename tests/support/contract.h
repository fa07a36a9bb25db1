// The sink contract: what every sink relies on, and so what every reader must keep to, whatever its
// input. The tests and the fuzzers share it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "model/records/sink.h"
#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::test {

// How much of the contract applies. Each level includes the ones before it.
enum class Strictness : std::uint8_t {
  kBounds,      // each record is possible by itself; all that is left after a time window cut a run
  kAnyInput,    // for a reader's records, however damaged its input
  kSoundInput,  // for a reader's records of what a runtime really wrote
};

// Checks all that passes through it on the way to `next`.
class ContractCheck final : public Destination {
 public:
  explicit ContractCheck(Destination& next, Strictness strictness = Strictness::kAnyInput)
      : next_(next), strictness_(strictness) {}

  Wants wants() const override { return next_.wants(); }
  std::unique_ptr<RunSink> open_run(const Run& run) override;
  void on_saved_summary(std::span<const NamedValue> metrics) override {
    next_.on_saved_summary(metrics);
  }

  // The first clause that was broken, or the empty text. Ask once the reader has returned.
  std::string breach() const;

  // How much was checked, so that a test can tell that it did not pass on nothing.
  Count runs() const { return runs_; }
  Count pauses() const { return pauses_; }
  // Cycles, safepoints and totals, which is what fragments have in place of pauses.
  Count other_records() const { return other_records_; }

 private:
  class Sink;

  Destination& next_;
  Strictness strictness_;
  std::string breach_;
  Count runs_ = 0;
  Count finished_runs_ = 0;
  Count pauses_ = 0;
  Count other_records_ = 0;
};

using Reader = std::function<void(BufferedInput&, Reading&)>;

// What `reader` does wrong on `bytes`, or the empty text. It must give a run or throw InputError.
std::string breach_by(const Reader& reader, std::string_view bytes, const Wants& wants = {});

// Takes records and drops them.
class Discard final : public Destination {
 public:
  explicit Discard(const Wants& wants = {}) : wants_(wants) {}

  Wants wants() const override { return wants_; }
  std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
    return std::make_unique<RunSink>();
  }

 private:
  Wants wants_;
};

}  // namespace gcconv::test
