// The scanners that both log parsers use.
#pragma once

#include <algorithm>
#include <optional>

#include "model/records/records.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/text/cursor.h"
#include "parsers/text/line_parser.h"

namespace gcconv::hotspot {

// "33M->31M(40M)", "9216K(9216K)->1024K(9216K)" or "0.0B->2048.0K".
inline bool scan_change(Cursor& in, Occupancy& sizes) {
  Cursor c = in;
  Bytes before = 0;
  Bytes after = 0;
  Bytes committed = 0;
  if (!c.size(before)) return false;
  if (c.skip("(") && !(c.size(committed) && c.skip(")"))) return false;
  if (!c.skip("->") || !c.size(after)) return false;
  const bool has_committed = c.skip("(");
  if (has_committed && !(c.size(committed) && c.skip(")"))) return false;
  sizes.before = before;
  sizes.after = after;
  sizes.committed = has_committed ? std::optional(committed) : std::nullopt;
  in = c;
  return true;
}

// What follows "Total time for which application threads were stopped: " on JDK 6 to 12:
// "0.0265736 seconds, Stopping threads took: 0.0264316 seconds". The second part came with 7u76.
inline bool scan_stopped_time(Cursor& in, Safepoint& safepoint) {
  if (!in.seconds(safepoint.duration) || !in.skip(" seconds")) return false;
  Nanos reaching{};
  if (in.skip(", Stopping threads took: ") && in.seconds(reaching) && in.skip(" seconds")) {
    safepoint.time_to_safepoint = reaching;
  }
  return true;
}

// What follows "- age" in a tenuring distribution: "   1:    2093880 bytes,    2093880 total".
inline bool scan_age(Cursor in, std::string_view& age, Bytes& bytes) {
  return in.blanks() && in.until(':', age) && age.size() <= 2 && in.blanks() && in.integer(bytes) &&
         in.at(" bytes");
}

// For a line that was broken inside parentheses. The program's own text may have broken it, and
// must not become part of a cause.
inline bool would_join_other_text(std::string_view start, std::string_view rest) {
  const std::size_t open = start.rfind('(');
  if (open == std::string_view::npos || contains(start.substr(open), ")")) return false;
  const auto is_of_cause = [](char c) {
    return is_letter(c) || is_digit(c) || contains(" (-.:_%", {&c, 1});
  };
  return !std::ranges::all_of(start.substr(open), is_of_cause) ||
         !std::ranges::all_of(rest.substr(0, rest.find(')')), is_of_cause);
}

// Apart from the first word. The JVM's names for pauses have none, unlike a program's sentences.
inline bool has_word_in_small_letters(std::string_view text) {
  const auto starts_one = [](char a, char b) { return a == ' ' && is_lower(b); };
  return std::ranges::adjacent_find(text, starts_one) != text.end();
}

// Whether a duration at the end has the JVM's three decimals, which a program's own "12ms" lacks.
inline bool ends_in_duration(std::string_view text) {
  if (!text.ends_with("ms")) return false;
  text = trim_end(text.substr(0, text.size() - 2));
  return text.size() > 4 && is_digit(text.back()) &&
         contains(".,", text.substr(text.size() - 4, 1));
}

// Whether a line was broken inside a figure such as "280097K->13121K(306688K)" or "0.0318359",
// where it had no blank.
inline bool is_broken_figure(std::string_view before, std::string_view after) {
  if (before.empty() || after.empty()) return false;
  const char last = before.back();
  const char next = after.front();
  if (is_digit(last)) return is_digit(next) || contains(".KMGB", {&next, 1});
  if (contains("KMG", {&last, 1}) && before.size() > 1 && is_digit(before[before.size() - 2]))
    return contains("-()", {&next, 1});
  return contains(".->(=", {&last, 1}) && (is_digit(next) || next == '>');
}

}  // namespace gcconv::hotspot
