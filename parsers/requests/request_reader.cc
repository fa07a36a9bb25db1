#include "parsers/requests/request_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/records/quantities.h"
#include "parsers/requests/field_values.h"
#include "parsers/requests/stamp_side.h"
#include "parsers/text/cursor.h"
#include "parsers/text/line_shape.h"
#include "parsers/text/lines.h"
#include "parsers/text/runs/record_memory.h"

namespace gcconv::requests {
namespace {

using namespace std::chrono_literals;

std::string first_lines(BufferedInput& input) {
  std::string start = with_newlines(input.peek(kShapeSize));
  if (start.size() == kShapeSize) start.resize(start.rfind('\n') + 1);
  if (start.empty() && !input.buffered().empty())
    throw InputError(fmt::format("line 1 is longer than the limit of {} MiB", kShapeSize / kMiB));
  // Rotation by copytruncate leaves NULs at the start.
  return start.erase(0, start.find_first_not_of('\0'));
}

// The longest of a minute, a second and its decimals of which every time is a multiple.
Nanos resolution_of(std::span<const Request> logged) {
  Nanos resolution = 1min;
  for (const Request& request : logged) {
    while (resolution > 1ms && request.end.time_since_epoch() % resolution != Nanos{})
      resolution = resolution == 1min ? 1s : resolution / 10;
    if (resolution == 1ms) break;
  }
  return resolution;
}

class RequestReader {
 public:
  RequestReader(LogShape shape, const RequestSettings& settings, Name file,
                Diagnostics& diagnostics, RequestLog& log)
      : shape_(std::move(shape)),
        settings_(settings),
        durations_(shape_.unit),
        file_(file),
        diagnostics_(diagnostics),
        log_(log),
        first_(log.requests.size()) {
    if (settings.server) server_field_.emplace(*settings.server);
  }

  void read(const Line& line) {
    if (line.number <= shape_.header_lines) return;
    const std::span<const Field> fields = shape_.splitter.split(line.text);
    if (shape_.rows && !shape_.rows->admits(fields)) return;
    const Field* time_field = shape_.time.find(fields);
    const Field* duration_field = shape_.duration.find(fields);
    const std::optional<LoggedTime> time =
        time_field != nullptr ? scan_time(time_field->value) : std::nullopt;
    const std::optional<Nanos> duration =
        time && duration_field != nullptr ? durations_.scan(duration_field->value) : std::nullopt;
    if (!duration) {
      const bool is_request = time && duration_field != nullptr && !duration_field->value.empty() &&
                              is_digit(duration_field->value.front());
      if (is_request) {
        if (unread_++ == 0) first_unread_ = {line.number, shape_of(duration_field->value)};
      } else if (!trim_end(line.text).empty() && !line.text.starts_with('#') && skipped_++ == 0) {
        first_skipped_ = line.number;
      }
      return;
    }
    if (log_.requests.size() == kMaxRequests) {
      throw InputError(fmt::format("it has more than the limit of {} million requests; cut it",
                                   kMaxRequests / 1'000'000));
    }
    log_.requests.push_back({time->time, *duration});
    if (log_.zone.known()) log_.zone = time->zone;
    if (server_field_) note_server(server_field_->find(fields));
  }

  void finish() {
    drop_repeats();
    const std::span<Request> logged = std::span(log_.requests).subspan(first_);
    if (logged.empty()) throw InputError("it holds no request");
    if (durations_.may_have_thousands()) {
      throw InputError(
          "a point or comma in its durations may stand between thousands, as in 1,234; save them "
          "as plain numbers");
    }
    const Nanos resolution = checked_resolution(logged);
    log_.resolution = std::max(log_.resolution, resolution);
    if (first_ > 0 && (shape_.counts_from_start || log_.counts_from_start))
      throw InputError(
          "hey's times count from its own start, so its file cannot be joined to another");
    log_.counts_from_start = shape_.counts_from_start;
    const StampSide side = settings_.side ? *settings_.side : find_side(logged, resolution);
    log_.readings.push_back(describe_reading(side));
    if (side == StampSide::kStart) {
      for (Request& request : logged) request.end += request.duration;
    }
    report_doubts(logged);
    for (std::size_t i = 0; i < servers_.size(); ++i) servers_[i]->push_back(logged[i]);
    std::ranges::sort(log_.requests, {}, &Request::end);
    for (auto& [name, requests] : log_.by_server) std::ranges::sort(requests, {}, &Request::end);
  }

 private:
  std::optional<LoggedTime> scan_time(std::string_view text) const {
    if (shape_.counts_from_start) {
      const std::optional<Nanos> since_start = DurationScanner(1s).scan(text);
      return since_start ? std::optional(LoggedTime{WallTime(*since_start)}) : std::nullopt;
    }
    std::optional<LoggedTime> time = scan_logged_time(text);
    if (time && !time->zone.known()) time = {time->time - settings_.zone.offset(), settings_.zone};
    return time;
  }

