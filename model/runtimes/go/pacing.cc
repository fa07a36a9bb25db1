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
constexpr double kRoomyGogc = 50;
constexpr Count kFewestPaced = 3;
constexpr double kCutOff = kMiB / 2.0;  // sizes are cut to whole MiB, so by this on average

// A burst of allocation can raise a goal or two, so the run's GOGC is the least of this many.
constexpr std::size_t kHighestKept = 3;
constexpr double kLimitedOfGogc = 0.7;
constexpr double kManyLimitedPct = 25;

}  // namespace

Scanned Scanned::as_logged() const {
  const auto cut = [](double size) { return std::max(size - kCutOff, 0.0); };
  return {cut(live), cut(stacks), cut(globals)};
}

double Scanned::goal_at(double gogc) const {
  return std::max(live + all() * gogc / 100, kLeastGoal * gogc / 100);
}

double Scanned::gogc_for(double goal) const {
  return 100 * std::min(std::max(goal - live, 0.0) / std::max(all(), kCutOff), goal / kLeastGoal);
}

void Pacing::on_sample(const Sample& sample) {
  const double size = std::clamp(sample.value, 0.0, double{kMaxBytes});
  if (sample.kind == kHeapGoal) goal_ = size + kCutOff;
  if (sample.kind == kStackScan) scanned_.stacks = size > 0 ? size + kCutOff : 0;
  if (sample.kind == kGlobalsScan) scanned_.globals = size > 0 ? size + kCutOff : 0;
  if (sample.kind == kStackScan && sample.start.elapsed)
    stacks.add({*sample.start.elapsed, static_cast<Bytes>(size)});
  if (sample.kind == kAssistCpu) assists_ = span_of_millis(sample.value);
  if (sample.kind == kUncountedCpu) uncounted_ = span_of_millis(sample.value);
}

void Pacing::add_to_minute(const Cycle& cycle) {
  constexpr Nanos kMinute = std::chrono::minutes(1);
  constexpr std::size_t kMostCycles = 1'000'000;     // so that the sum cannot overflow
  constexpr Nanos kMostCpu = std::chrono::hours(1);  // likewise
  const Nanos now = *cycle.start.elapsed;
  const Nanos cpu = std::clamp<Nanos>(
      cycle.sampled_cpu.value_or(Nanos{}) - std::exchange(uncounted_, {}), {}, kMostCpu);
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
  scanned_.live = static_cast<double>(*cycle.heap.after) + kCutOff;
  peak = {std::max(peak.live, scanned_.live), std::max(peak.stacks, scanned_.stacks),
          std::max(peak.globals, scanned_.globals)};
  last = occasion_of(cycle);
  assisted.add(cycle, assists_);
  add_to_minute(cycle);
  const std::optional<Scanned> from = std::exchange(last_scanned_, scanned_);
  if (from && cycle.cause == kHeapGrew && cycle.allocated) {
    add_paced(cycle, *from);
  } else {
    ++unpaced_;
  }
  last_start_ = *cycle.start.elapsed;
}

void Pacing::add_paced(const Cycle& cycle, const Scanned& from) {
  constexpr double kBandsPerDoubling = 4;
  // The least goal is whole MiB, and so is not cut.
  const double gogc = std::min(from.gogc_for(goal_), 100 * (goal_ - kCutOff) / kLeastGoal);
  if (from.all() >= 2 * kLeastGoal && kCrampedGoal.passed_by(gogc)) {
    cramped.add(cycle, cycle.duration.value_or(Nanos{}));
    cramped_span =
        std::clamp(cramped_span + (*cycle.start.elapsed - last_start_), Nanos{}, kMaxElapsed);
  }
  had_room |= from.all() >= kLeastGoal && gogc >= kRoomyGogc;
  highest_gogcs_.insert(
      Scanned{from.live + kCutOff, from.stacks + kCutOff, from.globals}.gogc_for(goal_ - kCutOff));
  if (highest_gogcs_.size() > kHighestKept) highest_gogcs_.erase(highest_gogcs_.begin());

  ++paced_;
  gogc_sum_ += gogc;
  Band& band = bands_[static_cast<int>(kBandsPerDoubling * std::log2(from.all()))];
  band.cycles += 1;
  band.live += from.live;
  band.roots += from.stacks + from.globals;
  band.gogc += gogc;
  band.allocated += static_cast<double>(*cycle.allocated);
  band.past_goal += static_cast<double>(*cycle.allocated) - std::max(goal_ - from.live, 0.0);
}

bool Pacing::is_limited() const {
  double limited = 0;
  for (const auto& [index, band] : bands_) {
    if (band.live / band.cycles >= kLeastGoal &&
        band.gogc / band.cycles < kLimitedOfGogc * *highest_gogcs_.begin())
      limited += band.cycles;
  }
  return percent_of(std::max(limited, static_cast<double>(cramped.count)),
                    static_cast<double>(paced_)) >= kManyLimitedPct;
}

std::optional<double> Pacing::cycles_at(double gogc) const {
  if (paced_ < kFewestPaced) return std::nullopt;
  auto cycles = static_cast<double>(unpaced_);
  for (const auto& [index, band] : bands_) {
    const Scanned mean{band.live / band.cycles, band.roots / band.cycles};
    const double room = mean.goal_at(gogc) - mean.live;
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
  const std::optional<Nanos> printed = summary_of(a).gc_cpu.value();
  if (!printed) return std::nullopt;
  const Nanos uncounted = span_of_millis(a.get<SampleFolds>().value_of(kUncountedCpu).value_or(0));
  return cpu_pct(std::max(*printed - uncounted, Nanos{}), a);
}

}  // namespace gcconv::go
