// One run from a process's GC records and its samples.
//
// The GC records set the clock. The samples are moved onto it by their dates, and passed on between
// those records in the order of time. The run is stretched to all the time that was watched: the
// log was on, so where it is silent nothing was collected.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "model/records/sink.h"
#include "parsers/sources/process_records.h"

namespace gcconv {

class JoinedRun final : public UniformSink<JoinedRun> {
 public:
  enum class Logged : std::uint8_t {
    kNothing,     // so the counters stand in, if there are any
    kAll,         // from the start of the recording
    kLatestPart,  // the runtime may have dropped the oldest records
  };
  struct Parts {
    Name source;
    ProcessRecords& process;
    Logged logged = Logged::kAll;
    std::function<void(JoinedRun&)> before_finish;
  };

  // `own` is the run as its reader fills it in.
  JoinedRun(const Run& own, Parts parts, Destination& next);

  template <typename Record>
  void on_record(const Record& record) {
    catch_up(record.start.elapsed);
    send(*next_, record);
  }
  void on_cycle(const Cycle& cycle) override;
  void on_setting(const Setting& setting) override { parts_.process.settings.on_setting(setting); }
  void finish(const Run& own) override;

  // Passes on the process's records up to `time`.
  void catch_up(std::optional<Nanos> time);
  // For one of another clock.
  void add_allocation(Allocation allocation);

 private:
  void update_run(const Run& own);
  Stamp on_own_clock(const Stamp& stamp) const;
  template <typename Record>
  void pass_on(std::deque<Record>& records, Nanos time);

  const Run& own_;
  Parts parts_;
  Run run_;
  std::optional<WallTime> origin_;  // when the clock was at zero
  Zone zone_;
  std::optional<bool> knows_first_allocation_;
  std::unique_ptr<RunSink> next_;
};

}  // namespace gcconv
