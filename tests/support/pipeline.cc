#include "tests/support/pipeline.h"

#include <cstdlib>
#include <memory>

#include "emitters/html/report.h"
#include "emitters/table/saved_records.h"
#include "emitters/text/summary_text.h"
#include "emitters/trace/chrome_trace.h"
#include "model/analysis/selection.h"
#include "model/rules/verdict.h"
#include "parsers/sources/source_reader.h"

namespace gcconv::test {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

class EverySink final : public RunSink {
 public:
  EverySink(const Run& run, ChromeTrace& trace, Buffer& out)
      : out_(out), trace_(trace.open_run(run)), saved_(open_saved_run(run, out)) {}

  // Sinks add durations and sizes without a check, so readers must bound them.
  void on_pause(const Pause& pause) override {
    require(plausible(pause.duration) && plausible_size(pause.heap.before.value_or(0)) &&
            plausible_size(pause.heap.after.value_or(0)));
    to_all(&RunSink::on_pause, pause);
  }
  void on_cycle(const Cycle& cycle) override {
    require(cycle.promoted.value_or(0) >= 0 && cycle.allocated.value_or(0) >= 0);
    to_all(&RunSink::on_cycle, cycle);
  }
  void on_safepoint(const Safepoint& safepoint) override {
    require(plausible(safepoint.duration));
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

}  // namespace

void run_pipeline(const std::uint8_t* data, std::size_t size, std::optional<Format> format) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  Selection selection;
  if (size % 5 == 0) {
    selection.since = TimeBound::parse(size % 2 == 0 ? "+1s" : "10:00");
    selection.until = TimeBound::parse("+1h");
  }
  Everywhere everywhere;
  Diagnostics diagnostics;
  SelectingDestination selected(selection, {}, everywhere, diagnostics);
  Waiter waiter;
  const ReadSettings settings{.format = format};
  const InputFile file{.path = "input",
                       .open_member = [&] { return std::make_unique<MemorySource>(bytes); }};
  SourceReader(settings, selected, diagnostics, waiter).read({.name = "input", .files = {file}});
}

}  // namespace gcconv::test
