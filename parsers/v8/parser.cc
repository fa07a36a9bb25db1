#include "parsers/v8/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "model/runtimes/v8/profile.h"
#include "parsers/text/runs/run_tracker.h"
#include "parsers/text/runs/text_run.h"
#include "parsers/v8/trace_line.h"

namespace gcconv::v8 {
namespace {

// Before it dies for want of memory, V8 prints its last collections again, whatever the options. It
// cuts each at this length, newline and all.
constexpr std::string_view kLastFewTitle = "<--- Last few GCs --->";
constexpr std::size_t kLastFewLength = 255;

// The main thread and each worker have a heap and a clock of their own.
struct Isolate : TextRun {
  Isolate(Reading& source, const Origin& origin, Format format, const Prefix& prefix)
      : TextRun(source, origin,
                {.format = format,
                 .runtime = &kProfile,
                 .collector = kCollector,
                 .pid = prefix.pid,
                 .covers = {.pauses = true}}),
        address(prefix.isolate) {}

  void add_address_to_label() {
    if (std::exchange(is_labelled, true)) return;
    const std::string_view sender = info.label.view();
    info.label = Name::intern(fmt::format("{}{}{}", sender, sender.empty() ? "" : " ", address));
  }

  std::string address;
  bool is_labelled = false;
  Fingerprint first_line = 0;
};

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin, Format format)
      : LineParser(reading, origin, {"[", "ms: "}), format_(format) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  bool read_pieces(const Line& line) override;
  TextRun* latest_run() override { return isolates_.latest(); }
  bool active() const override { return !isolates_.empty(); }
  void idle() override {
    isolates_.for_each([](TextRun& run) { run.idle(); });
  }
  void finish() override {
    isolates_.finish();
    last_few_until_ = 0;
  }

 private:
  std::unique_ptr<Isolate> make_isolate(const Prefix& prefix, const TraceLine& gc);
  Isolate* writer_of(const Prefix& prefix, const TraceLine& gc, const Line& line);
  void emit(const TraceLine& gc, Nanos end, TextRun& run, const Line& line);
  bool is_in_last_few(const Line& line) const { return line.number <= last_few_until_; }

  Format format_;
  RunTracker<Isolate> isolates_;  // a new worker can have the address of one that ended
  Count last_few_until_ = 0;      // a line number
  Cycle cycle_{.collector = kCollector, .complete = true};
};

// What follows a prefix, up to the next record if the line was torn and that follows at once.
std::size_t length_of_record(std::string_view text) {
  const std::size_t second = text.find(" ms: ", text.find('['));
  return second == std::string_view::npos ? second : text.rfind('[', second);
}

bool Parser::read(const Line& line) {
  Cursor in(line.text);
  Prefix prefix;
  if (!scan_prefix(in, prefix)) {
    constexpr Count kMostLinesOfLastFew = 8;
    if (line.text.starts_with(kLastFewTitle)) last_few_until_ = line.number + kMostLinesOfLastFew;
    return false;
  }
  const std::size_t prefix_length = line.text.size() - in.left();
  const bool is_cut =
      is_in_last_few(line) && line.text.size() >= kLastFewLength && prefix_length < kLastFewLength;
  const std::string_view record =
      in.rest().substr(0, is_cut ? kLastFewLength - prefix_length : length_of_record(in.rest()));

  TraceLine gc;
  const Scanned scanned =
      format_ == kTraceGc ? scan_trace(Cursor(record), gc) : scan_nvp(Cursor(record), gc);
  if (scanned == Scanned::kNoCollection) {
    // The last few are in the short form, also after a trace in the long one.
    if (!is_in_last_few(line) || isolates_.find(prefix.key) == nullptr) return false;
  } else if (scanned == Scanned::kDamaged) {
    isolates_.find(prefix.key);
    report_unread(latest_run(), line);
  } else if (Isolate* isolate = writer_of(prefix, gc, line)) {
    if (is_cut) gc.cause = {};
    emit(gc, prefix.uptime, *isolate, line);
  }
  leave_rest(in.rest().substr(record.size()));
  return true;
}