  // A log that was saved twice into one file starts again. Single requests can be alike, so it
  // takes a stretch of them that goes on in time.
  void drop_repeats() {
    constexpr std::ptrdiff_t kTooManyForChance = 10;
    const auto is_same = [](const Request& a, const Request& b) {
      return a.end == b.end && a.duration == b.duration;
    };
    const std::span<Request> logged = std::span(log_.requests).subspan(first_);
    auto kept = logged.begin();
    for (auto next = logged.begin(); next != logged.end();) {
      const bool starts_again = kept != logged.begin() && next[-1].end > next->end;
      const auto last = starts_again
                            ? std::mismatch(next, logged.end(), logged.begin(), kept, is_same).first
                            : next;
      if (last - next >= kTooManyForChance && last[-1].end != next->end) {
        next = last;
        continue;
      }
      if (!servers_.empty()) servers_[kept - logged.begin()] = servers_[next - logged.begin()];
      *kept++ = *next++;
    }
    const auto repeats = static_cast<std::size_t>(logged.end() - kept);
    if (repeats == 0) return;
    log_.requests.resize(log_.requests.size() - repeats);
    if (!servers_.empty()) servers_.resize(servers_.size() - repeats);
    diagnostics_.report(Problem::kRepeated, {.file = file_}, std::string(kRepeatWarning));
  }

  void note_server(const Field* field) {
    constexpr std::size_t kMostServers = 10000;
    const std::string_view name =
        field == nullptr ? "" : field->value.substr(0, NameTable::kMaxLength);
    auto known = log_.by_server.find(name);
    if (known == log_.by_server.end()) known = log_.by_server.try_emplace(std::string(name)).first;
    if (log_.by_server.size() > kMostServers)
      throw InputError(
          fmt::format("its field {} has more than the limit of {} values; check --server",
                      server_field_->text(), kMostServers));
    servers_.push_back(&known->second);
  }

  static Nanos checked_resolution(std::span<const Request> logged) {
    constexpr std::size_t kTooManyForChance = 10;
    const Nanos resolution = resolution_of(logged);
    if (resolution == 1min && logged.size() >= kTooManyForChance)
      throw InputError("its times have no seconds, as after a spreadsheet; use the original file");
    return std::min<Nanos>(resolution, 1s);
  }

  StampSide find_side(std::span<const Request> logged, Nanos resolution) {
    const SideShown shown = side_shown_by_order(logged, resolution);
    if (shown == SideShown::kStart || shape_.counts_from_start ||
        contains(shape_.time.text(), "start") || contains(shape_.time.text(), "Start"))
      return StampSide::kStart;
    if (shown == SideShown::kReordered && !shape_.usually_stamps_starts) {
      throw InputError(fmt::format(
          "its lines are not in the order of the times in field {}, so that cannot tell whether a "
          "time is the start or the end of its request; add --stamp start or --stamp end, or "
          "check --time",
          shape_.time.text()));
    }
    log_.assumed_side = shape_.usually_stamps_starts ? StampSide::kStart : StampSide::kEnd;
    return *log_.assumed_side;
  }

  std::string describe_reading(StampSide side) const {
    std::string text =
        fmt::format("In {}, field {} was read as a request's duration, and {} as its {}.",
                    file_.view(), shape_.duration.text(), shape_.time.text(), word_for(side));
    if (unread_ > 0)
      text += fmt::format(" Left out, as unreadable: the durations of {}.",
                          count_text(unread_, "line"));
    return text;
  }

  void report_doubts(std::span<const Request> logged) {
    const auto notice = [&](std::string message, std::optional<Count> line = std::nullopt) {
      diagnostics_.report(Problem::kNotice, {file_, line}, std::move(message));
    };
    if (skipped_ > 0) {
      notice(fmt::format("skipped {} with no time or no duration", count_text(skipped_, "line")),
             first_skipped_);
    }
    if (unread_ > 0) {
      diagnostics_.report(
          Problem::kUnrecognized, {file_, first_unread_.first},
          fmt::format(
              "left out {} whose duration is no plain number, but has a shape such as '{}'; "
              "they may be the slowest",
              count_text(unread_, "line"), first_unread_.second));
    }
    const auto most_take = [&](Nanos least, Nanos most) {
      const auto fits = [&](const Request& r) { return r.duration >= least && r.duration <= most; };
      return 2 * std::ranges::count_if(logged, fits) > std::ssize(logged);
    };
    if (durations_.has_only_whole_seconds() && most_take(0s, 1s)) {
      notice("its durations are whole seconds, which hides what a stop adds to them");
    } else if (logged.size() > 1 && std::ranges::count(logged, logged.front().duration,
                                                       &Request::duration) == std::ssize(logged)) {
      notice("all its durations are the same; check the field of --duration");
    } else if (most_take(3s, kMaxElapsed) || most_take(1ns, 5us)) {
      notice(fmt::format(
          "most requests seem to take {}; check the field and unit of --duration (Tomcat's %D is "
          "in ms up to 9, and in us from 10)",
          most_take(1ns, 5us) ? "under 5 us" : "over 3 s"));
    }
  }

  LogShape shape_;
  const RequestSettings& settings_;
  DurationScanner durations_;
  Name file_;
  Diagnostics& diagnostics_;
  RequestLog& log_;
  std::size_t first_;  // of this file's requests
  std::optional<FieldChoice> server_field_;
  std::vector<std::vector<Request>*> servers_;  // for each of this file's requests
  Count skipped_ = 0;
  Count first_skipped_ = 0;
  Count unread_ = 0;
  std::pair<Count, std::string> first_unread_;  // its line and its duration
};

}  // namespace

void read_requests(BufferedInput& input, Name file, const RequestSettings& settings,
                   Diagnostics& diagnostics, RequestLog& log) {
  RequestReader reader(find_log_shape(first_lines(input), settings), settings, file, diagnostics,
                       log);
  for_each_line(input, [&](const Line& line) { reader.read(line); });
  reader.finish();
}

}  // namespace gcconv::requests
