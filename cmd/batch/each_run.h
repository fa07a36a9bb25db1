// For commands that work from one result for each run.
#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <type_traits>
#include <utility>
#include <vector>

#include "cmd/batch/batch.h"
#include "model/analysis/catalog.h"

namespace gcconv {

// `Sink` is a RunSink with `kWants`, and a `result()` that can be moved from after finish().
template <typename Sink>
struct EachRun {
  using Result = std::remove_cvref_t<decltype(std::declval<Sink&>().result())>;

  // Called in the order of the runs, one at a time.
  std::function<void(const Run&, Result&)> take;
  // Where there is none, a saved summary is refused.
  std::function<void(MetricRow&)> take_saved;
  // Each run's sink is a copy of this.
  Sink prototype{};

  Outcome read(const Context& context, Inputs inputs) const {
    return run_batch(context, std::move(inputs), [this](const auto& /*request_drain*/) {
      return std::make_unique<Collecting>(*this);
    });
  }

 private:
  struct Finished {
    std::size_t opened;
    Run run;
    Result result;
  };

  class Collecting final : public Job {
   public:
    explicit Collecting(const EachRun& each) : each_(each) {}

    Wants wants() const override { return Sink::kWants; }
    std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
      return std::make_unique<Keeping>(*this);
    }
    void on_saved_summary(std::span<const NamedValue> metrics) override {
      if (!each_.take_saved) Job::on_saved_summary(metrics);
      saved_.emplace_back(metrics);
    }

    void complete() override {
      for (Finished* finished : in_order()) each_.take(finished->run, finished->result);
      for (MetricRow& row : saved_) each_.take_saved(row);
    }

   private:
    class Keeping final : public Sink {
     public:
      explicit Keeping(Collecting& job)
          : Sink(job.each_.prototype), job_(job), opened_(job.opened_++) {}
      void finish(const Run& run) override {
        Sink::finish(run);
        job_.finished_.push_back(
            std::make_unique<Finished>(Finished{opened_, run, std::move(Sink::result())}));
      }

     private:
      Collecting& job_;
      std::size_t opened_;
    };

    // Runs are opened in the order of their numbers, unless a filter or a saved file put that off.
    // Saved files that were joined can repeat a source's name and numbers.
    std::vector<Finished*> in_order() {
      std::vector<Finished*> runs;
      runs.reserve(finished_.size());
      for (const auto& finished : finished_) runs.push_back(finished.get());
      std::ranges::sort(runs, {}, &Finished::opened);
      for (auto from = runs.begin(); from != runs.end();) {
        std::set<Count> numbers;
        const auto to = std::find_if(from, runs.end(), [&](const Finished* f) {
          return f->run.id.source != (*from)->run.id.source ||
                 !numbers.insert(f->run.id.number).second;
        });
        std::ranges::sort(from, to, {}, [](const Finished* f) { return f->run.id.number; });
        from = to;
      }
      return runs;
    }

    const EachRun& each_;
    std::size_t opened_ = 0;
    std::vector<std::unique_ptr<Finished>> finished_;
    std::vector<MetricRow> saved_;
  };
};

}  // namespace gcconv
