#include "parsers/v8/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "model/runtimes/v8/profile.h"
#include "parsers/text/open_runs.h"
#include "parsers/text/text_run.h"
#include "parsers/v8/trace_line.h"

namespace gcconv::v8 {
namespace {

// Before it dies for want of memory, V8 prints its last collections again, whatever the options. It
// cuts each at this length, newline and all.
constexpr std::string_view kLastFewTitle = "<--- Last few GCs --->";
constexpr std::size_t kLastFewLength = 255;

// The main thread and each worker have a heap and a clock of their own.
struct Isolate {
  Isolate(Reading& reading, const Origin& origin, Format format, const Prefix& prefix)
      : run(reading, origin,
            {.format = format,
             .runtime = &kProfile,
             .collector = kCollector,
             .pid = prefix.pid,
             .covers = {.pauses = true}}),
        address(prefix.isolate) {}

  void add_address_to_label() {
    if (std::exchange(is_labelled, true)) return;
    const std::string_view sender = run.info.label.view();
    run.info.label =
        Name::intern(fmt::format("{}{}{}", sender, sender.empty() ? "" : " ", address));
  }

  TextRun run;
  std::string address;
  bool is_labelled = false;
  std::optional<Nanos> last_end;
  Fingerprint first_record = 0;
};

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin, Format format)
      : reading_(reading), origin_(origin), format_(format) {}

  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  bool read_glued(const Line& line) override;
  void note_other_output(const Line& line) override {
    if (!active() || !contains(line.text, "JavaScript heap out of memory")) return;
    isolates_.latest().run.mark(MarkerKind::kOutOfMemory, line);
  }
  bool active() const override { return !isolates_.empty(); }
  void finish() override {
    isolates_.finish_all();
    last_few_until_ = 0;
  }

 private:
  bool read_record(const Line& line);
  Isolate* find(const Prefix& prefix);
  Isolate& open(const Prefix& prefix);
  Isolate* writer_of(const Prefix& prefix, const TraceLine& gc, const Line& line);
  void emit(const TraceLine& gc, Nanos end, Isolate& isolate, const Line& line);
  bool is_in_last_few(const Line& line) const { return line.number <= last_few_until_; }

  Reading& reading_;
  const Origin& origin_;
  Format format_;
  OpenRuns<Isolate, 128> isolates_;
  Count last_few_until_ = 0;  // a line number
  Cycle cycle_{.collector = kCollector, .complete = true};
};

// Where a line was torn, and the next one follows at once. npos if it has one record.
std::size_t start_of_second_record(std::string_view text) {
  constexpr std::string_view kAfterPrefix = " ms: ";
  const std::size_t first = text.find(kAfterPrefix);
  const std::size_t second =
      first == std::string_view::npos ? first : text.find(kAfterPrefix, first + 1);
  const std::size_t start = second == std::string_view::npos ? second : text.rfind('[', second);
  return start > first ? start : std::string_view::npos;
}

bool Parser::read(const Line& line) {
  if (!line.text.starts_with('[')) {
    constexpr Count kMostLinesOfLastFew = 8;
    if (line.text.starts_with(kLastFewTitle)) last_few_until_ = line.number + kMostLinesOfLastFew;
    return false;
  }
  bool is_trace = false;
  for (std::string_view rest = line.text; !rest.empty();) {
    const std::string_view record =
        rest.substr(0, is_in_last_few(line) ? kLastFewLength : start_of_second_record(rest));
    is_trace |= read_record({record, line.number, line.terminated});
    rest.remove_prefix(record.size());
  }
  return is_trace;
}

bool Parser::read_glued(const Line& line) { return read_from_opening(*this, line, "[", " ms: "); }

bool Parser::read_record(const Line& line) {
  Cursor in(line.text);
  Prefix prefix;
  if (!scan_prefix(in, prefix)) return false;
  TraceLine gc;
  const Scanned scanned = format_ == kTraceGc ? scan_trace(in, gc) : scan_nvp(in, gc);
  // The last few are in the short form, also after a trace in the long one.
  if (scanned == Scanned::kNoCollection) return is_in_last_few(line) && find(prefix) != nullptr;
  if (scanned == Scanned::kDamaged) {
    if (!active()) return false;
    Isolate* const isolate = find(prefix);
    (isolate != nullptr ? *isolate : isolates_.latest()).run.report_unread(line);
    return true;
  }
  if (is_in_last_few(line) && line.text.size() == kLastFewLength) gc.cause = {};
  if (Isolate* isolate = writer_of(prefix, gc, line)) emit(gc, prefix.uptime, *isolate, line);
  return true;
}

Isolate* Parser::find(const Prefix& prefix) {
  return isolates_.find([&](const Isolate& isolate) {
    return isolate.run.info.pid == prefix.pid && isolate.address == prefix.isolate;
  });
}

Isolate& Parser::open(const Prefix& prefix) {
  Isolate& opened = isolates_.open(reading_, origin_, format_, prefix);
  for (const std::unique_ptr<Isolate>& other : isolates_.all()) {
    if (other.get() == &opened || other->run.info.pid != prefix.pid) continue;
    other->add_address_to_label();
    opened.add_address_to_label();
  }
  return opened;
}

// Null for a line that was read before.
Isolate* Parser::writer_of(const Prefix& prefix, const TraceLine& gc, const Line& line) {
  const Fingerprint record =
      fingerprint_of({prefix.pid, prefix.uptime.count(), gc.pause.count(), *gc.heap.before});
  Isolate* isolate = find(prefix);
  if (isolate != nullptr && prefix.uptime <= isolate->last_end) {
    if (is_in_last_few(line)) return nullptr;
    const bool goes_back = prefix.uptime < isolate->last_end;
    // An isolate's first line is new even if the same, as when a log is joined to a copy.
    if (!(goes_back && record == isolate->first_record) && origin_.memory->has(record)) {
      isolate->run.report_repeat(line);
      return nullptr;
    }
    // A new worker can have the address of one that ended.
    if (goes_back) {
      isolates_.finish_latest();
      isolate = nullptr;
    }
  }
  origin_.memory->add(record);
  if (isolate != nullptr) return isolate;
  isolate = &open(prefix);
  isolate->first_record = record;
  constexpr Bytes kLargestFirstScavenge = 16 * kMiB;
  if (gc.kind == CycleKind::kYoung && gc.heap.before <= kLargestFirstScavenge)
    isolate->run.allocation.start_empty();
  return isolate;
}

void Parser::emit(const TraceLine& gc, Nanos end, Isolate& isolate, const Line& line) {
  TextRun& run = isolate.run;
  isolate.last_end = end;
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
