#include "parsers/graal/parser.h"

#include <optional>
#include <utility>

#include "model/runtimes/graal/profile.h"
#include "parsers/text/cursor.h"
#include "parsers/text/text_run.h"

namespace gcconv::graal {
namespace {

// "[0.402s] GC(0) "
struct Prefix {
  Nanos uptime{};
  GcId id = 0;
};

bool scan_prefix(Cursor& in, Prefix& prefix) {
  return in.skip("[") && in.seconds(prefix.uptime) && in.skip("s] GC(") && in.integer(prefix.id) &&
         in.skip(") ");
}

// The causes that HotSpot does not have.
bool is_own_cause(std::string_view cause) {
  return cause == "Collect on allocation" || cause == "CollectOnAllocation" ||
         cause == "java.lang.System.gc()" || cause == "Hint" || cause == "Hinted GC";
}

bool at_title(const Cursor& in) { return in.at("Incremental GC (") || in.at("Full GC ("); }

// "  Old: 0.00M->1.93M"
bool scan_space(Cursor in, Occupancy& sizes) {
  return in.skip("  ") && !in.take_while(is_letter).empty() && in.skip(": ") &&
         in.size(sizes.before) && in.skip("->") && in.size(sizes.after) && in.done();
}

// What follows the prefix.
bool is_own_message(Cursor in) {
  if (Occupancy sizes; scan_space(in, sizes)) return true;
  if (in.at("Using Serial GC") || is_own_cause(in.rest())) return true;
  in.skip("Pause ");
  return at_title(in);
}

// "Full GC (Collect on allocation) 8.43M->1.93M 6.213ms", or with ", 0.0113323 secs]" at its end.
struct Collection {
  bool is_full = false;
  std::string_view cause;
  Bytes before = 0;
  Bytes after = 0;
  Nanos duration{};
};

bool scan_cause(Cursor& in, std::string_view& cause) {
  if (!in.skip("(Collect on allocation)")) return in.parenthesised(cause);
  cause = "Collect on allocation";  // which nearly all have, and is quicker this way
  return true;
}

bool scan_collection(Cursor in, Collection& gc) {
  gc.is_full = in.skip("Full GC ");
  if (!(gc.is_full || in.skip("Incremental GC ")) || !scan_cause(in, gc.cause) || !in.skip(" ") ||
      !in.size(gc.before) || !in.skip("->") || !in.size(gc.after))
    return false;
  return in.skip(", ") ? in.seconds(gc.duration) && in.at(" secs]")
                       : in.skip(" ") && in.millis(gc.duration) && in.at("ms");
}

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin) : reading_(reading), origin_(origin) {}

  bool read(const Line& line) override {
    if (!line.text.starts_with('[')) return false;
    Cursor in(trim_end(line.text));
    Prefix prefix;
    return scan_prefix(in, prefix) ? read_numbered(in, prefix, line) : read_old_form(line);
  }
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  bool read_glued(const Line& line) override {
    return read_from_opening(*this, line, "[", " GC (");
  }
  void note_other_output(const Line& line) override {
    if (run_ && contains(line.text, "Garbage-collected heap size exceeded"))
      run_->mark(MarkerKind::kOutOfMemory, line);
  }
  bool active() const override { return run_.has_value(); }
  void finish() override {
    if (run_) run_->finish();
    run_.reset();
    has_cycles_ = false;
    last_id_.reset();
    old_space_ = {};
  }

 private:
  bool read_numbered(Cursor in, const Prefix& prefix, const Line& line);
  bool read_old_form(const Line& line);
  void read_detail(Cursor in, const Prefix& prefix);
  bool is_repeat(const Prefix& prefix, const Collection& gc, const Line& line);
  void open_run();
  void emit(const Collection& gc, std::optional<GcId> id, const LineTime& end, const Line& line);

  Reading& reading_;
  const Origin& origin_;
  std::optional<TextRun> run_;
  Cycle cycle_;
  bool has_cycles_ = false;
  std::optional<GcId> last_id_;
  Nanos last_uptime_{};
  // From the verbose lines before a collection's own.
  Occupancy old_space_;
  std::optional<Nanos> began_;
  std::optional<GcId> epoch_;
};

void Parser::open_run() {
  finish();
  run_.emplace(reading_, origin_,
               Run{.format = kPrintGc,
                   .runtime = &kProfile,
                   .collector = kSerial,
                   .covers = {.pauses = true}});
  cycle_.collector = kSerial;
  cycle_.complete = true;
}

bool Parser::read_numbered(Cursor in, const Prefix& prefix, const Line& line) {
  Cursor title = in;
  title.skip("Pause ");
  if (!at_title(title)) {
    if (!is_own_message(in) && !(run_ && (in.at("  ") || in.at("Heap Dump")))) return false;
    read_detail(in, prefix);
    return true;
  }
  if (!run_) open_run();
  Collection gc;
  if (!scan_collection(title, gc)) {
    run_->report_unread(line);
    return true;
  }
  if (is_repeat(prefix, gc, line)) return true;
  if (last_id_ >= prefix.id) open_run();
  emit(gc, prefix.id, {.uptime = prefix.uptime}, line);
  last_uptime_ = prefix.uptime;
  return true;
}

