#include "parsers/requests/log_shape.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "model/records/diagnostics.h"
#include "model/records/shell_word.h"
#include "model/records/usage_error.h"
#include "model/time/durations.h"
#include "parsers/requests/field_values.h"
#include "parsers/text/cursor.h"
#include "parsers/text/line_shape.h"
#include "parsers/text/lines.h"

namespace gcconv::requests {
namespace {

using Lines = std::vector<std::string_view>;
using Fields = std::span<const Field>;

bool has_time(Fields fields) {
  return std::ranges::any_of(
      fields, [](const Field& field) { return scan_logged_time(field.value).has_value(); });
}

// How well one way to split fits the lines.
struct LayoutFit {
  LineLayout layout = LineLayout::kWords;
  Count timed_lines = 0;
  std::optional<std::size_t> titles;  // the index of their line
};

// The last line before the first row that has as many cells, and no number among them.
std::optional<std::size_t> find_titles(FieldSplitter& splitter, const Lines& lines,
                                       std::size_t first_row) {
  const std::size_t columns = splitter.split(lines[first_row]).size();
  for (std::size_t i = first_row; i-- > 0;) {
    const Fields cells = splitter.split(lines[i]);
    if (cells.size() >= columns && count_titles(cells) >= 2) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_w3c_titles(const Lines& lines, std::size_t first_row) {
  for (std::size_t i = first_row; i-- > 0;) {
    if (lines[i].starts_with(kW3cTitles)) return i;
  }
  return std::nullopt;
}

LayoutFit try_layout(LineLayout layout, const Lines& lines) {
  constexpr std::size_t kMostLines = 2000;
  FieldSplitter splitter(layout);
  LayoutFit fit{layout};
  for (std::size_t i = 0; i < std::min(lines.size(), kMostLines); ++i) {
    const Fields fields = splitter.split(lines[i]);
    if (fields.size() < 2 || lines[i].starts_with('#') || !has_time(fields)) continue;
    if (fit.timed_lines++ > 0 || layout == LineLayout::kJson) continue;
    fit.titles =
        layout == LineLayout::kWords ? find_w3c_titles(lines, i) : find_titles(splitter, lines, i);
  }
  return fit;
}

// A comma can be a delimiter, or stand before the decimals of a time. So several layouts may find a
// time in each line: then titles decide, or else the order here.
LayoutFit find_layout(const Lines& lines) {
  std::vector<LayoutFit> fits;
  for (const LineLayout layout : {LineLayout::kJson, LineLayout::kSemicolons, LineLayout::kWords,
                                  LineLayout::kTabs, LineLayout::kCommas})
    fits.push_back(try_layout(layout, lines));
  const Count most = std::ranges::max(fits, {}, &LayoutFit::timed_lines).timed_lines;
  return std::ranges::max(fits, {}, [&](const LayoutFit& fit) {
    return std::pair(2 * fit.timed_lines > most, fit.titles.has_value());
  });
}

InputError explain_lack_of_times(const Lines& lines) {
  static const RE2 kRounded(R"(\b1[.,]\d+E\+(09|12)\b)", RE2::Latin1);
  const auto is_rounded = [](std::string_view line) {
    return RE2::PartialMatch({line.data(), line.size()}, kRounded);
  };
  if (std::ranges::any_of(lines, is_rounded)) {
    return InputError{
        "a spreadsheet has rounded its times to the form 1.79822E+12; use the original file"};
  }
  const auto first = std::ranges::find_if_not(lines, &std::string_view::empty);
  if (first == lines.end()) return InputError{"it is empty"};
  if (first->starts_with("[{") || *first == "[" || *first == "{")
    return InputError{"it is not one JSON object a line; jq -c '.[]' makes an array so"};
  if (first->starts_with("<?xml"))
    return InputError{"XML is not read; have JMeter save its results as CSV"};
  return InputError{fmt::format(
      "no line has a time such as 2026-03-14 03:12:00.123, [14/Mar/2026:03:12:00 +0000] or "
      "1773457920.123; one has the shape: {}",
      shape_of(lines[lines.size() / 2]))};
}

// "0/0/0/202/202"
bool are_haproxy_timers(std::string_view value) { return std::ranges::count(value, '/') == 4; }

// Each field with what to call it: "1=...  2=2026-03-14 03:12:00  rt=0.202". Only times and short
// numbers are shown, as the rest can be URLs, headers and users' names.
std::string numbered_fields(Fields fields) {
  constexpr std::size_t kMostShown = 40;
  constexpr std::size_t kLongestName = 32;
  constexpr std::size_t kLongestNumber = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(fields.size(), kMostShown); ++i) {
    const auto [name, value] = fields[i];
    const bool is_shown = scan_logged_time(value) ||
                          ((value.size() <= kLongestNumber || are_haproxy_timers(value)) &&
                           DurationScanner(Nanos(1)).scan(value) && shape_of(value) != "...");
    text += fmt::format("{}{}={}", i == 0 ? "" : "  ",
                        name.empty() ? std::to_string(i + 1) : name.substr(0, kLongestName),
                        is_shown ? value : "...");
  }
  return fields.size() > kMostShown ? text + "  ..." : text;
}

// "response-time,DNS+dialup,DNS,Request-write,Response-delay,Response-read,status-code,offset"
std::optional<LogShape> shape_of_hey(const Lines& lines) {
  constexpr std::size_t kMostTitleLines = 10;
  for (std::size_t i = 0; i < std::min(lines.size(), kMostTitleLines); ++i) {
    for (const LineLayout layout :
         {LineLayout::kCommas, LineLayout::kSemicolons, LineLayout::kTabs}) {
      FieldSplitter splitter(layout);
      const Fields titles = splitter.split(lines[i]);
      if (titles.size() < 2 || titles[0].value != "response-time" ||
          titles[1].value != "DNS+dialup")
        continue;
      if (titles.back().value != "offset")
        throw InputError(
            "this CSV of hey has no column 'offset', and so no times; a later hey writes it");
      splitter.take_titles(lines[i]);
      return LogShape{.splitter = std::move(splitter),
                      .time = FieldChoice("offset"),
                      .duration = FieldChoice("response-time"),
                      .unit = std::chrono::seconds(1),
                      .header_lines = static_cast<Count>(i) + 1,
                      .counts_from_start = true};
    }
  }
  return std::nullopt;
}

// A tool whose logs are known by two of their names.
struct KnownTool {
  std::string_view mark;
  std::string_view duration;  // in milliseconds
  std::string_view metric;    // if there is one, only rows where `mark` is this are requests
  std::string_view start;     // the field of a request's start, if there is one
};
constexpr KnownTool kKnownTools[] = {
    {"timeStamp", "elapsed", "", "timeStamp"},             // JMeter
    {"metric_name", "metric_value", "http_req_duration"},  // k6's CSV
    {"metric", "data.value", "http_req_duration"},         // and its JSON
};

// "duration_ms" or "http.request.latency_ms", but not "db_duration_ms".
bool names_the_whole_duration(std::string_view key) {
  static const RE2 kWhole(
      R"((?i)((http|request|req|response|resp|res|total|event|server)[._-]?)*(duration|latency|elapsed).*)",
      RE2::Latin1);
  return RE2::FullMatch({key.data(), key.size()}, kWhole);
}

class ShapeFinder {
 public:
  ShapeFinder(Lines lines, const LayoutFit& fit, const RequestSettings& settings)
      : lines_(std::move(lines)), splitter_(fit.layout), settings_(settings) {
    if (!fit.titles) return;
    splitter_.take_titles(lines_[*fit.titles]);
    header_lines_ = static_cast<Count>(*fit.titles) + 1;
    lines_.erase(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(header_lines_));
  }

  LogShape find() && {
    const Names names = all_names();
    const auto* tool = std::ranges::find_if(kKnownTools, [&](const KnownTool& known) {
      return names.contains(known.mark) && names.contains(known.duration);
    });
    const bool is_known = tool != std::end(kKnownTools);
    if (is_known && !tool->metric.empty())
      rows_ = RowFilter{FieldChoice(std::string(tool->mark)), tool->metric};

    const FieldChoice duration(settings_.duration ? *settings_.duration
                               : is_known         ? std::string(tool->duration)
                                                  : only_duration_key(names));
    std::optional<Nanos> unit =
        settings_.unit ? settings_.unit : unit_of_duration_key(duration.text());
    if (!unit && is_known && duration.text() == tool->duration) unit = std::chrono::milliseconds(1);
    const Lines requests = lines_with_duration(duration, unit);
    const FieldChoice time = settings_.time ? named_time(requests) : finest_time(requests);
    if (!settings_.time) refuse_rival_times(requests, time, duration, unit);
    if (settings_.server &&
        FieldChoice(*settings_.server).find(splitter_.split(requests.front())) == nullptr)
      throw ask(fmt::format("no request has the field {}; check --server", *settings_.server));
    const bool stamps_starts =
        (is_known && time.text() == tool->start) || is_of_haproxy(requests.front(), time, duration);
    return {std::move(splitter_), time, duration, unit, rows_, header_lines_, stamps_starts};
  }

 private:
  using Names = std::set<std::string, std::less<>>;

  // The line with a time that has the most fields, among the first few, is likely a request's.
  InputError ask(std::string_view question) {
    constexpr int kLinesToCompare = 50;
    std::size_t fullest = 0;
    std::size_t most = 0;
    int compared = 0;
    for (std::size_t i = 0; i < lines_.size() && compared < kLinesToCompare; ++i) {
      const Fields fields = splitter_.split(lines_[i]);
      if (!has_time(fields)) continue;
      ++compared;
      if (fields.size() > most) std::tie(fullest, most) = std::pair(i, fields.size());
    }
    return InputError{fmt::format("{}. Line {} has these fields: {}", question,
                                  header_lines_ + fullest + 1,
                                  numbered_fields(splitter_.split(lines_[fullest])))};
  }

  // "[14/Mar/2026:03:12:00.123] fe be/srv 0/0/0/202/202". The date is that of the first byte, and
  // the one that syslog puts in front is not.
  bool is_of_haproxy(std::string_view request, const FieldChoice& time,
                     const FieldChoice& duration) {
    const Fields fields = splitter_.split(request);
    const Field* const date = time.find(fields);
    return are_haproxy_timers(duration.find(fields)->value) && date != nullptr &&
           contains(date->value, "/");
  }

  Names all_names() {
    Names names;
    for (const std::string_view line : lines_) {
      for (const Field& field : splitter_.split(line)) {
        if (!names.contains(field.name)) names.emplace(field.name);
      }
    }
    return names;
  }

  // A bare number does not show its unit, and looks like a size. So only a name can tell.
  std::string only_duration_key(Names names) {
    std::erase_if(names, [](const std::string& name) { return !unit_of_duration_key(name); });
    if (names.size() == 1 && names_the_whole_duration(*names.begin())) return *names.begin();
    throw ask(
        "say which field is the duration, and whether it is in s, ms, us or ns, as in --duration "
        "took:ms, or --duration=-1:us for the last field");
  }

  Lines lines_with_duration(const FieldChoice& duration, std::optional<Nanos> unit) {
    constexpr std::size_t kEnough = 200;
    Lines found;
    bool has_bare_number = false;
    for (std::size_t i = 0; i < lines_.size() && found.size() < kEnough; ++i) {
      const Fields fields = splitter_.split(lines_[i]);
      const Field* field = duration.find(fields);
      if (field == nullptr || !has_time(fields) || (rows_ && !rows_->admits(fields))) continue;
      if (DurationScanner(unit).scan(field->value)) found.push_back(lines_[i]);
      has_bare_number |= !unit && !DurationScanner(unit).scan(field->value) &&
                         DurationScanner(Nanos(1)).scan(field->value);
    }
    if (has_bare_number) {
      throw ask(
          fmt::format("--duration needs the field's unit, as in --duration={}:ms; the units "
                      "are s, ms, us and ns",
                      shell_word(duration.text())));
    }
    if (found.empty()) {
      throw ask(
          fmt::format("no line has a duration in the field {}; check --duration", duration.text()));
    }
    return found;
  }

  FieldChoice named_time(const Lines& requests) {
    FieldChoice time(*settings_.time);
    const auto has_it = [&](std::string_view line) {
      const Field* field = time.find(splitter_.split(line));
      return field != nullptr && scan_logged_time(field->value);
    };
    if (std::ranges::any_of(requests, has_it)) return time;
    throw ask(fmt::format("no request has a time in the field {}; check --time", time.text()));
  }

  // A number that is far from the line's date is an id or a parameter, and no time.
  static std::vector<std::pair<const Field*, LoggedTime>> times_in(Fields fields) {
    std::vector<std::pair<const Field*, LoggedTime>> times;
    for (const Field& field : fields) {
      if (const std::optional<LoggedTime> time = scan_logged_time(field.value))
        times.emplace_back(&field, *time);
    }
    const auto found =
        std::ranges::find(times, false, [](const auto& t) { return t.second.is_number; });
    if (found == times.end()) return times;
    const LoggedTime date = found->second;
    const Nanos reach = date.zone.known() ? Nanos(std::chrono::minutes(1)) : std::chrono::days(1);
    std::erase_if(times, [&](const auto& t) {
      return t.second.is_number && std::chrono::abs(t.second.time - date.time) > reach;
    });
    return times;
  }

  static const Field* finest_time_in(Fields fields) {
    return std::ranges::max(times_in(fields), {},
                            [](const auto& t) {
                              return std::pair(t.second.has_fraction, t.second.zone.known());
                            })
        .first;
  }

  // Such as the time at which a log shipper sent the line. A request's two ends are no rivals.
  void refuse_rival_times(const Lines& requests, const FieldChoice& time,
                          const FieldChoice& duration, std::optional<Nanos> unit) {
    constexpr Nanos kRounding = std::chrono::milliseconds(10);
    const auto has_rival = [&](std::string_view line) {
      const Fields fields = splitter_.split(line);
      const auto times = times_in(fields);
      const auto chosen =
          std::ranges::find(times, time.find(fields), [](const auto& t) { return t.first; });
      if (chosen == times.end()) return false;
      const Nanos took = *DurationScanner(unit).scan(duration.find(fields)->value);
      return std::ranges::any_of(times, [&](const auto& other) {
        const Nanos apart = std::chrono::abs(other.second.time - chosen->second.time);
        return other.second.has_fraction && other.second.zone.known() && apart > kRounding &&
               std::chrono::abs(apart - took) > kRounding;
      });
    };
    if (2 * std::ranges::count_if(requests, has_rival) > std::ssize(requests))
      throw ask("its lines have times that differ; say which is the request's with --time FIELD");
  }

  // Lines can differ in their number of fields, so a position may hold only from one end.
  FieldChoice finest_time(const Lines& requests) {
    // How many lines have it there, and in how many that counts from the nearer end.
    std::map<std::string, std::pair<Count, Count>> votes;
    for (const std::string_view line : requests) {
      const Fields fields = splitter_.split(line);
      const Field* time = finest_time_in(fields);
      if (!time->name.empty()) {
        ++votes[std::string(time->name)].first;
        continue;
      }
      const std::ptrdiff_t from_start = time - fields.data() + 1;
      const std::ptrdiff_t from_end = from_start - 1 - std::ssize(fields);
      ++votes[std::to_string(from_start)].first;
      ++votes[std::to_string(from_end)].first;
      ++votes[std::to_string(from_start <= -from_end ? from_start : from_end)].second;
    }
    return FieldChoice(
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first);
  }

  Lines lines_;
  FieldSplitter splitter_;
  const RequestSettings& settings_;
  std::optional<RowFilter> rows_;
  Count header_lines_ = 0;
};

}  // namespace

void RequestSettings::set_duration(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  duration = text.substr(0, colon);
  if (colon != std::string_view::npos) unit = duration_unit_named(text.substr(colon + 1));
  if (duration->empty() || (colon != std::string_view::npos && !unit)) {
    throw UsageError(
        fmt::format("--duration takes FIELD:UNIT, with the unit s, ms, us or ns, not '{}'", text));
  }
}

LogShape find_log_shape(std::string_view start, const RequestSettings& settings) {
  constexpr std::size_t kMostLines = 20'000;
  Lines lines;
  for_each_line_in(start, [&](std::string_view line) {
    if (lines.size() < kMostLines) lines.push_back(line);
  });
  if (std::optional<LogShape> shape = shape_of_hey(lines)) return std::move(*shape);
  const LayoutFit fit = find_layout(lines);
  if (fit.timed_lines == 0) throw explain_lack_of_times(lines);
  return ShapeFinder(std::move(lines), fit, settings).find();
}

}  // namespace gcconv::requests
