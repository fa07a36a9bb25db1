// The records of one run that its page holds, so that any zoom can show them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/analysis/core/stop_joiner.h"
#include "model/analysis/core/time_series.h"
#include "model/records/profile.h"

namespace gcconv {

// On a page, for all its runs together. With their cycles and safepoints, they fit in 3 MB.
inline constexpr std::size_t kMostPausesOnPage = 200'000;

// Texts repeat, so rows refer to them by number. 0 is the empty text.
class TextNumbers {
 public:
  using Number = std::uint32_t;

  Number operator()(std::string_view text);
  Number operator()(Name name) { return (*this)(name.view()); }
  const std::deque<std::string>& texts() const { return texts_; }

 private:
  std::deque<std::string> texts_{""};
  std::unordered_map<std::string_view, Number> numbers_;
};

// A pause, a safepoint or a stall.
struct Halt {
  std::optional<Nanos> start;
  Nanos duration{};
  std::optional<Count> line;
  TextNumbers::Number file = 0;
  TextNumbers::Number name = 0;
  TextNumbers::Number detail = 0;  // a pause's cause, or a stall's thread
};

// What most of a stop's time went to. page/records.js has these in the same order.
enum class StopClass : std::uint8_t {
  kPause,
  kSafepoint,
  kReachingPause,  // the wait for all threads to stop
  kReachingSafepoint,
  kAllocationStall,
  kOtherStall,
};

// A stop has a row for each of its pauses, and the last of them has its safepoint.
struct StopRow {
  std::optional<Halt> pause;  // or the stall
  std::optional<Halt> safepoint;
  std::optional<Nanos> time_to_safepoint;
  std::optional<GcId> gc_id;
  Nanos stop_duration{};
  TextNumbers::Number word = 0;  // for the kind of the pause's cycle
  std::uint8_t kind = 0;         // that CycleKind
  StopClass stop_class = StopClass::kPause;
  bool stop_goes_on = false;  // in the next row

  std::optional<Nanos> start() const { return safepoint ? safepoint->start : pause->start; }
};

// Stops of one sort, in the order they came. Past a limit it keeps the longest.
class StopRows {
 public:
  bool admits(Nanos stop_duration) const { return stop_duration > longest_dropped_; }
  // Only of a stop that it admits.
  void add(const StopRow& row);
  void limit_to(std::size_t most);

  const std::deque<StopRow>& rows() const { return rows_; }
  bool is_whole() const { return longest_dropped_ < Nanos{}; }
  // Every longer stop is kept.
  Nanos longest_dropped() const { return longest_dropped_; }

  Count seen = 0;  // rows, whether kept or not

 private:
  std::deque<StopRow> rows_;
  Nanos longest_dropped_{-1};
};

struct CycleRow {
  Nanos time{};  // its start, or its number where the run has no clock
  Nanos duration{};
  Occupancy heap;
  std::optional<Bytes> allocated;
  std::optional<Bytes> promoted;
  std::optional<GcId> gc_id;
  TextNumbers::Number name = 0;
  TextNumbers::Number cause = 0;
  TextNumbers::Number word = 0;
  std::uint8_t kind = 0;
  bool complete = false;
};

// Past a limit, one row stands for all the cycles of a stretch of time.
class CycleRows {
 public:
  void add(const CycleRow& row);
  void limit_to(std::size_t most);

  std::vector<const CycleRow*> rows() const;
  std::size_t size() const { return outline_ ? outline_->points().size() : rows_.size(); }
  bool is_whole() const { return !outline_; }

 private:
  // Keeps the highest size before, the lowest after, and the sums.
  struct Outline {
    void operator()(CycleRow& kept, const CycleRow& next) const;
  };

  std::deque<CycleRow> rows_;
  std::optional<TimeSeries<CycleRow, Outline>> outline_;
};

class PageRecords final : public RunSink, public StopSink {
 public:
  explicit PageRecords(const RuntimeProfile& runtime) : runtime_(runtime) {}

  void on_pause(const Pause& pause) override;
  void on_stop(const Stop& stop) override;
  void on_stall(const Stall& stall) override;
  void on_cycle(const Cycle& cycle) override;
  void on_totals(const Totals& totals) override;
  void on_loss(const Loss& loss) override { losses.push_back(loss); }

  StopRows pauses;      // the stops that hold one
  StopRows safepoints;  // the others
  StopRows stalls;
  CycleRows cycles;
  std::vector<Loss> losses;
  TextNumbers texts;
  bool has_untimed_cycles = false;

 private:
  Halt halt_of(const auto& record, Name name, std::string_view detail);

  const RuntimeProfile& runtime_;
  std::deque<StopRow> unjoined_;  // pauses that wait for their stop
  Count cycles_seen_ = 0;
  bool has_timed_cycles_ = false;
};

// Thins the records of a page's runs until they fit. Each run gets an equal share, and what a small
// one leaves goes to the others.
void fit_on_page(const std::vector<PageRecords*>& runs);

}  // namespace gcconv
