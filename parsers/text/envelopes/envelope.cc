#include "parsers/text/envelopes/envelope.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "model/time/dates.h"

namespace gcconv {
namespace {

bool scan_time(Cursor& in, LineTime& time) {
  const std::optional<DateTime> date = scan_date_time(in.rest());
  if (!date) return false;
  time = {.wall = date->time, .zone = date->zone};
  in.advance(date->length);
  return true;
}

bool is_name_part(char c) {
  return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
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
  const std::string_view program =
      in.take_while([](char c) { return is_name_part(c) || c == '/' || c == '@'; });
  if (program.empty() || (!is_letter(program.front()) && contains(program, ".")))
    return false;  // "0.169: " is an uptime
  Count pid = 0;
  const bool has_pid = in.skip("[");
  if (has_pid && !(in.integer(pid) && in.skip("]"))) return false;
  if (!in.skip(":") || !(in.skip(" ") || in.done())) return false;
  // Docker's daemon logs for all its containers, with their ids for the program and its own pid.
  constexpr std::size_t kContainerIdLength = 12;
  const bool is_container = program.size() == kContainerIdLength &&
                            program.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  found.label = is_container ? program : host;
  found.program = is_container ? host : program;
  if (has_pid && !is_container) found.pid = pid;
  found.text = in.rest();
  return true;
}

// RFC 5424: "<14>1 2026-03-14T03:11:58.123Z host1 java 4121 - - "
bool open_syslog_protocol(Enveloped& found) {
  Cursor in(found.text);
  Count number = 0;
  Enveloped opened;
  std::string_view process;
  std::string_view message_id;
  if (!(in.skip("<") && in.integer(number) && in.skip(">1 ") && scan_time(in, opened.time) &&
        in.skip(" ") && in.until(' ', opened.label) && in.until(' ', opened.program) &&
        in.until(' ', process) && in.until(' ', message_id) &&
        (in.skip("- ") || in.skip_past("] ")))) {
    return false;
  }
  if (Cursor(process).integer(number)) opened.pid = number;
  opened.text = in.rest();
  found = opened;
  return true;
}

// What follows the date in logcli's output: `{app="web", pod="web-1"} `. Labels that all lines
// share are left out, so there may be none.
bool open_labels(Cursor in, Enveloped& found, std::string& values) {
  if (!in.skip("{")) return false;
  values.clear();
  std::string_view pod;
  std::string_view first;
  while (!in.skip("}")) {
    const std::string_view name = in.take_while(is_name_part);
    std::string_view value;
    if (name.empty() || !in.skip("=\"") || !in.until('"', value)) return false;
    in.skip(", ");
    if (name == "pod") pod = value;
    // These can differ between the lines of one process.
    if (name.ends_with("level") || name == "stream") continue;
    if (first.empty()) first = value;
    values.append(value).append(" ");
  }
  found.program = values;
  found.label = pod.empty() ? first : pod;
  // The labels are padded to one width, which loses the line's own indentation.
  in.blanks();
  found.text = in.rest();
  return true;
}

}  // namespace

bool remove_colours(std::string_view& text, std::string& store) {
  if (!contains(text, "\x1b[")) return false;
  static const RE2 kColour(R"(\x1b\[[0-9;?]*[A-Za-z])", RE2::Latin1);
  store = text;
  if (RE2::GlobalReplace(&store, kColour, "") == 0) return false;
  text = store;
  return true;
}

std::optional<Enveloped> Envelopes::open(std::string_view line) {
  Enveloped found{.text = line};
  bool opened = remove_colours(found.text, uncoloured_[0]);
  opened |= open_kubectl(found) || open_wrapper(found) || open_syslog(found) ||
            open_syslog_protocol(found) || open_compose(found);
  opened |= open_timestamped(found);
  if (!opened) return std::nullopt;
  remove_colours(found.text, uncoloured_[1]);
  return found;
}

// CRI: "2026-03-14T03:11:58.123456789Z stdout F ", where P marks a part of a line.
// kubectl and docker with --timestamps: the date alone. Others go on to name the sender.
bool Envelopes::open_timestamped(Enveloped& found) {
  Cursor in(found.text);
  LineTime time;
  if (!scan_time(in, time) || !time.zone.known()) return false;
  // Container runtimes write "Z", or nine decimals. Nothing stands between that and the line.
  const std::string_view date = found.text.substr(0, found.text.size() - in.left());
  const bool is_containers_date =
      date.ends_with('Z') || date.size() > sizeof "2026-03-14T03:11:58.123456+00:00" - 1;
  if (!in.skip(" ") && !in.done()) return false;
  found.time = time;
  const bool from_stderr = in.at("stderr ");
  if (Cursor cri = in;
      (cri.skip("stdout ") || cri.skip("stderr ")) && (cri.at("F") || cri.at("P"))) {
    const bool is_last = cri.at("F");
    cri.advance();
    cri.skip(" ");
    found.text = cri.rest();
    found.pending = !parts_[from_stderr ? 1 : 0].add(found.text, is_last);
    return true;
  }
  const bool names_sender =
      found.label.empty() &&
      (open_labels(in, found, label_values_) || open_host_and_program(in, found) ||
       (!is_containers_date && open_log_stream(in, found)));
  if (!names_sender) found.text = in.rest();
  return true;
}

// What follows the date in `aws logs tail`: "ecs/web/8f3a ". Any line has a first word, so a name
// counts once it has stood in front of what looks like the start of a log.
bool Envelopes::open_log_stream(Cursor in, Enveloped& found) {
  const std::string_view name =
      in.take_while([](char c) { return is_name_part(c) || contains("/[]$#@", {&c, 1}); });
  if (name.empty() || name.starts_with('[') || !in.skip(" ")) return false;
  if (!log_streams_.contains(name)) {
    Cursor stamp = in;
    Nanos uptime{};
    const bool is_stamped = (stamp.skip("[") && is_digit(stamp.peek())) ||
                            scan_date_time(in.rest()) || (stamp.seconds(uptime) && stamp.at(": "));
    constexpr std::size_t kMaxStreams = 10000;
    if (!(is_stamped || contains(name, "/")) || log_streams_.size() == kMaxStreams) return false;
    log_streams_.emplace(name);
  }
  found.label = name;
  found.text = in.rest();
  return true;
}

// "Mar 14 03:11:58 host1 java[4121]: "
bool Envelopes::open_syslog(Enveloped& found) {
  Cursor in(found.text);
  const std::optional<WrittenDate> date =
      is_upper(in.peek()) && in.peek(3) == ' ' && (in.peek(8) == ':' || in.peek(9) == ':')
          ? scan_written_date(in.rest())
          : std::nullopt;
  if (!date || date->parts != WrittenDate::Parts::kNoYear) return false;
  in.advance(date->length);
  if (!in.skip(" ") || !open_host_and_program(in, found)) return false;
  found.time = {.relative = syslog_clock_.reading_at(*date)};
  return true;
}

std::string Envelopes::take_unfinished() {
  std::string rest = parts_[0].take_unfinished();
  return rest.empty() ? parts_[1].take_unfinished() : rest;
}

}  // namespace gcconv
