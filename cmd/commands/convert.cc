#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cmd/batch/batch.h"
#include "emitters/table/record_tables.h"
#include "emitters/table/saved_records.h"
#include "emitters/trace/chrome_trace.h"
#include "model/rules/flags.h"

namespace gcconv {
namespace {

// Text that each source writes into a buffer of its own, joined in the order of the sources.
struct Stream {
  const Context& context;
  Wants wants;
  std::function<std::unique_ptr<RunSink>(const Run&, Buffer&)> open_run;
  std::size_t to_drop = 0;  // from the start of the first text
  std::optional<Detail> needs;
};

// A table with no rows must not pass for a run with no such records.
class CoverageNote final : public ForwardingSink {
 public:
  CoverageNote(std::unique_ptr<RunSink> next, Detail detail, std::vector<std::string>& notes)
      : ForwardingSink(std::move(next)), detail_(detail), notes_(notes) {}

  void finish(const Run& run) override {
    ForwardingSink::finish(run);
    const bool pauses = detail_ == Detail::kPauses;
    if ((pauses ? run.covers.pauses : run.covers.safepoints) || !notes_.empty()) return;
    notes_.push_back(fmt::format("{}: this input does not show {}; add {}", run.id.source.view(),
                                 pauses ? "pauses" : "safepoints", flag_for(detail_, run)));
  }

 private:
  Detail detail_;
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

void refuse(const Arguments& arguments, std::initializer_list<std::string_view> options,
            std::string_view with) {
  for (const std::string_view option : options) {
    if (arguments.has(option)) {
      throw UsageError(fmt::format("--{} does not go with {}", option, with));
    }
  }
}

Outcome write_trace(const Context& context, Inputs inputs) {
  refuse(context.arguments, {"table", "columns", "no-header", "sort", "limit"},
         "--to chrome-trace");
  ChromeTrace trace(context.output.buffer());
  const auto open_run = [&](const Run& run, Buffer& /*own*/) { return trace.open_run(run); };
  const Outcome outcome = run_stream(context, std::move(inputs), {context, {}, open_run}, false);
  trace.finish();
  return outcome;
}

Outcome write_all(const Context& context, Inputs inputs) {
  if (context.format() != OutputFormat::kJsonl) throw UsageError("--table all needs --to jsonl");
  refuse(context.arguments, {"columns", "sort", "limit"}, "--table all");
  if (!context.arguments.has("no-header")) write_saved_header(context.output.buffer());
  return run_stream(context, std::move(inputs), {context, {}, open_saved_run});
}

Outcome write_table(const Context& context, Inputs inputs, const RecordTable& table) {
  const std::string preamble = fmt::format(R"("table":"{}",)", table.name);
  const RowFormat format(context.shape(table.columns()), "rows", preamble);
  Stream stream{context, table.wants};
  if (table.name == "pauses") stream.needs = Detail::kPauses;
  if (table.name == "safepoints") stream.needs = Detail::kSafepoints;

  if (context.ranks()) {
    RankedTable ranked = context.table("rows", table.columns(), {}, preamble);
    stream.open_run = [&](const Run& run, Buffer& out) {
      return table.open(run, {format, out, [&](std::span<const Value> row) { ranked.add(row); }});
    };
    const Outcome outcome = run_stream(context, std::move(inputs), stream, false);
    ranked.finish();
    return outcome;
  }

  context.output.buffer() << format.opening();
  stream.open_run = [&](const Run& run, Buffer& out) { return table.open(run, {format, out}); };
  stream.to_drop = format.separator_size();
  const Outcome outcome = run_stream(context, std::move(inputs), stream);
  context.output.buffer() << format.closing();
  return outcome;
}

Exit run_convert(Context& context) {
  const std::optional<std::string> to = context.arguments.one("to");
  if (!to) throw UsageError("convert needs --to csv, tsv, json, jsonl or chrome-trace");
  Inputs inputs = find_inputs(context);
  if (inputs.settings.follow) {
    for (const auto& bound : {inputs.selection.since, inputs.selection.until}) {
      if (bound && bound->kind == TimeBound::Kind::kFromEnd) {
        throw UsageError("a followed log has no end to count back from");
      }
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
                      {Shared::kRanking, Shared::kInputs, Shared::kOutput}),
          {{"gcconv convert --to csv --table pauses gc.log", "Every pause, for a spreadsheet"},
           {"gcconv convert --to chrome-trace -o trace.json app.jfr", "A timeline"},
           {"gcconv convert --to jsonl --follow gc.log", "Each cycle as it completes"}},
          run_convert};
  // clang-format on
}

}  // namespace gcconv
