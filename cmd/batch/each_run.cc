#include "cmd/batch/each_run.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

namespace gcconv {
namespace {

class EachRunJob final : public Job {
 public:
  explicit EachRunJob(const EachRun& each) : each_(each) {}

  Wants wants() const override { return each_.wants; }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    auto analyses = std::make_unique<Digested>(*this, runs_.size());
    each_.add_analyses(*analyses, run);
    runs_.emplace_back();
    return analyses;
  }
  void on_saved_summary(std::span<const NamedValue> metrics) override {
    if (!each_.take_saved) Job::on_saved_summary(metrics);
    saved_.emplace_back(metrics);
  }

  void complete() override {
    std::erase_if(runs_, [](const Finished& run) { return !run.in_order; });
    sort_by_number();
    for (Finished& run : runs_) std::exchange(run.in_order, nullptr)();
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
      job_.runs_[place_] = {run.id, job_.each_.digest(*this, run)};
    }

   private:
    EachRunJob& job_;
    std::size_t place_;
  };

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
  std::vector<Finished> runs_;  // in the order they were opened
  std::vector<MetricRow> saved_;
};

}  // namespace

Outcome EachRun::read(const Context& context, Inputs inputs) const {
  return run_batch(context, std::move(inputs),
                   [this](const std::function<void()>& /*request_drain*/) {
                     return std::make_unique<EachRunJob>(*this);
                   });
}

EachRun each_runs_metrics(const std::function<void(const MetricRow&)>& take) {
  return {.wants = kWantsForMetrics,
          .add_analyses = add_metric_analyses,
          .digest =
              [take](Analyses& analyses, const Run& /*run*/) {
                return [take, row = MetricRow(analyses)] { take(row); };
              },
          .take_saved = take};
}

}  // namespace gcconv
