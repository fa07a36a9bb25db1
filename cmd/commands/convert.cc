#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cmd/batch/allocation_inputs.h"
#include "cmd/batch/batch.h"
#include "cmd/command.h"
#include "cmd/output/prometheus_output.h"
#include "cmd/output/ranked_table.h"
#include "emitters/table/record_tables.h"
#include "emitters/table/row_encoder.h"
#include "emitters/table/saved_records.h"
#include "emitters/text/record_lines.h"
#include "emitters/trace/chrome_trace.h"
#include "model/records/profile.h"
#include "model/records/quantities.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

constexpr std::array<std::string_view, 9> kTargets{
    "csv", "tsv", "json", "jsonl", "text", "chrome-trace", "openmetrics", "folded", "pprof"};

std::vector<std::string_view> table_names() {
  std::vector<std::string_view> names;
  for (const RecordTable& table : record_tables()) names.push_back(table.name);
  names.emplace_back("all");
  return names;
}

struct ConvertSettings {
  void add_options(Options& options) {
    const auto set_target = [this](const std::string& name) {
      to = name;
      if (const std::optional<OutputFormat> format = enum_for<OutputFormat>(name))
        table.format = *format;
    };
    options.push_back(
        {"to", "FORMAT", "What to write", set_target, {kTargets.begin(), kTargets.end()}});
    options.push_back({"table", "NAME", "Which records; cycles by default, or as text pauses",
                       into(records), table_names()});
    table.add_column_options(options);
    inputs.add_follow_option(options);
    labels.add_options(options);
    table.add_ranking_options(options);
    inputs.add_options(options);
  }

  std::optional<std::string> to;
  std::optional<std::string> records;
  LabelSettings labels;
  TableSettings table;
  InputSettings inputs;
};

// Text that each source writes into a buffer of its own, joined in the order of the sources.
struct Stream {
  const Context& context;
  Wants wants;
  std::function<std::unique_ptr<RunSink>(const Run&, Buffer&)> open_run;
  std::size_t to_drop = 0;  // from the start of the first text
  std::optional<Lack> needs;
  std::function<bool()> is_full;  // where there is a limit to the rows
};

// A table with no rows must not pass for a run with no such records.
class CoverageNote final : public ForwardingSink {
 public:
  CoverageNote(std::unique_ptr<RunSink> next, Lack lack, std::vector<std::string>& notes)
      : ForwardingSink(std::move(next)), lack_(lack), notes_(notes) {}

  void finish(const Run& run) override {
    ForwardingSink::finish(run);
    const bool pauses = lack_ == Lack::kPauses;
    if ((pauses ? run.covers.pauses : run.covers.safepoints) || !notes_.empty()) return;
    notes_.push_back(fmt::format("{}: this input does not show {}{}", run.id.source.view(),
                                 pauses ? "pauses" : "safepoints", remedy_for(lack_, run)));
  }

 private:
  Lack lack_;
  std::vector<std::string>& notes_;
};

class StreamJob final : public Job {
 public:
  StreamJob(Stream& stream, std::function<void()> request_drain)
      : stream_(stream), buffer_(std::move(request_drain)) {}

  Wants wants() const override { return stream_.wants; }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    std::unique_ptr<RunSink> sink = stream_.open_run(run, buffer_);
    return stream_.needs ? std::make_unique<CoverageNote>(std::move(sink), *stream_.needs, notes_)
                         : std::move(sink);
  }
  bool is_satisfied() const override { return stream_.is_full && stream_.is_full(); }
  void drain() override {
    if (buffer_.view().empty()) return;
    stream_.context.output.write(buffer_.view().substr(std::exchange(stream_.to_drop, 0)));
    buffer_.clear();
  }
  void complete() override {
    drain();
    for (const std::string& note : notes_) stream_.context.console.warn(note);
  }

 private:
  Stream& stream_;
  Buffer buffer_;
  std::vector<std::string> notes_;
};

Outcome run_stream(const Context& context, Inputs inputs, Stream stream, bool in_parallel = true) {
  return run_batch(
      context, std::move(inputs),
      [&](std::function<void()> request_drain) {
        return std::make_unique<StreamJob>(stream, std::move(request_drain));
      },
      in_parallel);
}

Outcome write_trace(const Context& context, Inputs inputs) {
  ChromeTrace trace(context.output.buffer());
  const auto open_run = [&](const Run& run, Buffer& /*own*/) { return trace.open_run(run); };
  const Outcome outcome = run_stream(context, std::move(inputs), {context, {}, open_run}, false);
  trace.finish();
  // Viewers load a trace as one string, and JavaScript's longest is about 512 MiB.
  constexpr Bytes kLargestViewable = 500 * kMiB;
  if (context.output.written() > kLargestViewable) {
    context.console.warn(
        fmt::format("the trace is {}, and viewers open about {} at most; choose a part with "
                    "--since and --until, or --around",
                    size_text(context.output.written()), size_text(kLargestViewable)));
  }
  return outcome;
}

Outcome write_all(const ConvertSettings& settings, const Context& context, Inputs inputs) {
  settings.table.refuse_choice_of_rows("--table all");
  if (settings.table.format != OutputFormat::kJsonl)
    throw UsageError("--table all needs --to jsonl or text");
  if (!settings.table.no_header) write_saved_header(context.output.buffer());
  return run_stream(context, std::move(inputs), {context, kWantsEverything, open_saved_run});
}

