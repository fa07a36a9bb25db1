// The part of Jdk8Parser that reads the pieces of a line that open no bracket.
#include <algorithm>
#include <utility>

#include "parsers/hotspot/jdk8/g1_details.h"
#include "parsers/hotspot/jdk8/parser.h"
#include "parsers/hotspot/jdk8/vocabulary.h"

namespace gcconv::hotspot {
namespace {

using jdk8::Heading;

}  // namespace

bool Jdk8Parser::piece(Cursor& in) {
  switch (in.peek()) {
    case '[':
      return bracket(in);
    case ',':
      return duration(in);
    case '(':
      return marker(in);
    case '-':
      return tenuring(in) || dashes(in);
    case ':':
      // "[ParNew: 1664K->192K(1856K)", where the line can break before the colon.
      if (Cursor c = in;
          (inside(Bracket::kYoung) || inside(Bracket::kOld)) && c.skip(": ") && sizes(c)) {
        in = c;
        usual_end_of_record(in);
        return true;
      }
      return false;
    default:
      return is_digit(in.peek()) ? sizes(in) || shenandoah_heap(in) : words(in);
  }
}

// ", 0.0025720 secs] 24637K->23030K(48960K), 0.0026630 secs]", after a generation's
// sizes. read_rest() would take the same pieces, but only after trying what else each could be.
void Jdk8Parser::usual_end_of_record(Cursor& in) {
  if (!duration(in)) return;
  Cursor c = in;
  if (!c.skip(" ") || jdk8::may_be_prefix(c) || !is_digit(c.peek()) || !sizes(c)) return;
  in = c;
  duration(in);
}

bool Jdk8Parser::words(Cursor& in) {
  if (in.rest().starts_with(jdk8::kStopped)) return stopped_time(in);
  if (in.at("Java HotSpot") || in.at("OpenJDK ")) return header(in);
  if (!active()) return false;
  if (in.at("Desired survivor size ")) return tenuring(in);
  // "0.073: Application time: 0.0170944 seconds"
  if (in.skip("Application time: ")) {
    take_stamp();
    prefix_.take();
    pass_over(in);
    return true;
  }
  if (shenandoah_words(in)) return true;

  if (in.left() + indent_ != line_->text.size()) return false;
  const bool is_of_heap = jvm().assembler().read_heap_printout(in.rest());
  const jdk8::Aside* aside = jdk8::find_aside(in);
  if (aside == nullptr) {
    if (is_of_heap) in.advance(in.left());
    return is_of_heap;
  }
  if (aside->collector.known()) run().info.collector = aside->collector;
  in.advance(aside->start.size());
  pass_over(in);
  return true;
}

// Skips the rest of a line of known text, unless something else was written into it.
void Jdk8Parser::pass_over(Cursor& in) {
  const std::string_view rest = in.rest();
  if (rest.size() <= jdk8::kLongestPiece && !jdk8::may_hold_piece(rest) &&
      !trim_end(rest).ends_with("s]"))
    in.advance(rest.size());
}

bool Jdk8Parser::header(Cursor& in) {
  const std::string_view start = jdk8::nearby(in).rest();
  const std::optional<jdk8::Rotation> rotation = jdk8::find_rotation(start);
  const std::optional<std::string_view> version = jdk8::find_version(start);
  if ((version || (rotation && rotation->created)) && holds_back(Suspicion::kHeader)) {
    in.advance(in.left());
    return true;
  }
  if (rotation) {
    lifetimes_.rotation(*rotation);
  } else if (in.at("CommandLine flags: -XX:")) {
    lifetimes_.flags(in.rest(), line_->number);
  } else if (active() && in.at("Memory: ") && contains(start, " page, physical ")) {
    lifetimes_.memory(start, line_->number);
  } else if (version) {
    abandon();
    lifetimes_.version(*version);
  } else {
    return false;
  }
  prefix_.clear();
  run().line_number = line_->number;
  in.advance(in.left());
  return true;
}

Stamp Jdk8Parser::take_stamp(jdk8::Stamped what) {
  lifetimes_.mend_glued_uptime(prefix_);
  if (lifetimes_.restarted_by(prefix_.time, what)) {
    abandon();
    lifetimes_.restart();
  }
  const Stamp stamp = lifetimes_.stamp(prefix_.time);
  run().date_on_line = prefix_.time.wall ? prefix_.latest_date.text() : std::string_view();
  run().line_number = line_->number;
  if (lost_start_) run().cut_off("the first record", *std::exchange(lost_start_, std::nullopt));
  return stamp;
}

bool Jdk8Parser::not_understood(Unread what) {
  if (active()) unread_ = std::max(unread_, what);
  return active();
}

// "0.060: Total time for which application threads were stopped: 0.0027913 seconds, Stopping
//  threads took: 0.0000236 seconds". The stamp is the end, and JDK 6 has none.
bool Jdk8Parser::stopped_time(Cursor& in) {
  // Behind other text, and before any JDK 8 record, it may well be a unified log's.
  if (!active() && !prefix_.time.known() && in.left() != line_->text.size()) return false;
  in.advance(jdk8::kStopped.size());
  const Stamp end = take_stamp();
  prefix_.take();
  Safepoint stop;
  if (!scan_stopped_time(in, stop)) return not_understood();
  jvm().assembler().safepoint(stop, end);
  return true;
}

// "Desired survivor size 98304 bytes, new threshold 1 (max 6)"
// "- age   1:     195584 bytes,     195584 total"
bool Jdk8Parser::tenuring(Cursor& in) {
  if (!active()) return false;
  const bool is_g1 = record_ != nullptr && record_->heading == Heading::kG1Pause;
  if (in.skip("Desired survivor size ")) {
    if (is_g1) jdk8::read_g1_tenuring(in, *record_, run());
  } else if (in.skip("- age ")) {
    if (is_g1) jdk8::read_g1_age(jdk8::nearby(in), *record_, run());
  } else {
    return false;
  }
  pass_over(in);
  return true;
}

// "Trigger: Handle Allocation Failure", "Cancelling GC: Upgrade To Full GC"
bool Jdk8Parser::shenandoah_words(Cursor& in) {
  if (run().info.collector != kShenandoah) return false;
  if (in.at("Trigger: ")) {
    in.skip("Trigger");
    jvm().shenandoah().trigger(jdk8::nearby(in).rest());
  } else if (in.skip("Cancelling GC: Upgrade To Full") ||
             in.skip("Cancelling concurrent GC: Upgrade To Full")) {
    jvm().shenandoah().upgraded_to_full();
  } else {
    return false;
  }
  pass_over(in);
  return true;
}

// Of all collectors' printouts of the heap, only this one's has a line that starts with a size.
bool Jdk8Parser::shenandoah_heap(Cursor& in) {
  if (!active() || run().info.collector != kShenandoah ||
      !jvm().assembler().read_heap_printout(in.rest()))
    return false;
  in.advance(in.left());
  return true;
}

// Where the next "1664K->192K(1856K)" of the open record belongs. A phase's sizes have no place.
Occupancy* Jdk8Parser::place_for_sizes() const {
  if (record_ == nullptr) return nullptr;
  if (due_ == Due::kClassSpace || due_ == Due::kPermanent) return &record_->metaspace;
  if (due_ == Due::kYoung || (due_ == Due::kNone && inside(Bracket::kYoung))) {
    return &record_->young;
  }
  if (due_ == Due::kOld || inside(Bracket::kOld)) return &record_->old;
  return inside(Bracket::kRecord) ? &record_->heap : nullptr;
}

bool Jdk8Parser::sizes(Cursor& in) {
  if (depth_ == 0 && due_ == Due::kNone) return false;
  Occupancy unplaced;
  Occupancy* place = place_for_sizes();
  Occupancy& found = place != nullptr ? *place : unplaced;
  if (!scan_change(in, found)) return occupancy(in);

  const Due due = std::exchange(due_, Due::kNone);
  if (due == Due::kNone) return true;
  if (due == Due::kClassSpace) found.committed.reset();  // the figure is reserved space
  if (record_ == nullptr && (due == Due::kClassSpace || due == Due::kPermanent)) {
    jvm().metaspace(found);
  }
  in.skip("]");
  return true;
}

// "33732K(64512K)", in CMS's initial mark and remark, which free nothing.
bool Jdk8Parser::occupancy(Cursor& in) {
  Cursor c = in;
  Bytes used = 0;
  Bytes committed = 0;
  if (!(inside(Bracket::kRecord) && record_->heading == Heading::kGc && c.size(used) &&
        c.skip("(") && c.size(committed) && c.skip(")") && !c.at("-") && !c.done())) {
    return false;
  }
  record_->heap = {.before = used, .after = used, .committed = committed};
  record_->signs.occupancy = true;
  in = c;
  return true;
}

// "[GC pause (young) (initial-mark) (to-space exhausted)", "[ParNew (promotion failed)",
// "[CMS (concurrent mode failure)". JDK 6 has "(partial)" and "(to-space overflow)".
bool Jdk8Parser::marker(Cursor& in) {
  if (record_ == nullptr) return false;
  jdk8::Signs& signs = record_->signs;
  if (in.skip("(mixed)") || in.skip("(partial)")) {
    signs.mixed = true;
  } else if (in.skip("(initial-mark)")) {
    signs.initial_mark = true;
  } else if (in.skip("(to-space exhausted)") || in.skip("(to-space overflow)")) {
    signs.failure = Failure::kEvacuation;
  } else if (in.skip("(promotion failed)")) {
    signs.failure = Failure::kPromotion;
  } else if (in.skip("(concurrent mode failure)")) {
    signs.failure = Failure::kConcurrentMode;
  } else {
    return in.skip("(young)") || in.skip("(concurrent mode interrupted)");
  }
  return true;
}

// "[GC-- [PSYoungGen: " and "[GC pause (young)-- 47M->47M(48M)": survivors found no room.
bool Jdk8Parser::dashes(Cursor& in) {
  if (!inside(Bracket::kRecord) || !in.at("--")) return false;
  Cursor c = in;
  // A longer row is a rule in a table.
  if (c.take_while([](char dash) { return dash == '-'; }).size() == 2) {
    c.blanks();
    if (!(c.done() || c.at("[PS") || c.at(",") || is_digit(c.peek()))) return false;
    record_->signs.failure =
        record_->heading == Heading::kG1Pause ? Failure::kEvacuation : Failure::kPromotion;
  }
  in = c;
  return true;
}

}  // namespace gcconv::hotspot
