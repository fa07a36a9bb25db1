#include "tests/support/pipeline.h"

#include <cstdio>
#include <cstdlib>
#include <memory>

#include "emitters/html/report.h"
#include "emitters/table/saved_records.h"
#include "emitters/text/summary_text.h"
#include "emitters/trace/chrome_trace.h"
#include "model/analysis/selection.h"
#include "model/rules/verdict.h"
#include "parsers/formats.h"
#include "parsers/sources/source_reader.h"
#include "tests/support/contract.h"

namespace gcconv::test {
namespace {

class EverySink final : public RunSink {
 public:
  EverySink(const Run& run, ChromeTrace& trace, Buffer& out)
      : out_(out), trace_(trace.open_run(run)), saved_(open_saved_run(run, out)) {}

  void on_pause(const Pause& pause) override { to_all(&RunSink::on_pause, pause); }
  void on_cycle(const Cycle& cycle) override { to_all(&RunSink::on_cycle, cycle); }
  void on_safepoint(const Safepoint& safepoint) override {
    to_all(&RunSink::on_safepoint, safepoint);
  }
  void on_stall(const Stall& stall) override { to_all(&RunSink::on_stall, stall); }
  void on_sample(const Sample& sample) override { to_all(&RunSink::on_sample, sample); }
  void on_statistic(const Statistic& statistic) override {
    to_all(&RunSink::on_statistic, statistic);
  }
  void on_marker(const Marker& marker) override { to_all(&RunSink::on_marker, marker); }
  void on_iteration(const Iteration& iteration) override {
    to_all(&RunSink::on_iteration, iteration);
  }

  void finish(const Run& run) override {
    to_all(&RunSink::finish, run);
    write_summary_page(out_, charts_.result().evidence, {});
    HtmlReport report(out_);
    report.add(charts_.result());
    report.finish();
    out_ << verdict_on(stops_.result(), std::chrono::milliseconds(1));
    out_.clear();
  }

 private:
  template <typename Record>
  void to_all(void (RunSink::*take)(const Record&), const Record& record) {
    for (RunSink* sink :
         std::initializer_list<RunSink*>{&charts_, &stops_, trace_.get(), saved_.get()})
      (sink->*take)(record);
  }

  Buffer& out_;
  ChartCollector charts_;
  LongestStopFinder stops_{3};
  std::unique_ptr<RunSink> trace_;
  std::unique_ptr<RunSink> saved_;
};

struct Everywhere final : Destination {
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    return std::make_unique<EverySink>(run, trace, out);
  }
  void on_saved_summary(std::span<const NamedValue> metrics) override {
    write_summary_page(out, MetricRow(metrics), {});
  }

  Buffer out{[this] { out.clear(); }};
  ChromeTrace trace{out};
};

// Without SourceReader, which would unpack the bytes first and hide a reader's errors.
std::string breach_by_reader_alone(std::string_view bytes, Format format) {
  const std::string_view head = bytes.substr(0, 512);
  find_reader(head, std::nullopt);  // so that the sniffers meet these bytes too
  const FormatReader* reader = find_reader(head, format);
  // Logs have no entry in that table. A saved file may rightly hold no run.
  if (reader == nullptr || format == Format::kGcconv) return "";
  // What is skipped depends on what is wanted, so the size picks between the two usual sets.
  const bool all = bytes.size() % 4 != 0;
  return breach_by(reader->read, bytes, {.phases = all, .spaces = all, .all_samples = all});
}

}  // namespace

PipelineResult run_pipeline(std::string_view bytes, std::optional<Format> format) {
  Selection selection;
  if (bytes.size() % 5 == 0) {
    selection.since = TimeBound::parse(bytes.size() % 2 == 0 ? "+1s" : "10:00");
    selection.until = TimeBound::parse("+1h");
  }
  Everywhere everywhere;
  Diagnostics diagnostics;
  ContractCheck after_selection(everywhere, Strictness::kBounds);
  SelectingDestination selected(selection, {}, after_selection, diagnostics);
  ContractCheck after_reader(selected);
  Waiter waiter;
  const ReadSettings settings{.format = format};
  const InputFile file{.path = "input",
                       .open_member = [&] { return std::make_unique<MemorySource>(bytes); }};
  SourceReader(settings, after_reader, diagnostics, waiter)
      .read({.name = "input", .files = {file}});

  std::string breach = after_reader.breach();
  if (breach.empty()) breach = after_selection.breach();
  if (breach.empty() && format) breach = breach_by_reader_alone(bytes, *format);
  return {breach, after_reader.pauses()};
}

void fuzz_pipeline(const std::uint8_t* data, std::size_t size, std::optional<Format> format) {
  const PipelineResult result = run_pipeline({reinterpret_cast<const char*>(data), size}, format);
  if (result.breach.empty()) return;
  std::fprintf(stderr, "the sink contract was broken: %s\n", result.breach.c_str());
  std::abort();
}

}  // namespace gcconv::test
