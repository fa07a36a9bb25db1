#include "cmd/output/prometheus_output.h"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "emitters/prometheus/backfill.h"
#include "emitters/prometheus/current_values.h"
#include "model/records/profile.h"
#include "model/records/quantities.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

// Gives every run to one `Series`, so the sources are read one at a time.
template <typename Series>
Outcome read_into(Series& series, const Context& context, Inputs inputs,
                  const std::function<void()>& on_wait) {
  class SeriesJob final : public Job {
   public:
    SeriesJob(Series& taker, const std::function<void()>& waiter)
        : series_(taker), on_wait_(waiter) {}
    Wants wants() const override {
      return {.phases = false, .spaces = false, .all_samples = false};
    }
    std::unique_ptr<RunSink> open_run(const Run& run) override { return series_.open_run(run); }
    void on_wait() override { on_wait_(); }

   private:
    Series& series_;
    const std::function<void()>& on_wait_;
  };
  const auto make_job = [&](const std::function<void()>& /*request_drain*/) {
    return std::make_unique<SeriesJob>(series, on_wait);
  };
  return run_batch(context, std::move(inputs), make_job, false);
}

void report_on_backfill(const Context& context, const prometheus::Backfill& backfill) {
  for (const Run& run : backfill.left_out()) {
    const std::string why =
        !run.first.zone.known()
            ? "has times without a zone, which a time series needs; give it with --zone"
        : run.first.wall && run.last.wall
            ? fmt::format(
                  "is longer than the limit of {} days; choose a part with --since and --until",
                  prometheus::Backfill::kLongestRun / 24h)
            : fmt::format("has no dates, which a time series needs{}",
                          remedy_for(Lack::kDates, run));
    context.console.report(
        {.where = {.file = run.id.source}, .message = fmt::format("run {} {}", run.id.number, why)},
        true);
  }
  constexpr Nanos kDefaultRetention = std::chrono::days(15);
  const std::optional<WallTime> earliest = backfill.earliest();
  if (earliest && *earliest + kDefaultRetention < std::chrono::system_clock::now()) {
    context.console.warn(fmt::format(
        "the data begins on {}, and by default Prometheus deletes what is over 15 days old; raise "
        "--storage.tsdb.retention.time before you backfill",
        date_text(*earliest).substr(0, sizeof "2026-03-14" - 1)));
  }
}

}  // namespace

void LabelSettings::add_options(Options& options) {
  options.push_back({"label",
                     "NAME=VALUE",
                     "Add a label to each series for Prometheus, such as job=shop; can be repeated",
                     [this](const std::string& assignment) {
                       labels.add(assignment);
                       any_given = true;
                     },
                     {},
                     Option::Takes::kRepeated});
}

Outcome write_current_values(const Context& context, Inputs inputs, const LabelSettings& settings) {
  using Clock = std::chrono::steady_clock;
  // Even with no news, so that the file's age shows whether its writer is alive.
  constexpr Nanos kBetweenWrites = 1s;
  constexpr Nanos kRecent = 1min;
  const bool follows = inputs.settings.follow;
  if (follows && !context.output.path())
    throw UsageError("--follow with --format prometheus rewrites a file; name it with -o");

  prometheus::CurrentValues values(settings.labels,
                                   follows ? std::optional(kRecent) : std::nullopt);
  Clock::time_point next_write;
  const auto rewrite = [&] {
    const Clock::time_point now = Clock::now();
    if (!follows || now < next_write) return;
    next_write = now + kBetweenWrites;
    values.write(context.output.buffer());
    context.output.commit();
  };
  const Outcome outcome = read_into(values, context, std::move(inputs), rewrite);
  values.write(context.output.buffer());
  return outcome;
}

Outcome write_backfill(const Context& context, Inputs inputs, const LabelSettings& settings) {
  refuse(inputs.settings.follow, "follow", "--to openmetrics; see summary --format prometheus");
  prometheus::Backfill backfill(settings.labels);
  Outcome outcome = read_into(backfill, context, std::move(inputs), [] {});
  report_on_backfill(context, backfill);
  outcome.leave_out(std::ssize(backfill.left_out()));
  if (outcome.runs > 0 || !outcome.failed) backfill.write(context.output.buffer());
  return outcome;
}

}  // namespace gcconv
