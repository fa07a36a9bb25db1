#include "parsers/text/envelope.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <simdjson.h>

#include <utility>

#include "model/records/calendar.h"
#include "parsers/text/cursor.h"
#include "parsers/text/lines.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

bool is_name_part(char c) {
  return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
}

// Removes sequences such as "\e[36m" and "\e[K". `store` must not be what `text` points into.
bool remove_colours(std::string_view& text, std::string& store) {
  if (!contains(text, "\x1b[")) return false;
  static const RE2 kColour(R"(\x1b\[[0-9;?]*[A-Za-z])", RE2::Latin1);
  store = text;
  if (RE2::GlobalReplace(&store, kColour, "") == 0) return false;
  text = store;
  return true;
}

bool scan_time(Cursor& in, LineTime& time) {
  const std::optional<DateTime> date = scan_date_time(in.rest());
  if (!date) return false;
  if (date->zone) {
    time = {.wall = date->time, .zone = *date->zone};
  } else {
    time = {.relative = date->time.time_since_epoch()};
  }
  in.advance(date->length);
  return true;
}

// kubectl logs --prefix: "[pod/web-7d4b9/app] "
bool open_kubectl(Enveloped& found) {
  Cursor in(found.text);
  if (!in.skip("[pod/")) return false;
  std::string_view pod_and_container;
  if (!in.until(']', pod_and_container) || !(in.skip(" ") || in.done())) return false;
  found.label = pod_and_container;
  found.text = in.rest();
  return true;
}

// Tanuki's service wrapper: "INFO   | jvm 1    | 2026/03/14 03:11:58 | "
bool open_wrapper(Enveloped& found) {
  Cursor in(found.text);
  Count launch = 0;
  if (in.take_while(is_upper).empty() || !in.blanks() || !in.skip("| jvm ") ||
      !in.integer(launch) || !in.blanks() || !in.skip("|")) {
    return false;
  }
  // The wrapper can be set to show a thread name and a date.
  if (Cursor thread = in; thread.skip(" main") && thread.blanks() && thread.skip("|")) in = thread;
  if (Cursor date = in; date.skip(" ") && scan_time(date, found.time) && date.skip(" |")) in = date;
  in.skip(" ");
  found.text = in.rest();
  return true;
}

// Compose: "web-1  | "
bool open_compose(Enveloped& found) {
  Cursor in(found.text);
  const std::string_view service =
      in.take_while([](char c) { return is_name_part(c) || c == '@'; });
  if (service.empty() || !in.at(" ") || !in.blanks() || !in.skip("|") ||
      !(in.skip(" ") || in.done())) {
    return false;
  }
  found.label = service;
  found.text = in.rest();
  found.doubtful = true;
  return true;
}

// What follows the date in syslog and the journal: "host1 java[4121]: "
bool open_host_and_program(Cursor in, Enveloped& found) {
  const std::string_view host = in.take_while(is_name_part);
  if (host.empty() || !in.skip(" ")) return false;
  if (in.take_while([](char c) { return is_name_part(c) || c == '/' || c == '@'; }).empty()) {
    return false;
  }
  Count pid = 0;
  const bool has_pid = in.skip("[");
  if (has_pid && !(in.integer(pid) && in.skip("]"))) return false;
  if (!in.skip(":") || !(in.skip(" ") || in.done())) return false;
  found.label = host;
  if (has_pid) found.pid = pid;
  found.text = in.rest();
  return true;
}

// "Mar 14 03:11:58" or "Mar  4 03:11:58.123456", as the time since New Year.
bool scan_syslog_date(Cursor& in, Nanos& since_new_year) {
  constexpr std::string_view kMonths = "JanFebMarAprMayJunJulAugSepOctNovDec";
  constexpr std::array kDaysBefore{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  const std::size_t month = in.peek(3) == ' ' ? kMonths.find(in.rest().substr(0, 3)) : 1;
  if (month == std::string_view::npos || month % 3 != 0) return false;
  in.advance(3);
  Count day = 0;
  Count hour = 0;
  Count minute = 0;
  Nanos seconds{};
  if (!(in.blanks() && in.integer(day) && in.skip(" ") && in.integer(hour) && in.skip(":") &&
        in.integer(minute) && in.skip(":") && in.seconds(seconds)) ||
      day > 31 || hour > 23 || minute > 59 || seconds > 61s) {
    return false;
  }
  since_new_year =
      std::chrono::days(kDaysBefore[month / 3] + day) + hour * 1h + minute * 1min + seconds;
  return true;
}

// journalctl -o json: {"__REALTIME_TIMESTAMP":"1773457918123456","_HOSTNAME":"host1","_PID":"4121",
// "MESSAGE":"..."}
bool open_journal_entry(simdjson::dom::element entry, Enveloped& found) {
  const auto text_of = [&](std::string_view key) {
    std::string_view text;
    return entry[key].get(text) == simdjson::SUCCESS ? text : std::string_view();
  };
  if (text_of("MESSAGE").empty()) return false;
  found.text = text_of("MESSAGE");
  found.label = text_of("_HOSTNAME");
  Count number = 0;
  if (Cursor(text_of("_PID")).integer(number)) found.pid = number;
  if (Cursor(text_of("__REALTIME_TIMESTAMP")).integer(number) &&
      number < kMaxWallTime.time_since_epoch() / 1us) {
    found.time.wall = WallTime(number * 1us);
  }
  return true;
}

}  // namespace

