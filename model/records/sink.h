// Where readers push their records.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "model/records/records.h"
#include "model/records/run.h"
#include "model/records/value.h"

namespace gcconv {

// Takes the records of one run. Pauses arrive in time order, and a cycle after its pauses. A
// safepoint arrives after the pauses inside it and before any later pause. Cycles arrive as they
// end, and those still open at the end of the input arrive last, as not complete. Allocations and
// losses come in no order with the rest. Settings come after all else, each name once.
class RunSink {
 public:
  virtual ~RunSink() = default;

  virtual void on_pause(const Pause& /*pause*/) {}
  virtual void on_cycle(const Cycle& /*cycle*/) {}
  virtual void on_safepoint(const Safepoint& /*safepoint*/) {}
  virtual void on_stall(const Stall& /*stall*/) {}
  virtual void on_sample(const Sample& /*sample*/) {}
  virtual void on_statistic(const Statistic& /*statistic*/) {}
  virtual void on_marker(const Marker& /*marker*/) {}
  virtual void on_loss(const Loss& /*loss*/) {}
  virtual void on_iteration(const Iteration& /*iteration*/) {}
  virtual void on_totals(const Totals& /*totals*/) {}
  virtual void on_setting(const Setting& /*setting*/) {}
  virtual void on_allocation(const Allocation& /*allocation*/) {}

  // Called once and last, also when the input ends in an error.
  virtual void finish(const Run& /*run*/) {}
};

// `Owner` is the class that defines the method, which is RunSink for a sink that ignores the kind.
template <typename Record, typename Owner = RunSink>
struct RecordKind {
  constexpr RecordKind(std::string_view name, void (Owner::*method)(const Record&))
      : tag(name), take(method) {}

  std::string_view tag;  // its name in saved records
  void (Owner::*take)(const Record&);
};

// Calls `visit` with every kind of record. A new one also needs a method in RunSink above and in
// UniformSink below, and its fields in fields.h. It is then filtered by time, saved and read back
// with no more code.
template <typename Sink>
constexpr auto with_record_kinds_of(auto visit) {
  return visit(RecordKind("pause", &Sink::on_pause), RecordKind("cycle", &Sink::on_cycle),
               RecordKind("sample", &Sink::on_sample), RecordKind("safepoint", &Sink::on_safepoint),
               RecordKind("stall", &Sink::on_stall), RecordKind("statistic", &Sink::on_statistic),
               RecordKind("marker", &Sink::on_marker), RecordKind("iteration", &Sink::on_iteration),
               RecordKind("totals", &Sink::on_totals), RecordKind("setting", &Sink::on_setting),
               RecordKind("allocation", &Sink::on_allocation), RecordKind("loss", &Sink::on_loss));
}
inline constexpr auto kRecordKinds =
    with_record_kinds_of<RunSink>([](auto... kinds) { return std::tuple(kinds...); });

template <typename Record>
inline constexpr RecordKind<Record> kKindOf = std::get<RecordKind<Record>>(kRecordKinds);

template <typename Record>
void send(RunSink& sink, const Record& record) {
  constexpr auto kTake = kKindOf<Record>.take;
  (sink.*kTake)(record);
}

// For a sink that treats all kinds of record alike: each goes to `Derived::on_record`.
template <typename Derived>
class UniformSink : public RunSink {
 public:
  void on_pause(const Pause& pause) override { derived().on_record(pause); }
  void on_cycle(const Cycle& cycle) override { derived().on_record(cycle); }
  void on_safepoint(const Safepoint& safepoint) override { derived().on_record(safepoint); }
  void on_stall(const Stall& stall) override { derived().on_record(stall); }
  void on_sample(const Sample& sample) override { derived().on_record(sample); }
  void on_statistic(const Statistic& statistic) override { derived().on_record(statistic); }
  void on_marker(const Marker& marker) override { derived().on_record(marker); }
  void on_loss(const Loss& loss) override { derived().on_record(loss); }
  void on_iteration(const Iteration& iteration) override { derived().on_record(iteration); }
  void on_totals(const Totals& totals) override { derived().on_record(totals); }
  void on_setting(const Setting& setting) override { derived().on_record(setting); }
  void on_allocation(const Allocation& allocation) override { derived().on_record(allocation); }

 private:
  friend Derived;
  UniformSink() = default;
  Derived& derived() { return static_cast<Derived&>(*this); }
};

// The detail that a command has a use for. A reader may skip the rest, and need not.
struct Wants {
  bool phases = true;
  bool spaces = true;   // sizes that no metric needs: eden and survivors
  bool metrics = true;  // what metrics need: allocation, promotion, metaspace, samples with a fold
  bool all_samples = true;
  bool allocations = false;  // and so stacks, which cost time and memory
  bool needs_gc = true;      // else a profiler's recording of allocations alone is a run too
  bool every_sample = true;  // else of those that fold to their last value, the last will do
};

inline constexpr Wants kWantsNoDetail{false, false, false, false};
inline constexpr Wants kWantsAllocations{false, false, false, false, true, false};
inline constexpr Wants kWantsEverything{.allocations = true, .needs_gc = false};

// What is known of a process from elsewhere. A log that was turned on late has no header, and a
// trace may tell the version only at its end.
struct KnownBeforehand {
  Name runtime_version;
  std::span<const Setting> settings;
};

// Gives a reader one sink for each run. Runs may be open at the same time.
class Destination {
 public:
  virtual ~Destination() = default;

  virtual Wants wants() const { return {}; }
  virtual KnownBeforehand known() const { return {}; }
  // `run` fills in as the input is read, and must stay where it is until the sink is finished. Its
  // `first` is known, or nearly so, by the time of its first record. Only outputs that are written
  // as the run goes on may keep it; analyses take a RunStart.
  virtual std::unique_ptr<RunSink> open_run(const Run& run) = 0;

  // Takes a run of a saved summary, which has metrics but no records.
  virtual void on_saved_summary(std::span<const NamedValue> /*metrics*/) {
    throw NotGcData("a saved summary has no records; only summary, check and compare read one");
  }
};

// Passes every record on. Sinks that filter or add records start from this.
class ForwardingSink : public UniformSink<ForwardingSink> {
 public:
  explicit ForwardingSink(std::unique_ptr<RunSink> next) : next_(std::move(next)) {}

  void on_record(const auto& record) { send(*next_, record); }
  void finish(const Run& run) override { next_->finish(run); }

 private:
  std::unique_ptr<RunSink> next_;
};

// Compiled once, with the hot code. Otherwise the linker could take a copy from the cold code.
extern template class UniformSink<ForwardingSink>;

}  // namespace gcconv
