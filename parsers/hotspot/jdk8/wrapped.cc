#include "parsers/hotspot/jdk8/wrapped.h"

#include "model/time/dates.h"
#include "parsers/hotspot/jdk8/prefix.h"
#include "parsers/hotspot/jdk8/vocabulary.h"
#include "parsers/hotspot/log_line.h"

namespace gcconv::hotspot::jdk8 {
namespace {

// What follows the last `open`, if `close` does not. Otherwise empty.
std::string_view left_open(std::string_view text, char open, char close) {
  const std::size_t at = text.rfind(open);
  return at == std::string_view::npos || text.find(close, at) != std::string_view::npos
             ? std::string_view()
             : text.substr(at);
}

// ",", ", 0.0318359", ", 0.0318359 secs" or "280097K->13"
bool ends_in_figure(std::string_view text) {
  if (text.ends_with(" secs") || text.ends_with(',') || text.ends_with("->")) return true;
  const std::size_t blank = text.rfind(' ');
  if (blank == std::string_view::npos || blank == 0 || !is_digit(text[blank + 1])) return false;
  const std::string_view word = text.substr(blank + 1);
  return contains(word, "K") ? !word.ends_with(')')
                             : text[blank - 1] == ',' && !word.ends_with(':');
}

// As opposed to a line in an envelope, or a program's line that quotes the JVM.
bool starts_as_record(std::string_view line, bool in_record) {
  Cursor in(line);
  in.blanks();
  if (in_record && !scan_date_time(in.rest()))
    return is_digit(in.peek()) || is_lower(in.peek()) || contains(":,[(", in.rest().substr(0, 1));
  Prefix prefix;
  return in.at("[GC") || in.at("[Full") || in.at("[Times:") || in.at("[Eden:") || in.at("[CMS-") ||
         in.at("Total time for which") || scan_prefix(in, true, prefix);
}

}  // namespace

bool breaks_off(std::string_view line, bool in_record) {
  line = trim_end(line);
  if (line.empty() || line.back() == ']' || line.ends_with(" seconds") ||
      line.size() > kLongestPiece || !starts_as_record(line, in_record))
    return false;
  const std::string_view bracket = left_open(line, '[', ']');
  if (bracket == "[Full" || bracket == "[GC" || bracket.starts_with("[Times:") ||
      bracket.starts_with("[Eden:") || bracket.starts_with("[G1Ergonomics") ||
      bracket.starts_with("[CMS-concurrent-") || contains(line, "Total time for which")) {
    return true;
  }
  if (!in_record && !contains(line, "[GC ") && !contains(line, "[Full GC")) return false;
  return line.ends_with(':') || ends_in_figure(line) || !left_open(line, '(', ')').empty();
}

bool join_if_continued(std::string& broken, std::string_view next) {
  Cursor in(next);
  in.blanks();
  Prefix prefix;
  if (Cursor stamp = in; in.done() || in.at("[") || scan_prefix(stamp, true, prefix)) return false;
  if (would_join_other_text(broken, in.rest())) return false;
  // The JVM's own printouts follow a bare "[GC".
  if (trim_end(broken).ends_with("[GC") && !is_lower(in.peek()) && !in.at("(")) return false;
  if (trim_end(broken).ends_with(':') && !is_digit(in.peek()) && !is_lower(in.peek()) &&
      !in.at("#"))
    return false;
  if (!broken.ends_with(' ') && !is_broken_figure(broken, in.rest())) broken += ' ';
  broken += in.rest();
  return true;
}

}  // namespace gcconv::hotspot::jdk8