void Parser::read_detail(Cursor in, const Prefix& prefix) {
  if (!run_ || (in.at("Using Serial GC") && last_id_)) open_run();
  if (Occupancy sizes; in.at("  Old: ") && scan_space(in, sizes)) old_space_ = sizes;
  if (in.skip("  Maximum heap size: ")) in.size(run_->info.heap_max);
  if (!run_->info.first.elapsed) run_->stamp({.uptime = prefix.uptime});
}

// A process's first collection is new even if the same, as when a log is joined to a copy.
bool Parser::is_repeat(const Prefix& prefix, const Collection& gc, const Line& line) {
  const Fingerprint record =
      fingerprint_of({prefix.uptime.count(), prefix.id, gc.duration.count()});
  if (last_id_ >= prefix.id && (prefix.id > 0 || last_id_ == 0) && origin_.memory->has(record)) {
    run_->report_repeat(line);
    return true;
  }
  origin_.memory->add(record);
  return false;
}

// "[335 msec: Incremental GC (CollectOnAllocation) 25875K->18707K, 0.1305488 secs]", perhaps after
// "[[1796598955532 GC: before  epoch: 1  cause: CollectOnAllocation]"
bool Parser::read_old_form(const Line& line) {
  Cursor in(line.text.substr(1));
  Count nanos = 0;
  GcId epoch = 0;
  if (in.skip("[")) {
    if (!in.integer(nanos) || !in.skip(" GC: before") || !in.blanks() || !in.skip("epoch: ") ||
        !in.integer(epoch) || !plausible(Nanos(nanos)))
      return false;
    if (!run_ || last_id_ >= epoch) open_run();
    began_ = Nanos(nanos);
    epoch_ = epoch;
    return true;
  }
  LineTime end;
  if (Nanos uptime{}; in.millis(uptime)) {
    if (!in.skip(" msec: ")) return false;
    end.uptime = uptime;
  }
  Collection gc;
  const bool is_whole = at_title(in) && scan_collection(in, gc);
  // A full collection's line is also one of JDK 8.
  const bool is_own = in.at("Incremental GC (") || (is_whole && is_own_cause(gc.cause)) ||
                      in.at("Full GC (Collect") || (epoch_ && at_title(in));
  if (!is_own) return false;
  if (!run_ || (end.uptime && *end.uptime < last_uptime_ && !epoch_)) open_run();
  last_uptime_ = end.uptime.value_or(Nanos{});
  if (began_ && !end.uptime) end.relative = *began_ + gc.duration;
  if (is_whole) {
    origin_.memory->add(fingerprint_of({gc.duration.count(), gc.before, gc.after}));
    emit(gc, epoch_, end, line);
  } else {
    run_->report_unread(line);
  }
  began_.reset();
  epoch_.reset();
  return true;
}

void Parser::emit(const Collection& gc, std::optional<GcId> id, const LineTime& end,
                  const Line& line) {
  constexpr Bytes kLargestFirstCollection = 32 * kMiB;  // for lines with no number
  TextRun& run = *run_;
  if (!std::exchange(has_cycles_, true) &&
      (id ? *id == (epoch_ ? 1 : 0) : gc.before <= kLargestFirstCollection))
    run.allocation.start_empty();

  const bool skips = last_id_ && id > *last_id_ + 1;
  const Stamp previous_end = skips ? run.info.last : Stamp();
  cycle_.start = run.start_of(end, gc.duration);
  if (skips) run.report_missing(previous_end, cycle_.start, *id - *last_id_ - 1, line);
  if (id) last_id_ = id;

  cycle_.duration = gc.duration;
  cycle_.gc_id = id;
  cycle_.kind = gc.is_full ? CycleKind::kFull : CycleKind::kYoung;
  cycle_.name = gc.is_full ? kFullGc : kIncrementalGc;
  if (cycle_.cause != gc.cause) cycle_.cause = reading_.intern(gc.cause);
  cycle_.cause_class = classify_cause(gc.cause);
  cycle_.heap.before = gc.before;
  cycle_.heap.after = gc.after;
  cycle_.spaces[kOldSpace] = std::exchange(old_space_, {});
  cycle_.promoted = promotion_of(cycle_);
  cycle_.allocated.reset();
  cycle_.where = run.at(line);
  run.send_with_pause(cycle_, cycle_.start, gc.duration);
}

}  // namespace

bool is_own_line(std::string_view text) {
  Cursor in(trim_end(text));
  Prefix prefix;
  return scan_prefix(in, prefix) && is_own_message(in);
}

std::unique_ptr<LineParser> make_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Parser>(reading, origin);
}

}  // namespace gcconv::graal
