#include "parsers/hotspot/unified/wrapped_lines.h"

#include <algorithm>

#include "parsers/hotspot/log_line.h"

namespace gcconv::hotspot {
namespace {

bool is_whole_record(std::string_view line) {
  if (contains(line, "Safepoint \"")) {
    Cursor in(line);
    return in.skip_past("Total: ") && contains(in.rest(), " ns");
  }
  if (contains(line, "Total time for which"))
    return contains(line, "took: ") && line.ends_with(" seconds");
  if (contains(line, "User=")) return contains(line, "Real=") && line.ends_with('s');
  if (contains(line, " Collection ("))
    return contains(line, ")->") &&
           (line.ends_with("%)") ? contains(line, "Garbage") : line.ends_with('s'));
  return ends_in_duration(line);
}

bool has_open_parenthesis(std::string_view line) {
  return std::ranges::count(line, '(') > std::ranges::count(line, ')');
}

// The program's own text may stand in front of each of the JVM's lines, or between them.
bool may_continue(std::string_view start, std::string_view rest) {
  if (std::ranges::count(start, '[') > std::ranges::count(start, ']')) return true;
  if (contains(rest, "][") || contains(rest, "] GC(") ||
      (contains(rest, "GC(") && contains(start, "GC(")))
    return false;
  if (!contains(start, "Pause ")) return true;
  if (has_open_parenthesis(start)) return !would_join_other_text(start, rest);
  // Outside its parentheses, a pause's line has no word in small letters.
  std::string_view before = rest.substr(0, rest.find('('));
  if (before.ends_with("ms")) before.remove_suffix(2);
  if (!before.empty() && is_lower(before.front()) && !is_letter(start.back())) return false;
  return !has_word_in_small_letters(before);
}

// "Pause Initial" and "Mark", or "Concurrent" and "Abortable Preclean"
bool continues_name(std::string_view start, std::string_view rest) {
  const auto is_last_word = [&](std::string_view word) { return start.ends_with(word); };
  return contains(start, "GC(") && is_upper(rest.front()) &&
         std::ranges::any_of(words(" Pause", " Initial", " Init", " Final", " Concurrent"),
                             is_last_word) &&
         std::ranges::all_of(rest,
                             [](char c) { return is_letter(c) || contains(" ().1", {&c, 1}); });
}

}  // namespace

std::string_view WrappedLines::add(std::string_view line) {
  constexpr int kMostParts = 5;
  constexpr std::size_t kLongestLine = 1024;
  Cursor in(trim_end(line));
  in.blanks();
  if (in.at("[") && line.size() < kLongestLine) {
    start_with(line);  // it may have been broken inside its decorators
    return {};
  }
  if (parts_ == 0 || parts_ == kMostParts || in.done() || text_.size() + in.left() > kLongestLine ||
      is_whole_record(trim_end(text_)) || !may_continue(text_, in.rest())) {
    parts_ = 0;
    return {};
  }
  ++parts_;
  // The line that starts a pause has no figures, but a pause's figures may still follow.
  const bool is_in_cause = contains(text_, "Pause ") && has_open_parenthesis(text_);
  const bool ends_name = continues_name(trim_end(text_), in.rest());
  // The words of a pause's name start with capitals.
  const bool is_mid_word =
      is_lower(in.peek()) && is_letter(text_.back()) && contains(text_, "Pause ");
  if (!is_mid_word && !is_broken_figure(text_, in.rest()) && !text_.ends_with(' ')) text_ += ' ';
  text_ += in.rest();
  const bool ends_cause = is_in_cause && text_.ends_with(')') && !has_open_parenthesis(text_);
  return ends_cause || ends_name || is_whole_record(text_) ? text_ : std::string_view();
}

}  // namespace gcconv::hotspot
