#include "model/analysis/pauses/blame.h"

#include <algorithm>
#include <utility>

#include "model/records/profile.h"

namespace gcconv {
namespace {

// A full collection that need not have run is blamed on its trigger, unless it waited for a CPU
// nearly all of its time, or for most of it and so long that the wait alone is a grave stop.
constexpr double kNearlyAllPct = 90;
constexpr double kMostlyPct = 75;
constexpr std::size_t kLongestKept = 16;

Nanos time_waited(const CpuTimes& cpu) { return cpu.real - cpu.user - cpu.system; }

bool did_little_but_wait(const CpuTimes& cpu) {
  return percent_of(time_waited(cpu), cpu.real) >
         (kGraveStop.passed_by(time_waited(cpu)) ? kMostlyPct : kNearlyAllPct);
}

bool is_system_heavy(const CpuTimes& cpu) {
  return kMuchSystemTime.passed_by(cpu.system) && kSystemOverUser.passed_by(cpu.system - cpu.user);
}

Blame blame_for(CauseClass trigger) {
  switch (trigger) {
    case CauseClass::kProgram:
      return Blame::kProgram;
    case CauseClass::kTool:
      return Blame::kTool;
    case CauseClass::kMetadata:
      return Blame::kMetadata;
    case CauseClass::kCodeCache:
      return Blame::kCodeCache;
    case CauseClass::kLargeObject:
      return Blame::kLargeObject;
    case CauseClass::kNativeCode:
      return Blame::kNativeCode;
    default:
      return Blame::kOwnWork;
  }
}

}  // namespace

bool is_starved(const CpuTimes& cpu) {
  if (!kStarvedLength.passed_by(cpu.real) || !kStarvedWait.passed_by(time_waited(cpu)))
    return false;
  const Nanos used = cpu.user + cpu.system;
  return used == Nanos{} || kStarvedRatio.passed_by(percent_of(cpu.real, used));
}

std::optional<RulingPhase> ruling_phase(const Pause& pause, const RuntimeProfile& runtime) {
  if (runtime.work_of == nullptr) return std::nullopt;
  std::optional<RulingPhase> longest;
  std::optional<RulingPhase> termination;
  for (const Phase& phase : pause.phases) {
    const Work work =
        phase.duration > pause.duration / 2 ? runtime.work_of(phase.name.view()) : Work::kUnknown;
    if (work == Work::kUnknown) continue;
    std::optional<RulingPhase>& kept = work == Work::kTermination ? termination : longest;
    if (!kept || phase.duration > kept->phase.duration) kept = {work, phase};
  }
  // In termination, workers wait for the slowest. If that one was scanning roots, the roots are to
  // blame. If it was copying, the trouble is that the others could not help.
  return termination && (!longest || longest->work == Work::kCopying) ? termination : longest;
}

void BlamedPauses::on_pause(const Pause& pause) {
  add_held();
  if (pause.kind == CycleKind::kFull) {
    held_full_ = pause;
    return;
  }
  const RuntimeProfile& runtime = *run_.runtime;
  const CauseClass trigger = runtime.classify_cause(pause.cause.view());
  if (runtime.starts_marking != nullptr && runtime.starts_marking(pause))
    marking_trigger_ = trigger;
  add(pause, pause.kind == CycleKind::kOld && pause.cause.empty() ? marking_trigger_ : trigger);
}

void BlamedPauses::on_cycle(const Cycle& cycle) {
  if (held_full_ && cycle.kind == CycleKind::kFull) {
    const auto trigger_of = run_.runtime->trigger_of;
    add(*held_full_, trigger_of != nullptr ? trigger_of(cycle, run_.format) : cycle.cause_class);
    held_full_.reset();
  }
  if (awaits_cycle_ != nullptr && cycle.pause_time == awaits_cycle_->pause.duration &&
      cycle.gc_id == awaits_cycle_->pause.gc_id) {
    const std::optional<Bytes> young = cycle.spaces[kYoungSpace].before;
    awaits_cycle_->young_before =
        young ? young : cycle.spaces.with_role(SpaceRole::kNursery).sizes.before;
  }
}

void BlamedPauses::finish(const Run& /*run*/) { add_held(); }

void BlamedPauses::add_held() {
  if (!held_full_) return;
  add(*held_full_, run_.runtime->classify_cause(held_full_->cause.view()));
  held_full_.reset();
}

// Why the pause took place at all.
Blame BlamedPauses::blame_for_running(const Pause& pause, CauseClass trigger) {
  const bool failed = pause.failure != Failure::kNone && pause.failure != Failure::kPinned;
  const bool is_full = pause.kind == CycleKind::kFull;
  const bool lacked_room = (failed || is_full) && is_for_lack_of_room(trigger);
  const bool is_of_failure = lacked_room && (failed || follows_failure_);
  if (pause.kind != CycleKind::kOld) follows_failure_ = is_of_failure;
  return is_of_failure ? Blame::kFailure : lacked_room ? Blame::kNoRoom : blame_for(trigger);
}

// What set a young pause off does not make it longer.
Blame BlamedPauses::blame_for_length(const Pause& pause, Blame for_running) {
  const bool is_full = pause.kind == CycleKind::kFull;
  // With an option such as HeapDumpBeforeFullGC, a pause waits for the disk.
  const std::optional<RulingPhase> ruling =
      is_full ? ruling_phase(pause, *run_.runtime) : std::nullopt;
  const bool is_a_dump = ruling && ruling->work == Work::kDump;
  const bool waited = pause.cpu && is_starved(*pause.cpu) && !is_a_dump;
  const bool was_in_kernel = pause.cpu && is_system_heavy(*pause.cpu);
  if (waited) starved.add(pause, time_waited(*pause.cpu));
  if (was_in_kernel) system_heavy.add(pause, pause.cpu->system);

  if (is_a_dump && for_running != Blame::kTool) return Blame::kOwnWork;
  const bool is_avoidable =
      for_running == Blame::kFailure || (is_full && for_running != Blame::kOwnWork);
  if (waited && (!is_avoidable || did_little_but_wait(*pause.cpu))) return Blame::kNoCpu;
  if (is_avoidable) return for_running;
  return was_in_kernel ? Blame::kKernel : Blame::kOwnWork;
}

void BlamedPauses::keep_if_long(const Pause& pause, Blame blame) {
  awaits_cycle_ = nullptr;
  std::vector<LongPause>& kept = longest_[static_cast<std::size_t>(blame)];
  if (kept.size() == kLongestKept) {
    if (pause.duration <= kept.back().pause.duration) return;
    kept.pop_back();
  }
  const auto shorter = std::ranges::find_if(
      kept, [&](const LongPause& one) { return one.pause.duration < pause.duration; });
  awaits_cycle_ = &*kept.insert(shorter, {pause});
}

void BlamedPauses::add(const Pause& pause, CauseClass trigger) {
  pauses_with_cpu += pause.cpu ? 1 : 0;
  const Blame for_running = blame_for_running(pause, trigger);
  const Blame for_length = blame_for_length(pause, for_running);
  keep_if_long(pause, for_length);
  const Blame for_time = for_length == Blame::kOwnWork ? for_running : for_length;
  if (for_time != Blame::kOwnWork)
    costs_.push_back({pause.start.elapsed.value_or(Nanos{}), pause.duration, for_length, for_time});
}

const LongPause* BlamedPauses::longest_of_all() const {
  const LongPause* longest = nullptr;
  for (const std::vector<LongPause>& kept : longest_) {
    if (!kept.empty() &&
        (longest == nullptr || kept.front().pause.duration > longest->pause.duration))
      longest = &kept.front();
  }
  return longest;
}

// Ordinary pauses have no entry of their own here, so they are all pauses less the others.
std::array<BlamedPauses::Share, kBlames> BlamedPauses::shares_over(Nanos limit,
                                                                   const PauseLog& all) const {
  std::array<Share, kBlames> shares;
  const auto count = [&](Blame blame, Nanos duration, Count sign) {
    if (duration <= limit) return;
    Share& share = shares[static_cast<std::size_t>(blame)];
    share.count += sign;
    if (kGraveStop.passed_by(duration))
      share.in_grave_stops =
          std::clamp(share.in_grave_stops + sign * duration, Nanos{}, kMaxElapsed);
  };
  for (const PauseLog::Entry& pause : all.entries()) count(Blame::kOwnWork, pause.duration, 1);
  for (const Cost& cost : costs_) {
    count(Blame::kOwnWork, cost.duration, -1);
    count(cost.for_length, cost.duration, 1);
  }
  return shares;
}

Blame BlamedPauses::of_most_time(Nanos paused, std::optional<Period> period) const {
  std::array<Total<Nanos>, kBlames> totals;
  for (const Cost& cost : costs_) {
    if (period && (cost.start + cost.duration < period->first || cost.start > period->last))
      continue;
    totals[static_cast<std::size_t>(cost.for_time)].add(cost.duration);
  }
  const auto most =
      std::ranges::max_element(totals, {}, [](const Total<Nanos>& total) { return total.value(); });
  return most->value() > paused / 2 ? static_cast<Blame>(most - totals.begin()) : Blame::kOwnWork;
}

}  // namespace gcconv