Stream stream_of(const RecordTable& table, const Context& context) {
  Stream stream{context, table.wants};
  if (table.name == "pauses") stream.needs = Lack::kPauses;
  if (table.name == "safepoints") stream.needs = Lack::kSafepoints;
  return stream;
}

// With no `table`, for all records.
Outcome write_lines(const ConvertSettings& settings, const Context& context, Inputs inputs,
                    const RecordTable* table) {
  const std::optional<Count> limit = settings.table.limit;
  Count lines = 0;
  const RecordLines text{.table = table != nullptr ? table->name : "all",
                         .names_source = inputs.sources.size() > 1,
                         .style = context.style(OutputFormat::kText),
                         .takes_another = [&] { return !limit || lines++ < *limit; }};
  Stream stream = table != nullptr ? stream_of(*table, context) : Stream{context, kWantsEverything};
  stream.open_run = [&](const Run& run, Buffer& out) { return text.open_run(run, out); };
  if (limit) stream.is_full = [&] { return lines >= *limit; };
  return run_stream(context, std::move(inputs), stream, !limit);
}

Outcome write_table(const ConvertSettings& settings, const Context& context, Inputs inputs,
                    const RecordTable& table) {
  TableShape shape = shape_table(settings.table, table.columns(),
                                 {"rows", fmt::format(R"("table":"{}",)", table.name)});
  shape.live = settings.inputs.follow && !settings.table.sort;
  Stream stream = stream_of(table, context);
  if (settings.table.ranks() || settings.table.for_people()) {
    RankedTable ranked(context, settings.table, shape);
    stream.is_full = [&] { return ranked.is_full(); };
    stream.open_run = [&](const Run& run, Buffer& /*own*/) {
      return table.open(run, [&](std::span<const Value> row) { ranked.add(row); });
    };
    const Outcome outcome = run_stream(context, std::move(inputs), stream, false);
    ranked.finish();
    return outcome;
  }

  const std::unique_ptr<RowEncoder> encoder = make_row_encoder(shape);
  context.output.buffer() << encoder->opening();
  stream.open_run = [&](const Run& run, Buffer& out) {
    return table.open(run, [&](std::span<const Value> row) { encoder->write_row(out, row); });
  };
  stream.to_drop = encoder->separator_size();
  const Outcome outcome = run_stream(context, std::move(inputs), stream);
  context.output.buffer() << encoder->closing();
  return outcome;
}

Outcome write_records(const ConvertSettings& settings, const Context& context, Inputs inputs) {
  const bool as_text = settings.to == "text";
  const auto found =
      std::ranges::find(record_tables(), settings.records.value_or(as_text ? "pauses" : "cycles"),
                        &RecordTable::name);
  const RecordTable* table = found != record_tables().end() ? &*found : nullptr;
  if (as_text && (table == nullptr || table->has_lines) && settings.table.columns.empty() &&
      !settings.table.sort)
    return write_lines(settings, context, std::move(inputs), table);
  if (table == nullptr) return write_all(settings, context, std::move(inputs));
  return write_table(settings, context, std::move(inputs), *table);
}

Exit run_convert(const ConvertSettings& settings, const Context& context) {
  if (!settings.to)
    throw UsageError(fmt::format("convert needs --to {}", fmt::join(kTargets, ", ")));
  if (settings.labels.any_given && settings.to != "openmetrics")
    throw UsageError("--label needs --to openmetrics");
  Inputs inputs = find_inputs(context, settings.inputs);
  inputs.settings.text.prompt = true;
  if (enum_for<OutputFormat>(*settings.to))
    return conclude(context, write_records(settings, context, std::move(inputs)));

  const std::string with = "--to " + *settings.to;
  refuse(settings.records.has_value(), "table", with);
  refuse(settings.table.no_header, "no-header", with);
  settings.table.refuse_choice_of_rows(with);
  if (settings.to == "folded" || settings.to == "pprof")
    return conclude(context, write_profile(context, std::move(inputs), *settings.to));
  if (settings.to == "openmetrics")
    return conclude(context, write_backfill(context, std::move(inputs), settings.labels));
  return conclude(context, write_trace(context, std::move(inputs)));
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .purpose = "Write the records themselves, as a table, a trace, time series or a profile",
          .operands = "--to FORMAT [INPUT...]",
          .description =
              "Streams one row for each record, in constant memory. A Chrome trace opens in "
              "Perfetto or in Chrome's DevTools. --table all saves every record, in a form that "
              "every command reads back.",
          .examples = {{"gcconv convert --to csv --table pauses gc.log",
                        "Every pause, for a spreadsheet"},
                       {"gcconv convert --to chrome-trace -o trace.json app.jfr", "A timeline"},
                       {"gcconv convert --to pprof -o app.pb.gz app.jfr",
                        "Allocation stacks, for pprof"},
                       {"gcconv convert --to text --follow gc.log", "Each pause as it happens"},
                       {"gcconv convert --to openmetrics --label job=shop -o gc.om gc.log",
                        "A past log, to backfill Prometheus with"}},
          .invoke = invocation_of<ConvertSettings, run_convert>};
}

}  // namespace gcconv
