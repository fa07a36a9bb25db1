#include "model/analysis/process/process_use.h"

#include <algorithm>
#include <functional>

#include "model/analysis/core/sample_folds.h"

namespace gcconv {
namespace {

bool is_of_process(SampleKind kind) {
  const std::less<> before;
  return !before(&*kind, std::begin(kProcessSamples)) && before(&*kind, std::end(kProcessSamples));
}

Count whole_value_of(const Sample& sample) {
  return static_cast<Count>(std::clamp<double>(sample.value, 0, kMaxBytes));
}

}  // namespace

void CpuUse::add(const CpuUse& more) {
  for (Nanos CpuUse::* span : {&CpuUse::length, &CpuUse::used, &CpuUse::waited,
                               &CpuUse::taken_by_others, &CpuUse::idle, &CpuUse::throttled})
    this->*span = std::min(this->*span + more.*span, kMaxElapsed);
  time = std::max(time, more.time);
  periods += more.periods;
  throttled_periods += more.throttled_periods;
  major_faults += more.major_faults;
  swapped = std::max(swapped, more.swapped);
}

void ProcessUse::on_sample(const Sample& sample) {
  const SampleKind kind = sample.kind;
  if (!is_of_process(kind) || !sample.start.elapsed) return;
  seen_ |= 1U << index_of(kind);
  last_sample = sample.start;
  const Count value = whole_value_of(sample);
  const TimedBytes size{*sample.start.elapsed, value};
  if (kind == kResidentBytes || kind == kResidentPeak) {
    if (kind == kResidentBytes) resident.add(size);
    keep_max(resident_peak, std::optional(value));
  } else if (kind == kPrivateBytes) {
    private_memory.add(size);
  } else if (kind == kContainerUsed) {
    container.add(size);
  } else if (kind == kOomKills) {
    oom_kills = std::min(oom_kills + value, kMaxBytes);
    if (value > 0) last_oom_kill = sample.start;
  } else if (kind == kExitStatus) {
    exit_status = value;
  } else if (kind == kExitSignal) {
    exit_signal = value;
  } else {
    add_cpu_use(sample);
  }
}

void ProcessUse::add_cpu_use(const Sample& sample) {
  const SampleKind kind = sample.kind;
  const auto count = static_cast<double>(whole_value_of(sample));
  const Nanos share = span_of_millis(to_millis(sampled_) * sample.value / 100);
  CpuUse use{.time = *sample.start.elapsed};
  if (kind == kSampledTime) use.length = sampled_ = span_of_millis(sample.value);
  if (kind == kCpuUsed) use.used = span_of_millis(sample.value);
  if (kind == kCpuWait) use.waited = span_of_millis(sample.value);
  if (kind == kCpuOthers) use.taken_by_others = share;
  if (kind == kCpuIdle) use.idle = share;
  if (kind == kThrottledTime) use.throttled = span_of_millis(sample.value);
  if (kind == kCpuPeriods) use.periods = count;
  if (kind == kThrottledPeriods) use.throttled_periods = count;
  if (kind == kMajorFaults) use.major_faults = count;
  if (kind == kSwapBytes) use.swapped = whole_value_of(sample);
  cpu.add(use);
  moments.add(use);
}

}  // namespace gcconv
