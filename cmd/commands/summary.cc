#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cmd/batch/each_run.h"
#include "cmd/command.h"
#include "cmd/output/interval_output.h"
#include "cmd/output/prometheus_output.h"
#include "cmd/output/ranked_table.h"
#include "emitters/text/summary_text.h"
#include "model/analysis/metrics/pool.h"
#include "model/records/quantities.h"
#include "model/records/usage_error.h"
#include "model/registry/registry.h"
#include "model/rules/diagnose.h"

namespace gcconv {
namespace {

struct SummarySettings {
  void add_options(Options& options) {
    std::vector<std::string_view> formats = choices_of<OutputFormat>();
    formats.emplace_back("prometheus");
    const auto set_format = [this](const std::string& name) {
      for_prometheus = name == "prometheus";
      table.format = enum_for<OutputFormat>(name).value_or(OutputFormat::kText);
    };
    options.push_back(
        {"format", "FORMAT", "How to write the result; text by default", set_format, formats});
    options.push_back(
        {"every", "DURATION", "A row for each interval of each run, such as 1m", into(every)});
    inputs.add_follow_option(options);
    labels.add_options(options);
    table.add_column_options(options);
    table.add_ranking_options(options);
    inputs.add_options(options);
  }

  bool for_prometheus = false;
  std::optional<Nanos> every;
  LabelSettings labels;
  TableSettings table;
  InputSettings inputs;
};

// For programs, and for people who chose the columns.
Exit write_metric_rows(const SummarySettings& settings, const Context& context) {
  RankedTable table(context, settings.table,
                    shape_table(settings.table, all_metrics().columns(), {"runs"}));
  const EachRun each = each_runs_metrics([&](const MetricRow& row) { table.add(row.values()); });
  const Outcome outcome = each.read(context, find_inputs(context, settings.inputs));
  table.finish();
  return conclude(context, outcome);
}

// For people: a page for one run, or else a table with a row for each and a total.
class Overview {
 public:
  Overview(const TableSettings& settings, const Context& context)
      : settings_(settings), context_(context), style_(context.style(settings.format)) {
    for (const RuntimeProfile* runtime : all_runtimes()) {
      if (!runtime->leading_metric.empty())
        names_.insert(names_.end() - 1, runtime->leading_metric);
    }
    if (settings.sort && std::ranges::find(names_, settings.sort->column) == names_.end())
      names_.push_back(settings.sort->column);
    const std::vector<Column> all = all_metrics().columns();
    for (const std::string_view name : names_) columns_.push_back(all[column_index(name, all)]);
  }

  void add(Analyses& analyses) {
    if (rows_.empty()) write_summary_page(page_, analyses, style_);
    add_row(MetricRow(all_metrics(), analyses));
    pool_.add(analyses.modify<Summarizer>().summary());
  }

  void add_saved(const MetricRow& metrics) {
    if (rows_.empty()) write_summary_page(page_, metrics, style_);
    add_row(metrics);
    can_pool_ = false;
  }

