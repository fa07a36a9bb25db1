// The part of Jdk8Parser that reads the text which opens and closes brackets.
#include <algorithm>
#include <utility>

#include "parsers/hotspot/jdk8/g1_details.h"
#include "parsers/hotspot/jdk8/parser.h"
#include "parsers/hotspot/jdk8/vocabulary.h"

namespace gcconv::hotspot {
namespace {

using jdk8::Heading;
using jdk8::nearby;

// Moves past the "]" of the current bracket, unless the line ends or another bracket opens first.
bool skip_bracket(Cursor& in) {
  Cursor c = nearby(in);
  std::string_view text;
  if (!c.until(']', text) || text.find('[') != std::string_view::npos) return false;
  in.advance(text.size() + 1);
  return true;
}

// "root rescan, 0.0075271 secs]", but not "Last Exec: 0.0009256 secs, Blocked: 1/0.0043273 secs]".
bool ends_like_phase(std::string_view text) {
  Cursor end(text.substr(std::min(text.rfind(", "), text.size())));
  Nanos duration{};
  return end.skip(", ") && end.seconds(duration) && end.at(" secs]");
}

// Whether what follows "[GC" without a stamp is the JVM's, and not a tag such as "[GC Monitor]".
bool continues_like_record(Cursor in) {
  in.blanks();
  return in.done() || is_digit(in.peek()) || in.at("(") || in.at("[") || in.at("--") ||
         in.at(", ") || in.at("Adaptive") || in.at("Before GC") || in.at("TLAB") || in.at("{Heap");
}

// The same, for the text that opens a run. It must have figures, or break off as records do.
bool is_surely_record(const Cursor& in) {
  const std::string_view text = trim_end(nearby(in).rest());
  return text.empty() || text.ends_with(')') || text.ends_with("New") || contains(text, "K->") ||
         contains(text, " secs]");
}

}  // namespace

bool Jdk8Parser::bracket(Cursor& in) {
  Cursor c = in;
  c.advance();
  bool known = false;
  if (c.skip("Times: ")) {
    known = cpu_times(c);
  } else if (c.at("GC") && !c.at("GC ref-proc") && !c.at("GC Worker")) {
    c.skip("GC");
    known = after_gc(c);
  } else if (c.skip("Full GC")) {
    known = record(c, Heading::kFullGc);
  } else if (c.skip("CMS-concurrent-") || c.skip("ASCMS-concurrent-")) {
    known = concurrent(c, kCms);
  } else {
    known = generation(c) || shenandoah_record(c) || other_bracket(c);
  }
  if (!known) return false;
  prefix_.take();
  in = c;
  return true;
}

bool Jdk8Parser::after_gc(Cursor& in) {
  if (in.skip(" concurrent-")) return concurrent(in, kG1);
  if (in.skip(" pause")) return record(in, Heading::kG1Pause);
  if (in.skip(" remark")) return record(in, Heading::kG1Remark);
  if (in.skip(" cleanup")) return record(in, Heading::kG1Cleanup);
  return record(in, Heading::kGc);
}

// "[GC (Allocation Failure) ", "[Full GC (System.gc()) ", "[GC pause (G1 Evacuation Pause)
// (young)". Causes came with JDK 7u40, except that JDK 6 has "(System)".
bool Jdk8Parser::record(Cursor& in, Heading heading) {
  const bool stamped = prefix_.time.known() && prefix_.sure;
  if (!stamped && !(continues_like_record(in) && (active() || is_surely_record(in)))) return false;

  jdk8::Record& opened = open_record(heading);
  if (heading != Heading::kGc && heading != Heading::kFullGc) run().info.collector = kG1;
  in.skip(" ");
  if (!in.at("(")) return true;
  // Most records have the cause of the one before.
  std::string_view cause = last_cause_.view();
  if (cause.empty() || in.peek(cause.size() + 1) != ')' ||
      !in.rest().substr(1).starts_with(cause)) {
    if (marker(in) || !nearby(in).parenthesised(cause)) return true;
    last_cause_ = reading_.intern(cause);
  }
  in.advance(cause.size() + 2);
  opened.cause = cause == "System" ? Name("System.gc()") : last_cause_;
  opened.signs.initial_mark = cause == "CMS Initial Mark";
  opened.signs.remark = cause == "CMS Final Remark" && &opened == &outer_;
  return true;
}

// "[Pause Init Mark, 0.677 ms]", "[Concurrent cleanup 85036K->85036K(122M), 0.068 ms]". With
// PrintGCDetails, later versions write "[Pause Init Mark, start]" before it.
bool Jdk8Parser::shenandoah_record(Cursor& in) {
  const bool pauses = in.at("Pause ");
  if (!pauses && !in.at("Concurrent ")) return false;
  Cursor c = nearby(in);
  const std::string_view text = jdk8::scan_name(c);
  const bool announces = c.at(", start]");
  const bool expected = active() && run().info.collector == kShenandoah;
  if (!expected && !announces && !prefix_.time.known() && !contains(c.rest(), " ms]")) return false;
  const PauseTitle* pause = pauses ? titles_.find(text) : nullptr;
  const bool known = pause != nullptr
                         ? pause->collector == kShenandoah || pause->name == "Pause Full"
                         : !pauses && (expected || ShenandoahCycles::owns_phase(text));
  if (!known) return false;

  in.advance(text.size());
  const PauseTitle title = pauses ? *pause : PauseTitle{.name = reading_.intern(text)};
  open_record(pauses ? Heading::kShenandoahPause : Heading::kShenandoahPhase).title = title;
  run().info.collector = kShenandoah;
  if (announces && in.skip(", start]")) {
    jvm().announce(*std::exchange(record_, nullptr));
    depth_ = 0;
  }
  return true;
}

// "[CMS-concurrent-mark-start]", "[CMS-concurrent-mark: 0.006/0.014 secs]" (active and wall time),
// "[GC concurrent-mark-end, 0.0828343 secs]", "[GC concurrent-mark-abort]". JDK 6's G1 has "sec"
// or no unit. The stamp of an end is the end.
bool Jdk8Parser::concurrent(Cursor& in, Collector collector) {
  Cursor c = in;
  if (!skip_bracket(in)) return not_understood();
  std::string_view text =
      c.take_while([](char letter) { return is_lower(letter) || letter == '-'; });
  Stamp now = take_stamp();
  // Where two threads wrote their stamps at once, the other's is the nearest.
  if (!now.elapsed) now = run().info.last;
  run().info.collector = collector;

  if (text == "mark-abort") {
    jvm().abort_marking();
    return true;
  }
  if (text == "string-deduplication" || text.ends_with("-for-overflow")) return true;
  const bool starts = text.ends_with("-start");
  if (starts || text.ends_with("-end")) text = text.substr(0, text.rfind('-'));
  const Name name = jdk8::concurrent_phase_name(collector, text);
  if (name.empty()) return not_understood();
  if (starts) {
    jvm().begin_phase(name);
    return true;
  }

  Nanos wall{};
  if (collector == kCms) cpu_due_ = false;  // it has a "[Times" of its own
  const bool found =
      collector == kCms ? c.skip(": ") && c.seconds(wall) && c.skip("/") : c.skip(", ");
  if (!found || !c.seconds(wall) || !(c.at(" sec") || c.at("]"))) return not_understood();
  jvm().end_phase(name, prefix_.id, now, wall);
  return true;
}

// "[ParNew: 1664K->192K(1856K), 0.0025720 secs]" has a duration, and
// "[PSYoungGen: 16384K->2544K(18944K)]" has none. "AS" marks adaptive sizing under CMS.
bool Jdk8Parser::generation(Cursor& in) {
  Cursor c = in;
  c.skip("AS");
  const bool parallel_new = c.skip("ParNew");
  // Without PrintGCDetails, JDK 6 and older: "[ParNew 16993K->16425K(83008K), 0.0134287 secs]".
  if (parallel_new && record_ == nullptr && c.peek() == ' ' && is_digit(c.peek(1))) {
    return record(in = c, Heading::kGc);
  }
  if (!active()) return false;

  Collector& collector = run().info.collector;
  bool young = false;
  if (parallel_new || c.skip("DefNew")) {
    // Either works with either old generation, which settles it when it shows.
    run().suggest(parallel_new ? kCms : kSerial);
    push({.bracket = Bracket::kYoung});
    young = true;
  } else if (c.skip("PSYoungGen:")) {
    collector = kParallel;
    due_ = Due::kYoung;
    young = true;
  } else if (c.skip("ParOldGen:") || c.skip("PSOldGen:")) {
    due_ = Due::kOld;
  } else if (const bool meta = c.skip("Metaspace:"); meta || c.skip("CMS Perm") ||
                                                     c.skip("PSPermGen:") || c.skip("Perm:") ||
                                                     c.skip("Perm :")) {
    due_ = meta ? Due::kClassSpace : Due::kPermanent;
    in = c;
    return true;
  } else if (const bool cms = c.skip("CMS"); cms || c.skip("Tenured")) {
    // A tag of the program's, such as "[CMS]" or "[CMSServlet]".
    if (!prefix_.time.known() && (record_ == nullptr || c.at("]"))) return false;
    collector = cms ? kCms : kSerial;
    push({.bracket = Bracket::kOld});
  } else {
    return false;
  }
  if (record_ != nullptr) (young ? record_->signs.young : record_->signs.old) = true;
  in = c;
  return true;
}

// "[1 CMS-initial-mark: 91890K(131072K)]", "[1 CMS-remark: 1944412K(2097152K)]",
// "[YG occupancy: 438765 K (1922432 K)]"
bool Jdk8Parser::cms_occupancy(Cursor& in) {
  Cursor c = in;
  if (c.skip("1 ")) c.skip("AS");
  const bool initial = c.at("CMS-initial-mark: ");
  if (!initial && !c.at("CMS-remark: ") && !c.at("YG occupancy: ")) return false;
  // A full collection that finishes a cycle in the foreground has them inside "[CMS".
  if (inside(Bracket::kRecord)) {
    (initial ? record_->signs.initial_mark : record_->signs.remark) = true;
  }
  return skip_bracket(in) || not_understood();
}

// "[Times: user=0.01 sys=0.09, real=0.03 secs]"
bool Jdk8Parser::cpu_times(Cursor& in) {
  if (!active()) return false;
  const bool due = std::exchange(cpu_due_, false);
  CpuTimes cpu;
  if (!(in.skip("user=") && in.cpu_seconds(cpu.user) && in.skip(" sys=") &&
        in.cpu_seconds(cpu.system) && in.skip(", real=") && in.cpu_seconds(cpu.real) &&
        in.skip(" secs]"))) {
    // A kernel's accounting can step back, which makes a time negative.
    const bool is_negative = in.at("-");
    return (skip_bracket(in) && is_negative) || not_understood();
  }
  if (PauseDraft* held = jvm().assembler().held(); held != nullptr && due) held->pause.cpu = cpu;
  return true;
}

bool Jdk8Parser::other_bracket(Cursor& in) {
  if (!active()) return false;
  if (cms_occupancy(in)) return true;
  if (in.at("G1Ergonomics ")) {
    skip_bracket(in);
    return true;
  }
  if (g1_detail(in)) return true;
  if (const jdk8::KnownPhase* known = jdk8::find_phase(in)) {
    if (record_ == nullptr && !prefix_.time.known() && known->text == "Unloading") return false;
    in.advance(known->text.size());
    return phase(known->name);
  }
  return is_letter(in.peek()) && unknown_bracket(in);
}

// With a stamp, it is the JVM's. In a record, its figures must not be taken for the record's.
bool Jdk8Parser::unknown_bracket(Cursor& in) {
  const bool stamped = prefix_.time.known() && prefix_.sure && !prefix_.taken && indent_ == 0;
  if (depth_ == 0 && !stamped) return false;
  Cursor after = in;
  const bool whole = skip_bracket(after);
  const std::string_view text = in.rest().substr(0, in.left() - after.left());
  if (depth_ > 0 && (whole ? ends_like_phase(text) : stamped)) {
    Cursor c = nearby(in);
    const std::string_view name = jdk8::scan_name(c);
    in.advance(name.size());
    return phase(reading_.intern(name));
  }
  in = after;
  return depth_ == 0 ? not_understood(contains(text, "->") ? Unread::kPause : Unread::kDetail)
                     : whole;
}

// The lines after a G1 pause. JDK 6 has its sizes as "   [ 169M->162M(256M)]".
bool Jdk8Parser::g1_detail(Cursor& in) {
  if (depth_ > 0) return false;
  PauseDraft* held = jvm().assembler().held();
  if (in.skip("Eden: ")) {
    run().info.collector = kG1;
    // The figures of a pause whose opening is lost must not replace those of the one before.
    if (held != nullptr && (held->role != Role::kWhole || held->spaces[kEden].before)) {
      held = nullptr;
    }
    return jdk8::read_g1_sizes(in, held) || not_understood();
  }
  if (run().info.collector != kG1) return false;

  Cursor c = in;
  if (Occupancy heap; c.blanks() && scan_change(c, heap) && c.skip("]")) {
    if (held != nullptr && !held->pause.heap.after) held->pause.heap = heap;
    in = c;
    return true;
  }
  const bool has_lost_indent =
      held != nullptr &&
      (contains(nearby(in).rest(), " ms") || contains(nearby(in).rest(), " (ms):")) &&
      !prefix_.time.known();
  if ((indent_ < 2 && !has_lost_indent) || !is_upper(in.peek())) return false;
  if (held != nullptr && run().wants.phases) {
    jdk8::read_g1_phase(nearby(in), indent_, *held, reading_);
  }
  if (!skip_bracket(in)) pass_over(in);
  return true;
}

// "0.240: [SoftReference, 0 refs, 0.0001929 secs]", "717.792: [Rescan (parallel) , 0.1330457 secs]"
bool Jdk8Parser::phase(Name name) {
  Frame frame{.bracket = Bracket::kPhase, .name = name};
  if (record_ != nullptr && run().wants.phases) {
    const LineTime& own = prefix_.time;
    const LineTime& outer = record_->logged;
    if (own.uptime && outer.uptime) {
      frame.started = *own.uptime - *outer.uptime;
    } else if (own.wall && outer.wall) {
      frame.started = *own.wall - *outer.wall;
    }
    if (frame.started && !plausible(*frame.started)) frame.started.reset();
    record_->phases.begin(name.view());
  }
  push(frame);
  return true;
}

// ", 0.0026630 secs]" closes the innermost bracket. Shenandoah has ", 0.677 ms]".
bool Jdk8Parser::duration(Cursor& in) {
  Cursor c = in;
  Decimal number;
  Nanos length{};
  if (!c.skip(", ") || !c.decimal(number)) return false;
  if (c.skip(" secs]")) {
    if (depth_ == 0 && suspended_ > 0) {
      --suspended_;
    } else if (depth_ == 0) {
      // The JVM's durations have seven decimals or more, unlike most of a program's.
      if (number.places < 7) return false;
      if (!active()) lost_start_ = {.file = reading_.file(), .line = line_->number};
      // A file may start in the middle of a record, whose end is then one of its first lines.
      constexpr Count kFirstLines = 20;
      const bool is_at_start = line_->number <= kFirstLines && !cpu_due_ && active() &&
                               jvm().assembler().held() == nullptr;
      if (!not_understood(is_at_start ? Unread::kDetail : Unread::kPause)) return false;
    } else if (number.to_span<std::chrono::seconds>(length)) {
      close(length);
    } else {
      abandon(true);
    }
  } else if (record_ != nullptr && record_->is_shenandoah() && c.skip(" ms]") &&
             number.to_span<std::chrono::milliseconds>(length)) {
    close(length);
  } else {
    return false;
  }
  in = c;
  return true;
}

}  // namespace gcconv::hotspot
