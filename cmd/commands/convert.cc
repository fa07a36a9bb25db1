#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cmd/batch/batch.h"
#include "cmd/command.h"
#include "cmd/ranked_table.h"
#include "emitters/table/record_tables.h"
#include "emitters/table/row_encoder.h"
#include "emitters/table/saved_records.h"
#include "emitters/trace/chrome_trace.h"
#include "model/records/quantities.h"
#include "model/runtimes/profile.h"

namespace gcconv {
namespace {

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
    options.push_back({"to",
                       "FORMAT",
                       "What to write",
                       set_target,
                       {"csv", "tsv", "json", "jsonl", "chrome-trace"}});
    options.push_back(
        {"table", "NAME", "Which records; cycles by default", into(records), table_names()});
    table.add_column_options(options);
    options.push_back({.name = "follow",
                       .help = "Keep reading a growing log, across rotation, until interrupted",
                       .store = into(inputs.follow),
                       .letter = 'f'});
    table.add_ranking_options(options);
    inputs.add_options(options);
  }

  std::optional<std::string> to;
  std::optional<std::string> records;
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
  const RankedTable* limited = nullptr;  // takes the rows, where there is a limit to them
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
    notes_.push_back(fmt::format("{}: this input does not show {}; add {}", run.id.source.view(),
                                 pauses ? "pauses" : "safepoints", how_to_record(lack_, run)));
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
  bool is_satisfied() const override {
    return stream_.limited != nullptr && stream_.limited->is_full();
  }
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

void refuse(bool is_given, std::string_view option, std::string_view with) {
  if (is_given) throw UsageError(fmt::format("--{} does not go with {}", option, with));
}

void refuse_choice_of_rows(const TableSettings& table, std::string_view with) {
  refuse(!table.columns.empty(), "columns", with);
  refuse(table.sort.has_value(), "sort", with);
  refuse(table.limit.has_value(), "limit", with);
}

Outcome write_trace(const ConvertSettings& settings, const Context& context, Inputs inputs) {
  constexpr std::string_view kWith = "--to chrome-trace";
  refuse(settings.records.has_value(), "table", kWith);
  refuse(settings.table.no_header, "no-header", kWith);
  refuse_choice_of_rows(settings.table, kWith);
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
  if (settings.table.format != OutputFormat::kJsonl)
    throw UsageError("--table all needs --to jsonl");
  refuse_choice_of_rows(settings.table, "--table all");
  if (!settings.table.no_header) write_saved_header(context.output.buffer());
  return run_stream(context, std::move(inputs), {context, {}, open_saved_run});
}

Outcome write_table(const ConvertSettings& settings, const Context& context, Inputs inputs,
                    const RecordTable& table) {
  const TableShape shape = shape_table(settings.table, table.columns(),
                                       {"rows", fmt::format(R"("table":"{}",)", table.name)});
  Stream stream{context, table.wants};
  if (table.name == "pauses") stream.needs = Lack::kPauses;
  if (table.name == "safepoints") stream.needs = Lack::kSafepoints;

  if (settings.table.ranks()) {
    RankedTable ranked(context, settings.table, shape);
    stream.limited = &ranked;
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

Exit run_convert(const ConvertSettings& settings, const Context& context) {
  if (!settings.to) throw UsageError("convert needs --to csv, tsv, json, jsonl or chrome-trace");
  Inputs inputs = find_inputs(context, settings.inputs);
  inputs.settings.text.prompt = true;
  if (inputs.settings.follow) {
    for (const auto& bound : {inputs.selection.since, inputs.selection.until}) {
      if (bound && bound->kind == TimeBound::Kind::kFromEnd) {
        throw UsageError("a followed log has no end to count back from");
      }
    }
    stop_gently_on_interrupt();
  }

  if (settings.to == "chrome-trace")
    return conclude(context, write_trace(settings, context, std::move(inputs)));
  const std::string name = settings.records.value_or("cycles");
  if (name == "all") return conclude(context, write_all(settings, context, std::move(inputs)));
  return conclude(context,
                  write_table(settings, context, std::move(inputs),
                              *std::ranges::find(record_tables(), name, &RecordTable::name)));
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .purpose = "Write the records themselves, as a table or a trace",
          .operands = "--to FORMAT [INPUT...]",
          .description =
              "Streams one row for each record, in constant memory. A Chrome trace opens in "
              "Perfetto or in Chrome's DevTools. --table all saves every record, in a form that "
              "every command reads back.",
          .examples = {{"gcconv convert --to csv --table pauses gc.log",
                        "Every pause, for a spreadsheet"},
                       {"gcconv convert --to chrome-trace -o trace.json app.jfr", "A timeline"},
                       {"gcconv convert --to jsonl --follow gc.log", "Each cycle as it completes"}},
          .invoke = invocation_of<ConvertSettings, run_convert>};
}

}  // namespace gcconv
