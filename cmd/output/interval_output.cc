#include "cmd/output/interval_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "cmd/output/ranked_table.h"
#include "emitters/text/interval_text.h"
#include "model/analysis/metrics/intervals.h"
#include "model/records/profile.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// Takes the intervals of all sources, in their order.
class IntervalRows {
 public:
  IntervalRows(const Context& context, const TableSettings& settings, Nanos length, bool live)
      : limit_(settings.limit) {
    if (settings.for_people() && settings.columns.empty() && !settings.sort) {
      text_.emplace(context.output.buffer(), context.style(settings.format), !settings.no_header,
                    length, live);
      return;
    }
    std::vector<std::string_view> usual{"source", "run",          "start_time",    "start_s",
                                        "pauses", "pause_max_ms", "pause_total_ms"};
    if (settings.sort && std::ranges::count(usual, settings.sort->column) == 0)
      usual.push_back(settings.sort->column);
    TableShape shape = shape_table(settings, all_metrics().columns(), {"runs"}, usual);
    shape.live = live;
    table_.emplace(context, settings, shape);
  }

  void add(const MetricRow& metrics, const Run& interval) {
    if (table_) return table_->add(metrics.values());
    if (!is_full()) text_->add(metrics, interval);
    ++rows_;
  }
  bool is_full() const { return table_ ? table_->is_full() : limit_ && rows_ >= *limit_; }
  void finish() { table_ ? table_->finish() : text_->finish(); }

 private:
  std::optional<Count> limit_;
  Count rows_ = 0;
  std::optional<IntervalTable> text_;
  std::optional<RankedTable> table_;
};

struct IntervalOutput {
  const Context& context;
  IntervalRows& rows;
  Nanos length;
  bool live;
  Count runs_refused = 0;
};

class IntervalJob final : public Job {
 public:
  IntervalJob(IntervalOutput& output, std::function<void()> request_drain)
      : output_(output), request_drain_(std::move(request_drain)) {}

  Wants wants() const override { return IntervalSplitter::wants(); }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    auto splitter = std::make_unique<IntervalSplitter>(splitting_, run);
    open_.push_back(splitter.get());
    return splitter;
  }
  void on_wait() override {
    if (!output_.live) return;
    for (IntervalSplitter* run : open_) run->catch_up(std::chrono::steady_clock::now());
  }
  bool is_satisfied() const override { return output_.live && output_.rows.is_full(); }
  void drain() override {
    for (const auto& [metrics, interval] : ready_) output_.rows.add(metrics, interval);
    ready_.clear();
    for (const Diagnostic& problem : std::exchange(problems_, {})) {
      if (problem.problem == Problem::kFailure) ++output_.runs_refused;
      output_.context.console.report(problem, problem.problem == Problem::kFailure);
    }
  }

 private:
  void take(const Analyses& analyses, const Run& interval) {
    constexpr std::size_t kMostWaiting = 64;
    if (!interval.first.elapsed) {
      note(Problem::kNotice, interval,
           fmt::format("has no timestamps, so it is one interval{}",
                       remedy_for(Lack::kTimestamps, interval)));
    }
    ready_.emplace_back(MetricRow(all_metrics(), analyses), interval);
    if (ready_.size() >= kMostWaiting) request_drain_();
  }
  void close(IntervalSplitter& splitter, const Run& run) {
    std::erase(open_, &splitter);
    if (!run.first.wall || !run.last.wall) return;
    const Nanos by_dates = *run.last.wall - *run.first.wall;
    const Nanos by_uptime = *run.last.elapsed - *run.first.elapsed;
    if (std::chrono::abs(by_dates - by_uptime) < std::chrono::seconds(1)) return;
    note(Problem::kNotice, run,
         fmt::format("lasts {} by its dates but {} by its uptimes, which the intervals follow",
                     span_text(by_dates), span_text(by_uptime)));
  }
  void refuse_too_many(const Run& run) {
    note(Problem::kFailure, run,
         fmt::format("has more than the limit of {} intervals; choose a "
                     "longer --every, or a time window",
                     IntervalSplitter::kMostAtOnce));
  }
  void note(Problem problem, const Run& run, std::string_view what) {
    problems_.push_back(
        {problem, {.file = run.id.source}, fmt::format("run {} {}", run.id.number, what)});
  }

  IntervalOutput& output_;
  std::function<void()> request_drain_;
  IntervalSplitter::Settings splitting_{output_.length, std::bind_front(&IntervalJob::take, this),
                                        std::bind_front(&IntervalJob::refuse_too_many, this),
                                        std::bind_front(&IntervalJob::close, this)};
  std::vector<IntervalSplitter*> open_;
  std::vector<std::pair<MetricRow, Run>> ready_;
  std::vector<Diagnostic> problems_;
};

}  // namespace

Outcome write_intervals(const Context& context, Inputs inputs, const TableSettings& settings,
                        Nanos length) {
  const bool live = inputs.settings.follow;
  refuse(live && settings.sort, "sort", "--follow");
  IntervalRows rows(context, settings, length, live);
  IntervalOutput output{context, rows, length, live};
  Outcome outcome = run_batch(context, std::move(inputs), [&](std::function<void()> request_drain) {
    return std::make_unique<IntervalJob>(output, std::move(request_drain));
  });
  rows.finish();
  outcome.leave_out(output.runs_refused);
  return outcome;
}

}  // namespace gcconv
