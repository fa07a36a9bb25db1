// What each pause is put down to. A pause has one blame, so that no two causes claim the same time.
//
// A full or failed pause is blamed on what set it off, since it need not have run, unless it did
// little but wait for a CPU. Any other is blamed on waiting for a CPU, on the kernel, or else on
// its own work. The wait is the pause's real time less its CPU time. That misses a starved pause
// whose many threads still add up to its real time, and any pause without CPU times.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "model/analysis/core/occurrences.h"
#include "model/analysis/core/pause_log.h"
#include "model/records/sink.h"

namespace gcconv {

// CPU times come in steps of 10 ms, so a short pause proves nothing.
inline constexpr Threshold kStarvedLength{
    "starved_pause_ms", Past::kFrom, 50,
    "Only a pause this long can count as starved, as CPU times come in steps of 10 ms"};
inline constexpr Threshold kStarvedRatio{
    "real_to_cpu_pct", Past::kOver, 150,
    "It took this much of its CPU time; even one thread that runs takes 100%"};
inline constexpr Threshold kStarvedWait{"waited_ms", Past::kFrom, 30,
                                        "And it waited this long, which is three of those steps"};
inline constexpr Threshold kMuchSystemTime{
    "system_cpu_ms", Past::kFrom, 50,
    "A pause counts with this much system time, which is five steps of the clock"};
inline constexpr Threshold kSystemOverUser{
    "system_over_user_ms", Past::kOver, 10,
    "And with this much more than its user time, which is one step"};

// Whether a pause took far longer than the CPU time that its threads got.
bool is_starved(const CpuTimes& cpu);

struct RulingPhase {
  Work work = Work::kUnknown;
  Phase phase;
};
// The phase of a known kind that took over half of the pause, if there is one.
std::optional<RulingPhase> ruling_phase(const Pause& pause, const RuntimeProfile& runtime);

enum class Blame : std::uint8_t {
  kOwnWork,  // an ordinary collection
  kNoRoom,   // a full collection for lack of room
  kFailure,  // a collection that fell short, or the full ones that then took over
  kProgram,
  kTool,
  kMetadata,
  kCodeCache,
  kLargeObject,
  kNativeCode,
  kNoCpu,
  kKernel,
};
inline constexpr std::size_t kBlames = static_cast<std::size_t>(Blame::kKernel) + 1;

struct LongPause {
  Pause pause;
  std::optional<Bytes> young_before;  // what its young generation held
};

// Costs 24 bytes for each pause that is not an ordinary one.
class BlamedPauses final : public RunSink {
 public:
  // The pauses over some length whose length is put down to one thing.
  struct Share {
    Count count = 0;
    Nanos in_grave_stops{};
  };

  explicit BlamedPauses(const RunStart& run) : run_(run) {}

  void on_pause(const Pause& pause) override;
  void on_cycle(const Cycle& cycle) override;
  void finish(const Run& run) override;

  // The few longest pauses whose length is put down to `blame`, the longest first.
  const std::vector<LongPause>& longest(Blame blame) const {
    return longest_[static_cast<std::size_t>(blame)];
  }
  // Null if there is no pause.
  const LongPause* longest_of_all() const;
  // `all` has every pause of the run.
  std::array<Share, kBlames> shares_over(Nanos limit, const PauseLog& all) const;
  // What over half of the time `paused` went to, in `period` or else in the whole run. kOwnWork if
  // nothing else did.
  Blame of_most_time(Nanos paused, std::optional<Period> period) const;

  Count pauses_with_cpu = 0;
  Occurrences<Pause> starved;       // their cost is the time that they waited
  Occurrences<Pause> system_heavy;  // their cost is their system time

 private:
  struct Cost {
    Nanos start;
    Nanos duration;
    Blame for_length;
    Blame for_time;  // the same, or else what set it off
  };

  void add(const Pause& pause, CauseClass trigger);
  void add_held();
  Blame blame_for_running(const Pause& pause, CauseClass trigger);
  Blame blame_for_length(const Pause& pause, Blame for_running);
  void keep_if_long(const Pause& pause, Blame blame);

  RunStart run_;
  std::array<std::vector<LongPause>, kBlames> longest_;
  LongPause* awaits_cycle_ = nullptr;
  std::deque<Cost> costs_;
  std::optional<Pause> held_full_;  // until its cycle tells what set it off
  CauseClass marking_trigger_ = CauseClass::kOther;
  bool follows_failure_ = false;
};

}  // namespace gcconv
