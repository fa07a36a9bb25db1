#include "parsers/art/logcat.h"

#include "model/time/dates.h"
#include "parsers/text/cursor.h"

namespace gcconv::art {
namespace {

// "I/zygote  ( 2116): "
std::optional<Count> scan_brief(Cursor in) {
  Count pid = 0;
  const bool is_brief = is_upper(in.peek()) && in.peek(1) == '/' && in.skip_past("(") &&
                        in.blanks() && in.integer(pid) && in.at("): ");
  return is_brief ? std::optional(pid) : std::nullopt;
}

// "2116  2128 I ", or from Android Studio "23118-23124 " or "2116-2128/"
std::optional<Count> scan_pid_and_thread(Cursor in) {
  Count pid = 0;
  Count thread = 0;
  if (!in.integer(pid)) return std::nullopt;
  const bool is_ids = in.skip("-") ? in.integer(thread)
                                   : in.blanks() && in.integer(thread) && in.skip(" ") &&
                                         is_upper(in.peek()) && in.peek(1) == ' ';
  return is_ids ? std::optional(pid) : std::nullopt;
}

// "01-13 01:50:11.578", perhaps with a year before it and " +0100" after.
bool scan_dated_prefix(Cursor in, YearlessClock& clock, LogcatPrefix& prefix) {
  const std::optional<WrittenDate> date =
      in.peek(2) == '-' || in.peek(4) == '-' ? scan_written_date(in.rest()) : std::nullopt;
  // An envelope's date has a T in it.
  if (!date || in.peek(sizeof "2026-03-14" - 1) == 'T') return false;
  in.advance(date->length);
  in.blanks();
  prefix.pid = scan_pid_and_thread(in);
  if (!prefix.pid) prefix.pid = scan_brief(in);
  if (!prefix.pid) return false;
  if (date->parts == WrittenDate::Parts::kAll) {
    prefix.time = {
        .wall = date->time, .zone = date->zone, .relative = date->time.time_since_epoch()};
  } else {
    prefix.time = {.relative = clock.reading_at(*date)};
  }
  return true;
}

}  // namespace

std::optional<LogcatPrefix> scan_logcat_prefix(std::string_view line, YearlessClock& clock) {
  Cursor in(line);
  LogcatPrefix prefix;
  if (!is_digit(in.peek()) || !scan_dated_prefix(in, clock, prefix))
    prefix.pid = scan_brief(Cursor(line));
  return prefix.pid ? std::optional(prefix) : std::nullopt;
}

}  // namespace gcconv::art
