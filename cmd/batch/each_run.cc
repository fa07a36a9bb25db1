#include "cmd/batch/each_run.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

namespace gcconv {
namespace {

class EachRunJob final : public Job {
 public:
  EachRunJob(const EachRun& each, std::function<void()> request_drain)
      : each_(each), request_drain_(std::move(request_drain)) {}

  Wants wants() const override { return each_.wants; }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    constexpr std::size_t kMostWaiting = 256;
    if (open_runs_ == 0 && runs_.size() >= kMostWaiting) {
      wants_drain_ = true;
      request_drain_();
    }
    ++open_runs_;
    auto analyses = std::make_unique<Digested>(*this, runs_.size());
    each_.add_analyses(*analyses, run);
    runs_.emplace_back();
    return analyses;
  }
  void on_saved_summary(std::span<const NamedValue> metrics) override {
    if (!each_.take_saved) Job::on_saved_summary(metrics);
    saved_.emplace_back(all_metrics(), metrics);
  }

  // A log can have more restarts than their results have room in memory.
  void drain() override {
    if (std::exchange(wants_drain_, false)) take_finished_runs();
  }
  void complete() override {
    take_finished_runs();
    for (const MetricRow& row : saved_) each_.take_saved(row);
  }

 private:
  struct Finished {
    RunId id;
    EachRun::InOrder in_order;
  };

  class Digested final : public Analyses {
   public:
    Digested(EachRunJob& job, std::size_t place) : job_(job), place_(place) {}
    void finish(const Run& run) override {
      Analyses::finish(run);
      --job_.open_runs_;
      job_.runs_[place_] = {run.id, job_.each_.digest(*this, run)};
    }

   private:
    EachRunJob& job_;
    std::size_t place_;
  };

  void take_finished_runs() {
    std::erase_if(runs_, [](const Finished& run) { return !run.in_order; });
    sort_by_number();
    for (Finished& run : runs_) std::exchange(run.in_order, nullptr)();
    runs_.clear();
  }

  // Runs are opened in the order of their numbers, unless a filter or a saved file put that off.
  // Saved files that were joined can repeat a source's name and numbers, so only a stretch without
  // a repeat is sorted.
  void sort_by_number() {
    for (auto from = runs_.begin(); from != runs_.end();) {
      std::set<Count> numbers;
      const auto to = std::find_if(from, runs_.end(), [&](const Finished& run) {
        return run.id.source != from->id.source || !numbers.insert(run.id.number).second;
      });
      std::sort(from, to,
                [](const Finished& a, const Finished& b) { return a.id.number < b.id.number; });
      from = to;
    }
  }

  const EachRun& each_;
  std::function<void()> request_drain_;
  bool wants_drain_ = false;
  Count open_runs_ = 0;
  std::vector<Finished> runs_;  // in the order they were opened
  std::vector<MetricRow> saved_;
};

}  // namespace

Outcome EachRun::read(const Context& context, Inputs inputs) const {
  return run_batch(context, std::move(inputs), [this](const std::function<void()>& request_drain) {
    return std::make_unique<EachRunJob>(*this, request_drain);
  });
}

EachRun each_runs_metrics(const std::function<void(const MetricRow&)>& take) {
  return {.wants = kWantsForMetrics,
          .add_analyses = add_metric_analyses,
          .digest =
              [take](Analyses& analyses, const Run& /*run*/) {
                return [take, row = MetricRow(all_metrics(), analyses)] { take(row); };
              },
          .take_saved = take};
}

}  // namespace gcconv
