#include "parsers/graal/parser.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "model/runtimes/graal/profile.h"
#include "parsers/text/cursor.h"
#include "parsers/text/runs/run_tracker.h"
#include "parsers/text/runs/text_run.h"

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

bool scan_collection(Cursor& in, Collection& gc) {
  gc.is_full = in.skip("Full GC ");
  if (!(gc.is_full || in.skip("Incremental GC ")) || !scan_cause(in, gc.cause) || !in.skip(" ") ||
      !in.size(gc.before) || !in.skip("->") || !in.size(gc.after))
    return false;
  return in.skip(", ") ? in.seconds(gc.duration) && in.skip(" secs]")
                       : in.skip(" ") && in.millis(gc.duration) && in.skip("ms");
}

class Parser final : public LineParser {
 public:
  Parser(Reading& reading, const Origin& origin) : LineParser(reading, origin, {"[", "GC"}) {}

  bool read(const Line& line) override {
    if (!line.text.starts_with('[')) return false;
    Cursor in(trim_end(line.text));
    Prefix prefix;
    return scan_prefix(in, prefix) ? read_numbered(in, prefix, line) : read_old_form(line);
  }
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }
  // The end of a line that was torn, in the form that has no ids to show the loss.
  bool read_pieces(const Line& line) override {
    const bool is_end = active() && line.text.ends_with(" secs]") && contains(line.text, "K->");
    if (is_end) report_unread(latest_run(), line);
    return is_end;
  }
  TextRun* latest_run() override { return runs_.latest(); }
  bool active() const override { return !runs_.empty(); }
  void finish() override {
    runs_.finish();
    old_space_ = {};
  }

 private:
  bool read_numbered(Cursor in, const Prefix& prefix, const Line& line);
  bool read_old_form(const Line& line);
  void read_detail(Cursor in, const Prefix& prefix);
  std::unique_ptr<TextRun> make_run();
  TextRun& open_run() {
    return runs_.open({}, [&] { return make_run(); });
  }
  void read_collection(Cursor in, std::optional<GcId> id, const LineTime& end, const Line& line);
  void emit(const Collection& gc, std::optional<GcId> id, const LineTime& end, const Line& line);

  RunTracker<TextRun> runs_;
  bool has_cycles_ = false;  // in the open run
  Cycle cycle_{.collector = kSerial, .complete = true};
  // From the verbose lines before a collection's own.
  Occupancy old_space_;
  std::optional<Nanos> began_;
  std::optional<GcId> epoch_;
};

std::unique_ptr<TextRun> Parser::make_run() {
  has_cycles_ = false;
  return std::make_unique<TextRun>(reading_, origin_,
                                   Run{.format = kPrintGc,
                                       .runtime = &kProfile,
                                       .collector = kSerial,
                                       .covers = {.pauses = true}});
}

bool Parser::read_numbered(Cursor in, const Prefix& prefix, const Line& line) {
  Cursor title = in;
  title.skip("Pause ");
  if (at_title(title)) {
    read_collection(title, prefix.id, {.uptime = prefix.uptime}, line);
  } else if (is_own_message(in) || (active() && (in.at("  ") || in.at("Heap Dump")))) {
    read_detail(in, prefix);
    leave_rest(in.rest().substr(std::min(in.rest().find('['), in.left())));
  } else {
    return false;
  }
  return true;
}

void Parser::read_detail(Cursor in, const Prefix& prefix) {
  const bool restarts = has_cycles_ && in.at("Using Serial GC");
  if (restarts && origin_.link->holds_back(Suspicion::kHeader)) return;
  TextRun& run = !active() || restarts ? open_run() : *runs_.latest();
  if (Occupancy sizes; in.at("  Old: ") && scan_space(in, sizes)) old_space_ = sizes;
  if (in.skip("  Maximum heap size: ")) in.size(run.info.heap_max);
  if (!run.info.first.elapsed) run.stamp({.uptime = prefix.uptime});
}

void Parser::read_collection(Cursor in, std::optional<GcId> id, const LineTime& end,
                             const Line& line) {
  Collection gc;
  if (scan_collection(in, gc)) {
    const std::optional<Nanos> time = end.uptime ? end.uptime : end.relative;
    const Sighting record{.fingerprint = fingerprint_of({end.uptime.value_or(Nanos{}).count(),
                                                         gc.duration.count(), gc.before, gc.after}),
                          .id = id,
                          .order = time ? std::optional(time->count()) : std::nullopt};

    if (runs_.writer_of(record, {}, *origin_.link, [&] { return make_run(); }) != nullptr)
      emit(gc, id, end, line);
  } else {
    (active() ? *runs_.latest() : open_run()).report_unread(line);
  }
  old_space_ = {};
  leave_rest(in.rest().substr(std::min(in.rest().find('['), in.left())));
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
    if (!active()) open_run();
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
  Cursor whole = in;
  const bool is_whole = at_title(in) && scan_collection(whole, gc);
  // A full collection's line is also one of JDK 8.
  const bool is_own = in.at("Incremental GC (") || (is_whole && is_own_cause(gc.cause)) ||
                      in.at("Full GC (Collect") || (epoch_ && at_title(in));
  if (!is_own) return false;
  if (began_ && !end.uptime) end.relative = *began_ + gc.duration;
  read_collection(in, epoch_, end, line);
  began_.reset();
  epoch_.reset();
  return true;
}

void Parser::emit(const Collection& gc, std::optional<GcId> id, const LineTime& end,
                  const Line& line) {
  constexpr Bytes kLargestFirstCollection = 32 * kMiB;  // for lines with no number
  TextRun& run = *runs_.latest();
  if (!std::exchange(has_cycles_, true) &&
      (id ? *id == (epoch_ ? 1 : 0) : gc.before <= kLargestFirstCollection))
    run.allocation.start_empty();

  cycle_.start = run.start_of(end, gc.duration);
  cycle_.duration = gc.duration;
  cycle_.gc_id = id;
  cycle_.kind = gc.is_full ? CycleKind::kFull : CycleKind::kYoung;
  cycle_.name = gc.is_full ? kFullGc : kIncrementalGc;
  if (cycle_.cause != gc.cause) cycle_.cause = reading_.intern(gc.cause);
  cycle_.cause_class = classify_cause(gc.cause);
  cycle_.heap.before = gc.before;
  cycle_.heap.after = gc.after;
  cycle_.spaces[kOldSpace] = old_space_;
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
