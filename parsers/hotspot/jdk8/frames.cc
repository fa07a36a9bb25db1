// The part of Jdk8Parser that keeps the stack of open brackets.
#include <utility>

#include "parsers/hotspot/jdk8/parser.h"

namespace gcconv::hotspot {
namespace {

using jdk8::Heading;
using jdk8::Record;

// Only CMS's remark has another record inside it. Without causes and details, it is a bare "[GC".
bool can_hold_record(const Record& outer) {
  return outer.heading == Heading::kGc && !outer.heap.after && !outer.signs.young &&
         !outer.signs.initial_mark && (outer.signs.remark || outer.cause.empty());
}

}  // namespace

Record& Jdk8Parser::open_record(Heading heading) {
  const Stamp start = take_stamp(heading == Heading::kShenandoahPhase ? jdk8::Stamped::kOther
                                                                      : jdk8::Stamped::kPause);
  const bool nests = record_ == &outer_ && depth_ == 1 && !has_nested_ && can_hold_record(outer_) &&
                     (heading == Heading::kGc || heading == Heading::kFullGc);
  if (!nests) {
    // CMS's precleaning yields to a pause in mid-bracket.
    if (record_ == nullptr && depth_ > 0) suspended_ = depth_;
    if (depth_ > 0) abandon(true);
    jvm().assembler().settle();
  }
  due_ = Due::kNone;
  frames_[depth_++].bracket = Bracket::kRecord;

  record_ = nests ? &nested_ : &outer_;
  record_->clear_content();
  record_->heading = heading;
  record_->start = start;
  record_->logged = prefix_.time;
  record_->id = prefix_.id;
  record_->where = run().position();
  return *record_;
}

void Jdk8Parser::push(const Frame& frame) {
  if (depth_ == kMaxDepth) abandon(true);
  frames_[depth_++] = frame;
}

void Jdk8Parser::close(Nanos duration) {
  due_ = Due::kNone;
  const Frame& frame = frames_[--depth_];
  if (frame.bracket == Bracket::kRecord) return close_record(duration);
  if (frame.bracket != Bracket::kPhase || record_ == nullptr || !run().wants.phases) return;
  record_->phases.end({.name = frame.name,
                       .start = frame.started ? record_->start.shifted(*frame.started) : Stamp{},
                       .duration = duration});
}

void Jdk8Parser::close_record(Nanos duration) {
  Record& closed = *record_;
  closed.duration = duration;
  // An envelope is stamped when the line is whole, which is at the end of the pause.
  if (!closed.logged.known() && origin_.time.known()) {
    closed.start = lifetimes_.stamp({}).shifted(-duration);
  }
  if (&closed == &nested_) {
    has_nested_ = true;
    record_ = &outer_;
    return;
  }
  record_ = nullptr;
  cpu_due_ = true;
  jvm().end_record(outer_, std::exchange(has_nested_, false) ? &nested_ : nullptr);
}

void Jdk8Parser::abandon(bool in_mid_run) {
  depth_ = 0;
  due_ = Due::kNone;
  if (std::exchange(record_, nullptr) == nullptr) return;
  jvm().abandon(outer_, in_mid_run);
  // What seemed to be nested may simply be the record after a cut one.
  if (std::exchange(has_nested_, false)) jvm().end_record(nested_, nullptr);
}

}  // namespace gcconv::hotspot
