#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cmd/batch.h"
#include "emitters/chrome_trace.h"
#include "emitters/record_tables.h"
#include "emitters/saved_records.h"

namespace gcconv {
namespace {

// Text that each source writes into a buffer of its own, joined in the order of the sources.
struct Stream {
  Output& output;
  Wants wants;
  std::function<std::unique_ptr<RunSink>(const Run&, Buffer&)> open_run;
  std::size_t to_drop = 0;  // from the start of the first text
};

class StreamJob final : public Job {
 public:
  StreamJob(Stream& stream, std::function<void()> request_drain)
      : stream_(stream), buffer_(std::move(request_drain)) {}

  Wants wants() const override { return stream_.wants; }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    return stream_.open_run(run, buffer_);
  }
  void drain() override {
    if (buffer_.view().empty()) return;
    stream_.output.write(buffer_.view().substr(std::exchange(stream_.to_drop, 0)));
    buffer_.clear();
  }

 private:
  Stream& stream_;
  Buffer buffer_;
};

Outcome run_stream(const Context& context, Inputs inputs, Stream stream, bool in_parallel = true) {
  return run_batch(
      context, std::move(inputs),
      [&](std::function<void()> request_drain) {
        return std::make_unique<StreamJob>(stream, std::move(request_drain));
      },
      in_parallel);
}

void refuse(const Arguments& arguments, std::initializer_list<std::string_view> options,
            std::string_view with) {
  for (const std::string_view option : options) {
    if (arguments.has(option))
      throw UsageError(fmt::format("--{} does not go with {}", option, with));
  }
}

Outcome write_trace(const Context& context, Inputs inputs) {
  refuse(context.arguments, {"table", "columns", "no-header"}, "--to chrome-trace");
  ChromeTrace trace(context.output.buffer());
  const auto open_run = [&](const Run& run, Buffer& /*own*/) { return trace.open_run(run); };
  const Outcome outcome =
      run_stream(context, std::move(inputs), {context.output, {}, open_run}, false);
  trace.finish();
  return outcome;
}

Outcome write_all(const Context& context, Inputs inputs) {
  if (context.format() != OutputFormat::kJsonl) throw UsageError("--table all needs --to jsonl");
  refuse(context.arguments, {"columns"}, "--table all");
  if (!context.arguments.has("no-header")) write_saved_header(context.output.buffer());
  return run_stream(context, std::move(inputs), {context.output, {}, open_saved_run});
}

Outcome write_table(const Context& context, Inputs inputs, const RecordTable& table) {
  const RowFormat format(context.shape(table.columns()), "rows",
                         fmt::format(R"("table":"{}",)", table.name));
  context.output.buffer() << format.opening();
  const auto open_run = [&](const Run& run, Buffer& out) { return table.open(run, format, out); };
  const Outcome outcome = run_stream(
      context, std::move(inputs), {context.output, table.wants, open_run, format.separator_size()});
  context.output.buffer() << format.closing();
  return outcome;
}

Exit run(Context& context) {
  const std::optional<std::string> to = context.arguments.one("to");
  if (!to) throw UsageError("convert needs --to csv, tsv, json, jsonl or chrome-trace");
  Inputs inputs = find_inputs(context);
  if (inputs.settings.follow) {
    for (const auto& bound : {inputs.selection.since, inputs.selection.until}) {
      if (bound && bound->kind == TimeBound::Kind::kFromEnd)
        throw UsageError("a followed log has no end to count back from");
    }
    stop_gently_on_interrupt();
  }

  if (to == "chrome-trace") return conclude(context, write_trace(context, std::move(inputs)));
  const std::string name = context.arguments.one("table").value_or("cycles");
  if (name == "all") return conclude(context, write_all(context, std::move(inputs)));
  return conclude(context,
                  write_table(context, std::move(inputs),
                              *std::ranges::find(record_tables(), name, &RecordTable::name)));
}

std::vector<std::string_view> table_names() {
  std::vector<std::string_view> names;
  for (const RecordTable& table : record_tables()) names.push_back(table.name);
  names.emplace_back("all");
  return names;
}

}  // namespace

Command convert_command() {
  // clang-format off
  return {"convert", "Write the records themselves, as a table or a trace", "--to FORMAT [INPUT...]",
          "Streams one row for each record, in constant memory. A Chrome trace opens in Perfetto or in Chrome's DevTools. "
          "--table all saves every record, in a form that every command reads back.",
          with_shared({{"to", "FORMAT", "What to write", {"csv", "tsv", "json", "jsonl", "chrome-trace"}},
                       {"table", "NAME", "Which records; cycles by default", table_names()},
                       {"columns", "A,B", "Pick and order the columns"},
                       {"no-header", "", "Leave out the header line"},
                       {.name = "follow", .help = "Keep reading a growing log, across rotation, until interrupted", .letter = 'f'}},
                      {Shared::kInputs, Shared::kOutput}),
          {{"gcconv convert --to csv --table pauses gc.log", "Every pause, for a spreadsheet"},
           {"gcconv convert --to chrome-trace -o trace.json app.jfr", "A timeline"},
           {"gcconv convert --to jsonl --follow gc.log", "Each cycle as it completes"}},
          run};
  // clang-format on
}

}  // namespace gcconv
