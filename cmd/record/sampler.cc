#include "cmd/record/sampler.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "cmd/record/kernel_text.h"
#include "model/analysis/core/run_settings.h"
#include "model/analysis/core/threshold.h"
#include "model/records/process_samples.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

// Work that took some CPU time is not done again for this many times as long.
constexpr int kRestAfterWork = 250;

// Not the time on the clock, which a busy machine stretches just when samples matter most.
Nanos own_cpu_time() {
  return std::chrono::microseconds(static_cast<Count>(std::clock()) * (1'000'000 / CLOCKS_PER_SEC));
}

// "0-3,8"
bool is_in_cpu_list(Count cpu, std::string_view list) {
  return std::ranges::any_of(parts_of(list, ","), [&](std::string_view range) {
    return leading_number(range) <= cpu && leading_number(range.substr(range.find('-') + 1)) >= cpu;
  });
}

template <typename T>
std::optional<T> added_since(const std::optional<T>& before, const std::optional<T>& now) {
  return before && now >= before ? std::optional(*now - *before) : std::nullopt;
}

}  // namespace

void Sampler::Moment::send(SampleKind kind, double value) const {
  constexpr double kThousandths = 1000;
  sink.on_sample(
      {.start = time, .kind = kind, .value = std::round(value * kThousandths) / kThousandths});
}

void Sampler::Moment::send_known(SampleKind kind, std::optional<Count> value) const {
  if (value) sink.on_sample({.start = time, .kind = kind, .value = static_cast<double>(*value)});
}

Sampler::Sampler(const Process& process, bool from_its_start)
    : process_(process),
      cgroup_(process.text_of("cgroup"), text_of_file("/proc/self/mountinfo")),
      sampled_at_(Clock::now()),
      counters_(cgroup_.read()) {
  const std::string status = process.text_of("status");
  const ProcessState state = process.state().value_or(ProcessState());
  ticks_ = ticks_of_cpus(status);
  if (from_its_start) {
    sampled_at_ -= state.age;
    return;
  }
  state_ = state;
  peak_ = kibibytes_after("VmHWM:", status).value_or(0);
  more_time_waited();
}

std::vector<Setting> Sampler::limits() const {
  std::vector<Setting> settings;
  const auto add = [&](Name name, std::optional<Count> value) {
    if (value > 0)
      settings.push_back(
          {.name = name, .value = std::to_string(*value), .origin = SettingOrigin::kMachine});
  };
  Count cpus = ticks_.cpus;
  if (const std::optional<double> limit = cgroup_.cpu_limit) {
    add(kCpuLimit, std::llround(*limit * kMillicoresInCpu));
    cpus = std::min<Count>(cpus, std::llround(std::ceil(*limit)));
  }
  add(kCpus, cpus);
  add(kMachineCpus, ticks_of_cpus("").cpus);
  const std::optional<Bytes> memory = kibibytes_after("MemTotal:", text_of_file("/proc/meminfo"));
  add(kMemory, memory);
  if (cgroup_.memory_limit < memory) add(kContainerMemory, cgroup_.memory_limit);
  return settings;
}

// "cpu1 4705 150 1120 16250 520 0 30 9 0 0": user, nice, system, idle, waiting for a disk, two
// kinds of interrupt and stolen. The time of guests, which follows, is in the first two already.
Sampler::CpuTicks Sampler::ticks_of_cpus(std::string_view status) {
  constexpr std::size_t kStates = 8;
  const std::vector<std::string_view> allowed = words_after("Cpus_allowed_list:", status);
  const std::string text = text_of_file("/proc/stat");
  CpuTicks ticks;
  for (const std::string_view line :
       parts_of(std::string_view(text).substr(0, text.find("\nintr")), "\n")) {
    const std::optional<Count> cpu =
        line.starts_with("cpu") ? leading_number(line.substr(3)) : std::nullopt;
    if (!cpu || (!allowed.empty() && !is_in_cpu_list(*cpu, allowed.front()))) continue;
    ++ticks.cpus;
    const std::vector<std::string_view> fields = words_of(line);
    for (std::size_t i = 1; i <= kStates && i < fields.size(); ++i) {
      const Count count = leading_number(fields[i]).value_or(0);
      ticks.all += count;
      if (i == 4 || i == 5) ticks.idle += count;
    }
  }
  return ticks;
}

void Sampler::sample(const Stamp& now, RunSink& sink) {
  const Nanos cpu_time_before = own_cpu_time();
  const std::string status = process_.text_of("status");
  const std::optional<ProcessState> state = process_.state();
  if (!state || !number_after("VmRSS:", status)) return;
  const Moment moment{now, sink};
  const Clock::time_point sampled_before = std::exchange(sampled_at_, Clock::now());
  const ProcessState before = std::exchange(state_, *state);
  const Nanos length = sampled_at_ - sampled_before;
  moment.send(kSampledTime, to_millis(length));
  sample_memory(status, moment);
  moment.send_known(kMajorFaults, state->major_faults - before.major_faults);
  sample_cpus(status, length, state->cpu_time - before.cpu_time, moment);
  sample_cgroup(moment);
  cost_ = own_cpu_time() - cpu_time_before;
}