struct Envelopes::Json {
  simdjson::dom::parser parser;
};

Envelopes::Envelopes() = default;
Envelopes::~Envelopes() = default;

std::optional<Enveloped> Envelopes::open(std::string_view line) {
  Enveloped found{.text = line};
  bool opened = open_json(found);
  if (!opened) {
    opened = remove_colours(found.text, uncoloured_[0]);
    opened |=
        open_kubectl(found) || open_wrapper(found) || open_syslog(found) || open_compose(found);
    opened |= open_timestamped(found);
  }
  if (!opened) return std::nullopt;
  remove_colours(found.text, uncoloured_[1]);
  return found;
}

// Docker: {"log":"[0.008s][info][gc] Using G1\n","stream":"stdout","time":"2026-03-14T03:11:58.1Z"}
bool Envelopes::open_json(Enveloped& found) {
  if (!found.text.starts_with('{')) return false;
  if (!json_) json_ = std::make_unique<Json>();
  simdjson::dom::element entry;
  std::string_view text;
  if (json_->parser.parse(found.text.data(), found.text.size(), false).get(entry) !=
      simdjson::SUCCESS) {
    found.broken = found.text.starts_with("{\"log\":");
    return found.broken;
  }
  if (entry["log"].get(text) != simdjson::SUCCESS) return open_journal_entry(entry, found);
  if (std::string_view date; entry["time"].get(date) == simdjson::SUCCESS) {
    Cursor in(date);
    scan_time(in, found.time);
  }
  // Log shippers pass the same entry on, without the newline and with the pod's name.
  const bool shipped = entry["kubernetes"]["pod_name"].get(found.label) == simdjson::SUCCESS;
  std::string_view stream;
  const bool from_stderr = entry["stream"].get(stream) == simdjson::SUCCESS && stream == "stderr";
  const bool is_last = text.ends_with('\n') || shipped || stream.empty();
  while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
  found.text = text;
  join_parts(found, from_stderr, is_last);
  return true;
}

// CRI: "2026-03-14T03:11:58.123456789Z stdout F ", where P marks a part of a line.
// kubectl and docker with --timestamps: the date alone. Syslog: the date, a host and a program.
bool Envelopes::open_timestamped(Enveloped& found) {
  Cursor in(found.text);
  LineTime time;
  if (!scan_time(in, time) || !time.wall || !(in.skip(" ") || in.done())) return false;
  found.time = time;
  const bool from_stderr = in.at("stderr ");
  if (Cursor cri = in;
      (cri.skip("stdout ") || cri.skip("stderr ")) && (cri.at("F") || cri.at("P"))) {
    const bool is_last = cri.at("F");
    cri.advance();
    cri.skip(" ");
    found.text = cri.rest();
    join_parts(found, from_stderr, is_last);
  } else if (!found.label.empty() || !open_host_and_program(in, found)) {
    found.text = in.rest();
  }
  return true;
}

// "Mar 14 03:11:58 host1 java[4121]: "
bool Envelopes::open_syslog(Enveloped& found) {
  Cursor in(found.text);
  Nanos date{};
  if (!scan_syslog_date(in, date) || !in.skip(" ") || !open_host_and_program(in, found)) {
    return false;
  }
  constexpr Nanos kYear = std::chrono::days(365);
  if (date + kYear / 2 < syslog_latest_ && syslog_years_ < kMaxElapsed) syslog_years_ += kYear;
  syslog_latest_ = date;
  found.time = {.relative = syslog_years_ + date};
  return true;
}

void Envelopes::join_parts(Enveloped& found, bool from_stderr, bool is_last) {
  std::string& parts = parts_[from_stderr ? 1 : 0];
  if (is_last && parts.empty()) return;
  if (parts.size() + found.text.size() > kMaxLineLength) {
    throw InputError(
        fmt::format("a line in parts is longer than the limit of {} MiB; the rest was not read",
                    kMaxLineLength / kMiB));
  }
  parts += found.text;
  found.pending = !is_last;
  if (is_last) {
    joined_ = std::exchange(parts, {});
    found.text = joined_;
  }
}

std::string Envelopes::take_unfinished() {
  return std::exchange(parts_[parts_[0].empty() ? 1 : 0], {});
}

}  // namespace gcconv
