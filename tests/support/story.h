// A made-up run, told one record at a time to the analyses that the rules need.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "model/analysis/metrics/common_metrics.h"
#include "model/registry/registry.h"
#include "model/rules/diagnose.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/hotspot/profile.h"

namespace gcconv::test {

using namespace std::chrono_literals;

inline const RuntimeProfile& runtime_with(Collector collector) {
  return **std::ranges::find_if(all_runtimes(), [&](const RuntimeProfile* runtime) {
    return std::ranges::count(runtime->collectors, collector) > 0;
  });
}

// A run of 100 s with a heap of 1,000 MiB. Each record starts a second after the last.
class Story {
 public:
  explicit Story(Collector collector) {
    run.collector = collector;
    run.runtime = &runtime_with(collector);
    run.format =
        run.runtime == &hotspot::kProfile ? hotspot::kUnifiedLog : run.runtime->formats.front();
    run.elapsed_is_uptime = true;
    run.first.elapsed = 0s;
    run.last.elapsed = 100s;
    run.heap_max = 1000 * kMiB;
    run.covers = {true, true, true, true, true, true};
    rules = rules_of(*run.runtime);
    restart();
  }

  // For a change to `run` that the analyses take when they are made.
  void restart() {
    sink = {};
    add_metric_analyses(sink, run);
    for (const RuleSpec& row : rules) {
      for (const AddAnalysis add : row.reads) add(sink, run);
    }
  }

  Stamp next() { return {.elapsed = now += 1s}; }

  // Collections that are one pause of 1 ms each, unless `shape` says otherwise.
  void collect(int times, CycleKind kind, Name cause,
               const std::function<void(Cycle&)>& shape = {}) {
    for (int i = 0; i < times; ++i) {
      Cycle cycle{.start = next(),
                  .duration = 1ms,
                  .collector = run.collector,
                  .kind = kind,
                  .cause = cause,
                  .cause_class = run.runtime->classify_cause(cause.view()),
                  .complete = true};
      if (run.runtime == &dotnet::kProfile) {
        cycle.figures.set(dotnet::kGeneration, kind == CycleKind::kYoung ? 0 : 2);
        cycle.figures.set(dotnet::kBackground, kind == CycleKind::kOld ? 1 : 0);
      }
      if (shape) shape(cycle);
      cycle.pause_time = cycle.duration;
      sink.on_pause({.start = cycle.start,
                     .duration = *cycle.duration,
                     .kind = kind,
                     .cause = cause,
                     .failure = cycle.failure,
                     .heap = cycle.heap,
                     .cpu = cycle.cpu});
      sink.on_cycle(cycle);
    }
  }
  void young(int times, const std::function<void(Cycle&)>& shape = {}) {
    collect(times, CycleKind::kYoung, "Allocation Failure", shape);
  }
  void full(int times, const std::function<void(Cycle&)>& shape = {}) {
    collect(times, CycleKind::kFull, "Allocation Failure", shape);
  }
  void safepoint(Nanos reaching, Nanos operation) {
    sink.on_safepoint(
        {.start = next(), .duration = reaching + operation, .time_to_safepoint = reaching});
  }

  void set(Name name, Count value, SettingOrigin origin = SettingOrigin::kUnknown) {
    sink.on_setting({.name = name, .value = std::to_string(value), .origin = origin});
  }
  void turn(Name name, bool on, SettingOrigin origin = SettingOrigin::kUnknown) {
    sink.on_setting({.name = name, .value = on ? "true" : "false", .origin = origin});
  }
  void mark(MarkerKind kind) { sink.on_marker({.start = next(), .kind = kind}); }
  void sample(SampleKind kind, double value) {
    sink.on_sample({.start = {.elapsed = now}, .kind = kind, .value = value});
  }
  struct Part {
    Name name;
    Nanos duration;
  };
  // A young pause of a second, with these phases.
  void long_pause(const std::vector<Part>& phases) {
    Pause pause{.start = next(), .duration = 1s, .kind = CycleKind::kYoung, .name = "Pause Young"};
    for (const auto& [name, duration] : phases)
      pause.phases.push_back({.name = name, .duration = duration});
    sink.on_pause(pause);
  }

  Diagnosis end() {
    sink.finish(run);
    return diagnose(sink, rules);
  }

  Run run;
  std::span<const RuleSpec> rules;
  Analyses sink;
  Nanos now{};
};

}  // namespace gcconv::test