// The figures of a collection whose line was torn before them.
bool Parser::read_pieces(const Line& line) {
  if (!active() || is_in_last_few(line)) return false;
  Cursor in(line.text);
  const bool has_figures = format_ == kTraceGc
                               ? in.skip_past(") -> ") && in.skip_past(") MB, ")
                               : in.skip_past("mutator") && in.skip_past("reduce_memory");
  if (has_figures) report_unread(latest_run(), line);
  return has_figures;
}

std::unique_ptr<Isolate> Parser::make_isolate(const Prefix& prefix, const TraceLine& gc) {
  auto made = std::make_unique<Isolate>(reading_, origin_, format_, prefix);
  if (Isolate* other =
          isolates_.find_if([&](const Isolate& open) { return open.info.pid == prefix.pid; })) {
    other->add_address_to_label();
    made->add_address_to_label();
  }
  constexpr Bytes kLargestFirstScavenge = 16 * kMiB;
  if (gc.kind == CycleKind::kYoung && gc.heap.before <= kLargestFirstScavenge)
    made->allocation.start_empty();
  return made;
}

// Null for a line that was read before.
Isolate* Parser::writer_of(const Prefix& prefix, const TraceLine& gc, const Line& line) {
  // The clock is in whole milliseconds, and two such scavenges fit in one. But a copy of an
  // isolate's very first line shows a log that has every line twice.
  constexpr Nanos kShortScavenge = std::chrono::microseconds(500);
  const Isolate* const known = isolates_.find(prefix.key);
  const Fingerprint figures = fingerprint_of(
      {prefix.pid, prefix.uptime.count(), gc.pause.count(), *gc.heap.before, *gc.heap.after},
      fingerprint_of(prefix.isolate));
  const Sighting record{.fingerprint = figures,
                        .order = prefix.uptime.count(),
                        .can_be_equal = gc.pause < kShortScavenge && known != nullptr &&
                                        known->first_line != figures};
  if (is_in_last_few(line) && known != nullptr && known->progress.step_to(record) != Step::kOn)
    return nullptr;
  return isolates_.writer_of(record, prefix.key, *origin_.link, [&] {
    std::unique_ptr<Isolate> made = make_isolate(prefix, gc);
    made->first_line = figures;
    return made;
  });
}

void Parser::emit(const TraceLine& gc, Nanos end, TextRun& run, const Line& line) {
  const Stamp ended = run.stamp({.uptime = end});
  const Stamp pause_start = run.start_of(ended, gc.pause);
  cycle_.duration = std::max(gc.pause, gc.since_marking_began);
  cycle_.start = gc.kind == CycleKind::kOld ? run.start_of(ended, *cycle_.duration) : pause_start;
  cycle_.kind = gc.kind;
  cycle_.name = gc.name;
  if (cycle_.cause != gc.cause) cycle_.cause = reading_.intern(gc.cause);
  cycle_.cause_class = classify_cause(gc.cause);
  cycle_.heap = gc.heap;
  cycle_.allocated = gc.allocated;
  cycle_.promoted = gc.promoted;
  cycle_.where = run.at(line);

  const auto send = [&](SampleKind kind, double value) { run.sample(kind, value, pause_start); };
  if (gc.kind != CycleKind::kYoung) {
    send(kIncrementalMarking, to_millis(gc.marking));
    if (gc.longest_step > Nanos{}) send(kLongestStep, to_millis(gc.longest_step));
    if (gc.utilization_pct) send(kMutatorUtilization, *gc.utilization_pct);
  }
  if (gc.reduces) send(kReduceCycles, 1);
  if (cycle_.cause_class == CauseClass::kProgram) send(kForcedCycles, 1);
  if (gc.external) send(kExternalTime, to_millis(*gc.external));
  run.send_with_pause(cycle_, pause_start, gc.pause);
}

}  // namespace

std::unique_ptr<LineParser> make_trace_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin, kTraceGc);
}

std::unique_ptr<LineParser> make_nvp_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin, kTraceGcNvp);
}

}  // namespace gcconv::v8
