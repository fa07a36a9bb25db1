#include "parsers/jfr/json_event.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>
#include <limits>
#include <string>

#include "model/time/dates.h"
#include "parsers/jfr/json_framer.h"

namespace gcconv::jfr {
namespace {

using simdjson::dom::element;

// A field that is absent or null gives nothing.
std::optional<element> find_field(element in, std::string_view path) {
  const std::size_t dot = path.find('.');
  element found;
  if (in.at_key(path.substr(0, dot)).get(found) != simdjson::SUCCESS || found.is_null()) {
    return std::nullopt;
  }
  return dot == std::string_view::npos ? found : find_field(found, path.substr(dot + 1));
}

std::string_view string_in(const std::optional<element>& value) {
  std::string_view text;
  return value && value->get(text) == simdjson::SUCCESS ? text : std::string_view();
}

// "Allocation Failure", or {"osName": "main", "osThreadId": 19536, "javaName": "main", ...}
std::string_view text_of(element value) {
  if (!value.is_object()) return string_in(value);
  const std::string_view name = string_in(find_field(value, "osName"));
  return name.empty() ? string_in(find_field(value, "javaName")) : name;
}

// "2026-12-25T10:31:32.778949566Z". On a full minute Java leaves out the seconds.
std::optional<DateTime> date_of(std::string_view text) {
  constexpr std::size_t kUpToMinutes = std::string_view("2026-12-25T10:31").size();
  std::string padded;
  if (text.size() > kUpToMinutes && text[kUpToMinutes] != ':') {
    text = padded.assign(text).insert(kUpToMinutes, ":00");
  }
  const std::optional<DateTime> date = scan_date_time(text);
  if (!date || date->length != text.size() || !date->zone.known() || !plausible(date->time)) {
    return std::nullopt;
  }
  return date;
}

// The lowest long, as JDK 8 and 11 and as later ones print it.
bool is_unset_span(std::string_view text) { return text.starts_with("PT-2562047"); }

// "PT0.057841717S", "PT1H2M3.5S"
std::optional<Nanos> span_of(std::string_view text) {
  if (!text.starts_with("PT") || text.size() == 2) return std::nullopt;
  const char* at = text.data() + 2;
  const char* const end = text.data() + text.size();
  Nanos total{};
  while (at != end) {
    std::uint32_t whole = 0;
    const auto [next, error] = std::from_chars(at, end, whole);
    if (error != std::errc{}) return std::nullopt;
    at = next;
    if (at != end && *at == '.') {
      Nanos digit = std::chrono::seconds(1);
      for (++at; at != end && *at >= '0' && *at <= '9'; ++at) total += (digit /= 10) * (*at - '0');
      if (at == end || *at != 'S') return std::nullopt;
    }
    if (at == end || (*at != 'H' && *at != 'M' && *at != 'S')) return std::nullopt;
    const Nanos unit = std::chrono::seconds(*at == 'H' ? 3600 : *at == 'M' ? 60 : 1);
    if (whole > kMaxElapsed / unit) return std::nullopt;
    total += whole * unit;
    if (!plausible(total)) return std::nullopt;
    ++at;
  }
  return total;
}

// False for a value that is impossible or of the wrong type.
bool read_number(element value, std::size_t index, Content content, Numbers& numbers) {
  // The ids of event types mean nothing without the metadata, which is not printed.
  if (content == Content::kEventType) return true;
  if (content == Content::kSpan) {
    const std::optional<Nanos> span = span_of(string_in(value));
    return span ? numbers.set(index, content, span->count()) : is_unset_span(string_in(value));
  }
  if (content == Content::kDate) {
    const std::optional<DateTime> date = date_of(string_in(value));
    return date && numbers.set(index, content,
                               date->time.time_since_epoch() / std::chrono::milliseconds(1));
  }
  if (bool flag = false; value.get(flag) == simdjson::SUCCESS) {
    return numbers.set(index, content, flag ? 1 : 0);
  }
  // A double holds every plausible amount exactly, and jq may have written it as one.
  double real = 0;
  if (value.get(real) != simdjson::SUCCESS) return false;
  const bool unset = real == static_cast<double>(std::numeric_limits<std::int64_t>::min());
  return unset || numbers.set_real(index, content, real);
}

bool read_field(element value, const FieldSpec& field, std::size_t index, Reading& reading,
                Event& event) {
  switch (field.content) {
    case Content::kGcId: {
      std::int64_t id = 0;
      if (value.get(id) != simdjson::SUCCESS) return false;
      event.set_gc_id(id);
      return true;
    }
    case Content::kName:
      event.name = intern_name(text_of(value), reading);
      return true;
    case Content::kDetail:
      event.detail = intern_name(text_of(value), reading);
      return true;
    case Content::kText:
      event.text = text_of(value).substr(0, Event::kMaxText);
      return true;
    default:
      return read_number(value, index, field.content, event.numbers);
  }
}

// An event that cannot be parsed may have been a pause, unless it begins with another type.
Problem problem_of_skipping_text(std::string_view json) {
  const std::optional<std::string_view> type = leading_type(json);
  const EventSpec* spec = type ? find_spec(*type) : nullptr;
  if (spec == nullptr || mentions_a_pause(json)) return Problem::kUnreadData;
  return problem_of_skipping(spec->type);
}

}  // namespace

JsonEventParser::JsonEventParser(Reading& reading)
    : reading_(reading), parser_(std::make_unique<simdjson::dom::parser>()) {}

JsonEventParser::~JsonEventParser() = default;

// {"type": "jdk.GCPhasePause", "values": {"startTime": "...", "duration": "...", "gcId": 3, ...}}
std::optional<Event> JsonEventParser::parse(std::string_view json, std::uint64_t offset) {
  const auto report = [&](Problem problem, std::string_view what) {
    reading_.report(problem, fmt::format("byte {}: {}", offset, what));
    return std::nullopt;
  };
  element root;
  if (parser_->parse(json.data(), json.size(), false).get(root) != simdjson::SUCCESS) {
    return report(problem_of_skipping_text(json), "an event that is not valid JSON was skipped");
  }
  const std::string_view type = string_in(find_field(root, "type"));
  const std::optional<element> values = find_field(root, "values");
  if (type.empty() || !values)
    return report(problem_of_skipping_text(json), "an event with no type or no values was skipped");
  const EventSpec* spec = find_spec(type);
  if (spec == nullptr || has_stack_or_names(spec->need) || !is_wanted(*spec, reading_.wants()))
    return std::nullopt;

  const std::optional<DateTime> start = date_of(string_in(find_field(*values, "startTime")));
  const std::optional<element> written = find_field(*values, "duration");
  const std::optional<Nanos> duration = written ? span_of(string_in(written)) : Nanos{};
  if (!start || !duration)
    return report(problem_of_skipping(spec->type), "an event with an impossible time was skipped");
  zone_ = start->zone.offset();

  Event event{.type = spec->type, .start = start->time.time_since_epoch(), .duration = *duration};
  const auto read = [&](const FieldSpec& field, std::size_t index) {
    if (!is_wanted(field, reading_.wants())) return;
    const std::optional<element> value = find_field(*values, field.path);
    if (value && !read_field(*value, field, index, reading_, event)) {
      report(Problem::kDamaged,
             fmt::format("{} has an impossible {}, which was left out", spec->name, field.path));
    }
  };
  read(kGcIdField, 0);
  for (std::size_t i = 0; i < spec->fields.size() && !spec->fields[i].path.empty(); ++i) {
    read(spec->fields[i], i);
  }
  return event;
}

}  // namespace gcconv::jfr