  void finish() {
    if (rows_.size() == 1) context_.output.buffer() << page_.view();
    if (rows_.size() < 2) return;

    RankedTable table(context_, settings_,
                      shape_table(settings_, columns_, {}, informative_columns()));
    for (const std::vector<Value>& row : rows_) table.add(row);
    if (!can_pool_) return table.finish();
    const Count counted = std::ssize(rows_) - pool_.second_views();
    const std::string title = fmt::format("total of {}", count_text(counted, "run"));
    table.finish(total_row(title));
    if (pool_.second_views() > 0) {
      context_.output.buffer() << fmt::format(
          "\nThe total leaves out {} of a process that a longer one, in another format, also "
          "shows.\n",
          count_text(pool_.second_views(), "run"));
    }
    if (pool_.runs_without_pauses() > 0) {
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
  void add_row(const MetricRow& metrics) {
    rows_.push_back(pick(metrics));
    const Value name = metrics["runtime"];
    const auto* text = std::get_if<std::string_view>(&name);
    for (const RuntimeProfile* runtime : all_runtimes()) {
      if (text != nullptr && *text == runtime->name) leading_.insert(runtime->leading_metric);
    }
  }

  // Columns that tell runs apart are shown only where they do.
  std::vector<std::string_view> informative_columns() const {
    const auto tells = [&](std::string_view name) {
      const std::size_t i = column_index(name, columns_);
      return std::ranges::any_of(rows_, [&](const std::vector<Value>& row) {
        return is_known(row[i]) && number_in(row[i]) != 1;
      });
    };
    std::vector<std::string_view> shown = names_;
    for (const std::string_view name : {"run", "label", "process", "entry_assembly"}) {
      if (!tells(name)) std::erase(shown, name);
    }
    if (!tells("process")) std::erase(shown, "pid");
    for (const RuntimeProfile* runtime : all_runtimes()) {
      const std::string_view name = runtime->leading_metric;
      if (!leading_.contains(name) && !(settings_.sort && settings_.sort->column == name))
        std::erase(shown, name);
    }
    std::erase(shown, kBoundsMetric);  // the cells show them
    return shown;
  }

  std::vector<Value> total_row(std::string_view title) {
    const MetricRow pooled(all_metrics(), pool_.finish());
    std::vector<Value> row(names_.size(), std::string_view());
    std::string bounds;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (!Pool::pools(names_[i])) continue;
      const Figure figure =
          names_[i] == "throughput_pct" ? pool_.throughput_pct() : pooled.figure(names_[i]);
      row[i] = figure.value;
      add_to_bounds(bounds, names_[i], figure.bound);
    }
    row[column_index(kBoundsMetric, columns_)] = value_of(Name::intern(bounds));
    row.front() = title;
    return row;
  }

  const TableSettings& settings_;
  const Context& context_;
  TextStyle style_;
  std::vector<std::string_view> names_{"source",         "run",
                                       "label",          "pid",
                                       "process",        "entry_assembly",
                                       "collector",      "duration_s",
                                       "cycles_full",    "pauses",
                                       "pause_total_ms", "pause_p99_ms",
                                       "pause_max_ms",   "throughput_pct",
                                       kBoundsMetric};
  std::vector<Column> columns_;
  std::vector<std::vector<Value>> rows_;
  std::set<std::string_view> leading_;  // the metrics that these runs' runtimes add
  Buffer page_;
  Pool pool_;
  bool can_pool_ = true;  // a saved summary has no pauses to pool
};

Exit write_overview_of_runs(const SummarySettings& settings, const Context& context) {
  Overview overview(settings.table, context);
  const auto digest = [&](Analyses& analyses, const Run& /*run*/) {
    return [&overview, kept = std::make_shared<Analyses>(std::move(analyses))] {
      overview.add(*kept);
    };
  };
  const EachRun each{kWantsForRules, add_page_analyses, digest,
                     [&](const MetricRow& row) { overview.add_saved(row); }};
  const Outcome outcome = each.read(context, find_inputs(context, settings.inputs));
  overview.finish();
  return conclude(context, outcome);
}

Exit run_summary(const SummarySettings& settings, const Context& context) {
  const auto inputs = [&] { return find_inputs(context, settings.inputs); };
  if (settings.for_prometheus) {
    refuse(settings.every.has_value(), "every",
           "--format prometheus, which has no times; see convert --to openmetrics");
    refuse(settings.table.no_header, "no-header", "--format prometheus");
    settings.table.refuse_choice_of_rows("--format prometheus");
    return conclude(context, write_current_values(context, inputs(), settings.labels));
  }
  if (settings.labels.any_given) throw UsageError("--label needs --format prometheus");
  if (settings.every) {
    if (*settings.every < std::chrono::milliseconds(100))
      throw UsageError("--every takes a duration from 100ms");
    return conclude(context, write_intervals(context, inputs(), settings.table, *settings.every));
  }
  if (settings.inputs.follow) throw UsageError("--follow needs --every, or --format prometheus");
  if (!settings.table.for_people() || !settings.table.columns.empty())
    return write_metric_rows(settings, context);
  return write_overview_of_runs(settings, context);
}

}  // namespace

Command summary_command() {
  return {.name = "summary",
          .purpose = "Show how GC behaved, with one set of metrics for each run",
          .operands = "[INPUT...]",
          .description =
              "As text, one run gets a page and several get a table with a row each. The other "
              "formats hold every metric; `gcconv metrics` lists them.",
          .examples = {{"gcconv summary gc.log", "One log"},
                       {"gcconv summary logs/ --sort pause_p99_ms --limit 10",
                        "The ten worst of a folder"},
                       {"kubectl logs web-1 | gcconv summary --format json",
                        "From a pipe, for a script"},
                       {"gcconv summary gc.log --every 1m", "Minute by minute"},
                       {"gcconv summary gc.log --follow --since -5m --every 10s", "A live view"},
                       {"gcconv summary gc.log --follow --format prometheus -o gc.prom",
                        "For node_exporter's textfile collector"}},
          .invoke = invocation_of<SummarySettings, run_summary>};
}

}  // namespace gcconv
