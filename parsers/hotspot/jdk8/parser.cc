// The part of Jdk8Parser that takes lines, joins those that were broken, and finds their pieces.
#include "parsers/hotspot/jdk8/parser.h"

#include <utility>

#include "parsers/hotspot/jdk8/vocabulary.h"
#include "parsers/hotspot/jdk8/wrapped.h"
#include "parsers/hotspot/log_parsers.h"

namespace gcconv::hotspot {
namespace {

// Moves past one character, or past a number, so that its end is not taken for a stamp or a size.
// A date is still found after other digits.
void skip_unknown(Cursor& in) {
  if (!is_digit(in.peek())) return in.advance();
  do {
    in.advance();
  } while ((is_digit(in.peek()) && in.peek(4) != '-') ||
           ((in.peek() == '.' || in.peek() == ',') && is_digit(in.peek(1))));
}

// Whether nothing else was written into one of the lines that Jdk8Parser::tenuring reads.
bool is_only_tenuring(std::string_view text) {
  constexpr std::size_t kAgeLength = sizeof "- age   1:     195584 bytes,     195584 total" - 1;
  constexpr std::size_t kLongestThreshold = 72;
  const Cursor in(text);
  return in.at("- age ") ? text.size() == kAgeLength && text.back() == 'l'
                         : in.at("Desired survivor size ") && text.size() <= kLongestThreshold &&
                               text.back() == ')';
}

}  // namespace

bool Jdk8Parser::read(const Line& line) {
  if (!broken_.empty()) return read_after_broken(line);
  // Only G1's ages are kept, and the other collectors' can be half of a log's lines.
  if (inside(Bracket::kYoung) && is_only_tenuring(line.text)) return true;
  // Nearly every line ends in one of these.
  const bool is_whole =
      line.text.ends_with("] ") || line.text.ends_with("seconds") || line.text.ends_with("New");
  if (is_whole || !line.terminated || !jdk8::breaks_off(line.text, depth_ > 0)) {
    is_untouched_ = true;
    return read_whole(line);
  }
  jdk8::Prefix stamps;
  if (Cursor in(line.text); active() && jdk8::scan_prefix(in, true, stamps) &&
                            jvm().goes_back_at(stamps.time) &&
                            origin_.link->holds_back(Suspicion::kStepsBack))
    return false;
  broken_ = line.text;
  broken_line_ = line.number;
  return true;
}

bool Jdk8Parser::read_after_broken(const Line& line) {
  if (!jdk8::join_if_continued(broken_, line.text)) {
    read_unjoined();
    return read(line);
  }
  if (!line.terminated || !jdk8::breaks_off(broken_, depth_ > 0)) read_unjoined();
  return true;
}

void Jdk8Parser::read_unjoined() {
  if (broken_.empty()) return;
  const std::string text = std::exchange(broken_, {});
  const Line line{text, broken_line_};
  is_untouched_ = false;
  if (!read_whole(line)) read_among_other_text(line);
}

bool Jdk8Parser::read_whole(const Line& line) {
  line_ = &line;
  if (active()) run().line_number = line.number;
  Cursor in(line.text);
  skip_indent(in);
  if (in.done()) return false;

  if (jdk8::may_be_prefix(in) && jdk8::scan_prefix(in, true, prefix_)) {
    skip_indent(in);
    if ((steps_back() && holds_back(Suspicion::kStepsBack)) || in.done() || !piece(in)) {
      prefix_.clear();
      return false;
    }
  } else if (!piece(in) && !header(in)) {
    return false;
  }
  is_untouched_ = false;
  read_rest(in, true);
  end_line();
  return true;
}

bool Jdk8Parser::read_block(LineBlock& lines) { return read_until_foreign(*this, lines); }

bool Jdk8Parser::read_pieces(const Line& line) {
  is_untouched_ = true;
  return read_among_other_text(line);
}

bool Jdk8Parser::read_among_other_text(const Line& line) {
  line_ = &line;
  Cursor in(line.text);
  bool found = false;
  if (depth_ > 0 || jdk8::may_hold_piece(line.text)) {
    found = read_rest(in, true);
  } else if (active()) {
    // Other text can come between a stamp and its record.
    jdk8::scan_prefix(in, true, prefix_);
  }
  end_line();
  return found;
}

bool Jdk8Parser::read_rest(Cursor& in, bool at_boundary) {
  bool found = false;
  while (true) {
    skip_indent(in);
    if (in.done()) return found;
    const std::size_t left = in.left();
    if (jdk8::may_be_prefix(in) && jdk8::scan_prefix(in, at_boundary, prefix_)) {
      if (!prefix_.sure)
        lifetimes_.note_text_before_stamp(line_->text.substr(0, line_->text.size() - left));
      at_boundary = true;
      if (is_untouched_ && (in.at("[") || in.at("Total time")) && steps_back() &&
          holds_back(Suspicion::kStepsBack)) {
        prefix_.clear();
        return false;
      }
    } else if (piece(in)) {
      found = at_boundary = true;
      is_untouched_ = false;
    } else {
      at_boundary = false;
      skip_unknown(in);
    }
  }
}

void Jdk8Parser::skip_indent(Cursor& in) {
  const std::size_t left = in.left();
  in.blanks();
  indent_ = left - in.left();
}

void Jdk8Parser::end_line() {
  if (unread_ != Unread::kNothing) {
    run().unrecognized(*line_, std::exchange(unread_, Unread::kNothing) == Unread::kPause);
    run().report_unrecognized();
  }
  // A stamp that is surely the JVM's lasts for one more line, where it cannot show a restart.
  if (prefix_.takers == 0) return;
  if (!std::exchange(prefix_.sure, false) || !active() || !run().info.last.elapsed) prefix_.clear();
}

void Jdk8Parser::idle() {
  read_unjoined();
  if (active() && record_ == nullptr) jvm().assembler().idle();
}

void Jdk8Parser::finish() {
  read_unjoined();
  abandon();
  lifetimes_.finish();
  prefix_.clear();
  lost_start_.reset();
  suspended_ = 0;
  unread_ = Unread::kNothing;
}

std::unique_ptr<LineParser> make_jdk8_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<Jdk8Parser>(reading, origin);
}

}  // namespace gcconv::hotspot
