#include "model/runtimes/go/pacing.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/analysis/core/sample_folds.h"
#include "model/analysis/core/summary.h"
#include "model/runtimes/go/profile.h"

namespace gcconv::go {
namespace {

constexpr double kLeastGoal = 4 * kMiB;  // at GOGC=100
constexpr double kRoomyTimesLive = 1.5;
constexpr Count kStepOfGogc = 5;
constexpr Count kFewestPaced = 3;
constexpr double kMostAssistMillis = 1e11;
constexpr double kCutOff = kMiB / 2.0;  // sizes are cut to whole MiB, so by this on average

}  // namespace

void Pacing::on_sample(const Sample& sample) {
  if (sample.kind == kHeapGoal) goal_ = std::clamp(sample.value, 0.0, double{kMaxBytes});
  if (sample.kind == kAssistCpu)
    assists_ = std::chrono::round<Nanos>(std::chrono::duration<double, std::milli>(
        std::clamp(sample.value, 0.0, kMostAssistMillis)));
}

void Pacing::add_to_minute(const Cycle& cycle) {
  constexpr Nanos kMinute = std::chrono::minutes(1);
  constexpr std::size_t kMostCycles = 1'000'000;     // so that the sum cannot overflow
  constexpr Nanos kMostCpu = std::chrono::hours(1);  // likewise
  const Nanos now = *cycle.start.elapsed;
  const Nanos cpu = std::clamp<Nanos>(cycle.sampled_cpu.value_or(Nanos{}), {}, kMostCpu);
  minute_.emplace_back(now, cpu);
  minute_cpu_ += cpu;
  for (; minute_.front().first + kMinute <= now || minute_.size() > kMostCycles;
       minute_.pop_front())
    minute_cpu_ -= minute_.front().second;
  if (minute_cpu_ <= worst_minute_cpu) return;
  worst_minute_cpu = minute_cpu_;
  worst_minute_start = cycle.start.shifted(minute_.front().first - now);
}

void Pacing::on_cycle(const Cycle& cycle) {
  if (!cycle.heap.after || !cycle.heap.before || !cycle.start.elapsed) return;
  const double live = static_cast<double>(*cycle.heap.after) + kCutOff;
  const std::optional<double> from = std::exchange(last_live_, live);
  const Nanos since = *cycle.start.elapsed - std::exchange(last_start_, *cycle.start.elapsed);
  peak_live = std::max(peak_live, live);
  assisted.add(cycle, assists_);
  add_to_minute(cycle);
  if (!from || cycle.cause != kHeapGrew || !cycle.allocated) {
    ++unpaced_;
    return;
  }
  const double goal = goal_ + kCutOff;
  if (*from >= 2 * kLeastGoal && kCrampedGoal.passed_by(percent_of(goal, *from))) {
    cramped.add(cycle, cycle.duration.value_or(Nanos{}));
    cramped_span = std::clamp(cramped_span + since, Nanos{}, kMaxElapsed);
  }
  had_room |= *from >= kLeastGoal && goal >= kRoomyTimesLive * *from;

  ++paced_;
  gogc_sum_ += 100 * std::min(std::max(goal - *from, 0.0) / *from, goal_ / kLeastGoal);
  constexpr double kBandsPerDoubling = 4;
  Band& band = bands_[static_cast<int>(kBandsPerDoubling * std::log2(*from))];
  band.cycles += 1;
  band.live += *from;
  band.allocated += static_cast<double>(*cycle.allocated);
  band.past_goal += static_cast<double>(*cycle.allocated) - std::max(goal - *from, 0.0);
}

double Pacing::goal_at(double gogc, double live) {
  return std::max(live * (1 + gogc / 100), kLeastGoal * gogc / 100);
}

Count Pacing::gogc_for(double goal) const {
  const double gogc = 100 * std::min(goal / std::max(peak_live, kCutOff) - 1, goal / kLeastGoal);
  return kStepOfGogc * std::max<Count>(std::llround(gogc / kStepOfGogc), 1);
}

std::optional<double> Pacing::cycles_at(double gogc) const {
  if (paced_ < kFewestPaced) return std::nullopt;
  auto cycles = static_cast<double>(unpaced_);
  for (const auto& [index, band] : bands_) {
    const double live = band.live / band.cycles;
    const double room = goal_at(gogc, live) - live;
    cycles += band.allocated / std::max({room + band.past_goal / band.cycles, room / 2, kCutOff});
  }
  return cycles;
}

std::optional<double> cpu_pct(std::optional<Nanos> cpu, const Analyses& a) {
  const std::optional<double> procs = a.get<SampleFolds>().value_of(kProcs);
  const std::optional<Nanos>& duration = summary_of(a).duration;
  if (!cpu || !(procs > 0) || !(duration > Nanos{})) return std::nullopt;
  return std::min(100 * to_seconds(*cpu) / (to_seconds(*duration) * *procs), 100.0);
}

std::optional<double> gc_cpu_pct(const Analyses& a) {
  return cpu_pct(summary_of(a).gc_cpu.value(), a);
}

}  // namespace gcconv::go