// So that a short program has some samples too, they come sooner while it is young.
Nanos Sampler::interval() const {
  const Nanos rest = (state_.age < 2s ? kRestAfterWork / 10 : kRestAfterWork) * cost_;
  return std::max(std::clamp<Nanos>(state_.age / 2, 50ms, 1s), std::min<Nanos>(rest, 10s));
}

void Sampler::sample_memory(std::string_view status, const Moment& moment) {
  const auto size = [&](std::string_view key) { return kibibytes_after(key, status).value_or(0); };
  const Bytes shared = shared_memory(size("RssShmem:"));
  const bool has_repeats = shared != size("RssShmem:");
  last_resident_ = size("VmRSS:") - size("RssShmem:") + shared;
  moment.send_known(kResidentBytes, last_resident_);
  if (const Bytes peak = size("VmHWM:");
      std::exchange(peak_, peak) < peak && peak > last_resident_ && !has_repeats)
    moment.send_known(kResidentPeak, peak);
  moment.send_known(kPrivateBytes, *last_resident_ - size("RssFile:") + size("VmSwap:"));
  moment.send_known(kSwapBytes, kibibytes_after("VmSwap:", status));
}

// ZGC without generations maps each page of its heap three times, and the resident size counts it
// as often. Pss does not, but the kernel walks all page tables for it, so it is read seldom.
Bytes Sampler::shared_memory(Bytes as_mapped) {
  constexpr Bytes kLeastToMatter = 16 * kMiB;
  if (as_mapped < kLeastToMatter) return as_mapped;
  if (Clock::now() >= next_look_at_shared_) {
    const Nanos cpu_time_before = own_cpu_time();
    const std::optional<Bytes> once =
        kibibytes_after("Pss_Shmem:", process_.text_of("smaps_rollup"));
    if (once)
      shared_counted_once_ =
          std::min(static_cast<double>(*once) / static_cast<double>(as_mapped), 1.0);
    next_look_at_shared_ = Clock::now() + kRestAfterWork * (own_cpu_time() - cpu_time_before);
  }
  return std::llround(shared_counted_once_ * static_cast<double>(as_mapped));
}

void Sampler::sample_cpus(std::string_view status, Nanos length, Nanos used, const Moment& moment) {
  moment.send(kCpuUsed, to_millis(used));
  if (const std::optional<Nanos> waited = more_time_waited())
    moment.send(kCpuWait, to_millis(*waited));
  const CpuTicks before = std::exchange(ticks_, ticks_of_cpus(status));
  if (ticks_.cpus != before.cpus || ticks_.all <= before.all) return;
  const double idle =
      std::clamp(percent_of(ticks_.idle - before.idle, ticks_.all - before.all), 0.0, 100.0);
  moment.send(kCpuOthers, std::max(100 - idle - percent_of(used, length * ticks_.cpus), 0.0));
  moment.send(kCpuIdle, idle);
}

// A thread's schedstat has the time that it ran, then the time that it waited. What a thread that
// has ended waited since the last sample is lost.
std::optional<Nanos> Sampler::more_time_waited() {
  constexpr std::size_t kLongestLine = 80;
  const Folder threads = process_.threads();
  const std::map<std::string, Count> before = std::exchange(waited_, {});
  Count more = 0;
  for (const std::string& thread : threads.names()) {
    const std::string text = threads.open_file(thread + "/schedstat").read(kLongestLine);
    const std::optional<Count> waited = leading_number(text.substr(text.find(' ') + 1));
    // A kernel that does not count has only zeros.
    if (!waited || text.starts_with("0 0 0")) continue;
    const auto earlier = before.find(thread);
    more +=
        earlier != before.end() && earlier->second <= *waited ? *waited - earlier->second : *waited;
    waited_[thread] = *waited;
  }
  return waited_.empty() ? std::nullopt : std::optional(Nanos(more));
}

void Sampler::sample_cgroup(const Moment& moment) {
  const CgroupCounters before = std::exchange(counters_, cgroup_.read());
  const std::optional<Count> periods = added_since(before.periods, counters_.periods);
  if (periods > 0) moment.send_known(kCpuPeriods, periods);
  moment.send_known(kThrottledPeriods,
                    added_since(before.throttled_periods, counters_.throttled_periods));
  if (const std::optional<Nanos> time = added_since(before.throttled, counters_.throttled);
      time && periods > 0)
    moment.send(kThrottledTime, to_millis(*time));
  moment.send_known(kContainerUsed, counters_.memory_used);
  moment.send_known(kOomKills, added_since(before.oom_kills, counters_.oom_kills));
}

void Sampler::sample_end(const Stamp& now, RunSink& sink) {
  Moment{now, sink}.send_known(kOomKills,
                               added_since(counters_.oom_kills, cgroup_.read().oom_kills));
}

}  // namespace gcconv::recorder
