#include <fmt/format.h>

#include <algorithm>

#include "cmd/batch/each_run.h"
#include "emitters/text/summary_text.h"
#include "model/records/quantities.h"

namespace gcconv {
namespace {

// For programs, and for people who chose the columns.
Exit write_rows(const Context& context) {
  RankedTable table = context.table("runs", metric_names());
  const EachRun<MetricCollector> each{
      .take = [&](const Run&, MetricRow& row) { table.add(row.values()); },
      .take_saved = [&](MetricRow& row) { table.add(row.values()); }};
  const Outcome outcome = each.read(context, find_inputs(context));
  table.finish();
  return conclude(context, outcome);
}

// For people: a page for one run, or else a table with a row for each and a total.
class Overview {
 public:
  explicit Overview(const Context& context) : context_(context) {
    if (const std::optional<std::string> sorted = sort_column(context.arguments)) {
      const std::string_view name = metric_names()[column_index(*sorted, metric_names())];
      if (std::ranges::find(names_, name) == names_.end()) names_.push_back(name);
    }
    context.table("runs", names_);  // refuses bad options before the inputs are read
  }

  void add(Evidence& evidence) {
    if (rows_.empty()) write_summary_page(page_, evidence, context_.style());
    add_row(MetricRow(evidence.summary));
    pool_.add(evidence.summary);
  }

  void add_saved(const MetricRow& metrics) {
    if (rows_.empty()) write_summary_page(page_, metrics, context_.style());
    add_row(metrics);
    can_pool_ = false;
  }

  void finish() {
    if (rows_.size() == 1) context_.output.buffer() << page_.view();
    if (rows_.size() < 2) return;

    RankedTable table = context_.table("runs", names_, informative_columns());
    for (const std::vector<Value>& row : rows_) table.add(row);
    const std::string title =
        fmt::format("total of {}", count_text(static_cast<Count>(rows_.size()), "run"));
    table.finish(can_pool_ ? total_row(title) : std::vector<Value>());
    if (can_pool_ && pool_.runs_without_pauses() > 0) {
      context_.output.buffer() << fmt::format(
          "\nThe total's pause figures leave out {} whose input shows no pauses.\n",
          count_text(pool_.runs_without_pauses(), "run"));
    }
  }

 private:
  std::vector<Value> pick(const MetricRow& metrics) const {
    std::vector<Value> row;
    row.reserve(names_.size());
    for (const std::string_view name : names_) row.push_back(metrics[name]);
    return row;
  }
  void add_row(const MetricRow& metrics) { rows_.push_back(pick(metrics)); }

  // Columns that tell runs apart are shown only where they do.
  std::vector<std::string_view> informative_columns() const {
    std::vector<std::string_view> shown;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const bool identifies = names_[i] == "run" || names_[i] == "label" || names_[i] == "process";
      const auto tells = [&](const std::vector<Value>& row) {
        return is_known(row[i]) && number_in(row[i]) != 1;
      };
      if (!identifies || std::ranges::any_of(rows_, tells)) shown.push_back(names_[i]);
    }
    return shown;
  }

  std::vector<Value> total_row(std::string_view title) {
    const MetricRow pooled(pool_.finish());
    std::vector<Value> row(names_.size(), std::string_view());
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (Pool::pools(names_[i])) {
        row[i] =
            names_[i] == "throughput_pct" ? value_of(pool_.throughput_pct()) : pooled[names_[i]];
      }
    }
    row.front() = title;
    return row;
  }

  const Context& context_;
  std::vector<std::string_view> names_{
      "source",      "run",    "label",          "process",      "collector",    "duration_s",
      "cycles_full", "pauses", "pause_total_ms", "pause_p99_ms", "pause_max_ms", "throughput_pct"};
  std::vector<std::vector<Value>> rows_;
  Buffer page_;
  Pool pool_;
  bool can_pool_ = true;  // a saved summary has no pauses to pool
};

Exit run_summary(Context& context) {
  if (!context.for_people() || context.arguments.has("columns")) return write_rows(context);
  Overview overview(context);
  const EachRun<EvidenceCollector> each{
      .take = [&](const Run&, Evidence& evidence) { overview.add(evidence); },
      .take_saved = [&](MetricRow& row) { overview.add_saved(row); }};
  const Outcome outcome = each.read(context, find_inputs(context));
  overview.finish();
  return conclude(context, outcome);
}

}  // namespace

Command summary_command() {
  // clang-format off
  return {"summary", "Show how GC behaved, with one set of metrics for each run", "[INPUT...]",
          "As text, one run gets a page and several get a table with a row each. The other formats hold every metric; "
          "`gcconv metrics` lists them.",
          with_shared({}, {Shared::kTable, Shared::kRanking, Shared::kInputs, Shared::kOutput}),
          {{"gcconv summary gc.log", "One log"},
           {"gcconv summary logs/ --sort pause_p99_ms --limit 10", "The ten worst of a folder"},
           {"kubectl logs web-1 | gcconv summary --format json", "From a pipe, for a script"}},
          run_summary};
  // clang-format on
}

}  // namespace gcconv
