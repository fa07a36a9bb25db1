#include "tests/support/pipeline.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "cmd/options/typed_times.h"
#include "emitters/html/report.h"
#include "emitters/profile/profile_formats.h"
#include "emitters/table/saved_records.h"
#include "emitters/text/allocation_notes.h"
#include "emitters/text/allocation_text.h"
#include "emitters/text/doubt_text.h"
#include "emitters/text/findings_text.h"
#include "emitters/text/sizing_text.h"
#include "emitters/text/stop_text.h"
#include "emitters/text/summary_text.h"
#include "emitters/trace/chrome_trace.h"
#include "model/analysis/pauses/phase_costs.h"
#include "model/time/selection.h"
#include "parsers/formats.h"
#include "parsers/sources/source_reader.h"
#include "tests/support/contract.h"

namespace gcconv::test {
namespace {

class EverySink final : public UniformSink<EverySink> {
 public:
  EverySink(const Run& run, ChromeTrace& trace, Buffer& out)
      : out_(out), trace_(trace.open_run(run)), saved_(open_saved_run(run, out)) {
    add_report_analyses(analyses_, run);
    analyses_.ensure<PhaseCosts>(run);
    analyses_.add<LongestStopFinder>(3, Delay{}, run);
  }

  void on_record(const auto& record) {
    for (RunSink* sink : sinks()) send(*sink, record);
  }

  void finish(const Run& run) override {
    for (RunSink* sink : sinks()) sink->finish(run);
    write_summary_page(out_, analyses_, {});
    write_diagnoses(
        out_,
        std::array{DiagnosedRun{run, diagnose(analyses_), doubts_text(summary_of(analyses_))}},
        true, {});
    LongestStops& stops = analyses_.modify<LongestStopFinder>().stops();
    out_ << verdict_text(verdict_on_spike(stops, std::chrono::milliseconds(1)), stops);
    if (run.runtime->size_heap != nullptr)
      write_sizing(out_, run, run.runtime->size_heap(analyses_, {}), {});
    write_allocations(run);
    HtmlReport report;
    report.add(
        std::make_shared<ReportedRun>(std::move(analyses_), RunInput{}, ReportSide::kNeither));
    report.write(out_);
    out_.clear();
  }

 private:
  void write_allocations(const Run& run) {
    const auto& profile = analyses_.get<AllocationProfile>();
    for (const GroupBy by : {GroupBy::kType, GroupBy::kSite, GroupBy::kStack, GroupBy::kThread}) {
      for (const bool retained : {false, true}) {
        const AllocationRows rows = retained ? rank_retained(profile, by, *run.runtime)
                                             : rank_allocated(profile, by, *run.runtime);
        notes_on_ranking(profile, rows, {by, retained}, run);
        write_ranking(out_, rows, by, 3, {});
      }
    }
    MergedSamples samples;
    samples.add(profile, run);
    write_folded(out_, samples);
    write_pprof(out_, samples);
  }

  std::array<RunSink*, 3> sinks() { return {&analyses_, trace_.get(), saved_.get()}; }

  Buffer& out_;
  Analyses analyses_;
  std::unique_ptr<RunSink> trace_;
  std::unique_ptr<RunSink> saved_;
};

struct Everywhere final : Destination {
  Wants wants() const override { return kWantsEverything; }
  std::unique_ptr<RunSink> open_run(const Run& run) override {
    return std::make_unique<EverySink>(run, trace, out);
  }
  void on_saved_summary(std::span<const NamedValue> metrics) override {
    write_summary_page(out, MetricRow(all_metrics(), metrics), {});
  }

  Buffer out{[this] { out.clear(); }};
  ChromeTrace trace{out};
};

// Without SourceReader, which would unpack the bytes first and hide a reader's errors.
std::string breach_by_reader_alone(std::string_view bytes, Format format) {
  const std::string_view head = bytes.substr(0, 512);
  find_file_format(head, {});  // so that the sniffers meet these bytes too
  const FileFormat* reader = find_file_format(head, format);
  // Logs have no entry in that table. A saved file may rightly hold no run.
  if (reader == nullptr || format->name == "gcconv") return "";
  // What is skipped depends on what is wanted, so the size picks between the two usual sets.
  const bool all = bytes.size() % 4 != 0;
  return breach_by(reader->read, bytes,
                   {.phases = all, .spaces = all, .all_samples = all, .allocations = all});
}

}  // namespace

PipelineResult run_pipeline(std::string_view bytes, std::string_view format_name) {
  const Format format = readable_format_named(format_name);
  Selection selection;
  if (bytes.size() % 5 == 0) {
    selection.since = parse_time_bound(bytes.size() % 2 == 0 ? "+1s" : "10:00");
    selection.until = parse_time_bound("+1h");
  }
  Everywhere everywhere;
  Diagnostics diagnostics;
  ContractCheck after_selection(everywhere, Strictness::kBounds);
  SelectingDestination selected(selection, {}, after_selection, diagnostics);
  ContractCheck after_reader(selected);
  Waiter waiter;
  const ReadSettings settings{.text = {.only = format}};
  const InputFile file{.path = "input",
                       .open_member = [&] { return std::make_unique<MemorySource>(bytes); }};
  SourceReader(settings, after_reader, diagnostics, waiter)
      .read({.name = "input", .files = {file}});

  std::string breach = after_reader.breach();
  if (breach.empty()) breach = after_selection.breach();
  if (breach.empty() && format.known()) breach = breach_by_reader_alone(bytes, format);
  return {breach, after_reader.pauses(), after_reader.other_records()};
}

void fuzz_pipeline(const std::uint8_t* data, std::size_t size, std::string_view format_name) {
  const PipelineResult result =
      run_pipeline({reinterpret_cast<const char*>(data), size}, format_name);
  if (result.breach.empty()) return;
  std::fprintf(stderr, "the sink contract was broken: %s\n", result.breach.c_str());
  std::abort();
}

}  // namespace gcconv::test
