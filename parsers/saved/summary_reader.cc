#include "parsers/saved/summary_reader.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/registry/catalog.h"
#include "model/registry/registry.h"
#include "model/time/dates.h"
#include "parsers/saved/releases.h"

namespace gcconv::saved {
namespace {

using simdjson::SUCCESS;

// A summary is parsed whole. One of this size has some 60,000 runs.
constexpr std::size_t kMaxSize = 256 * kMiB;

InputError wrong_type(const Metric& metric) {
  return InputError(
      fmt::format("the saved summary has a value of the wrong type for {}", metric.name));
}

Value bounds_in(const Metric& metric, simdjson::dom::element json) {
  simdjson::dom::object members;
  if (json.get(members) != SUCCESS) throw wrong_type(metric);
  std::string bounds;
  for (const auto member : members) {
    std::string_view word;
    if (member.value.get(word) != SUCCESS) throw wrong_type(metric);
    if (all_metrics().find(member.key))
      add_to_bounds(bounds, member.key, enum_for<Bound>(word).value_or(Bound::kEstimate));
  }
  return value_of(Name::intern(bounds));
}

// A summary without bounds says whether the runtime dropped messages or logs only some collections,
// and whether the live set is an upper bound. It does not say whether collections were skipped.
void add_bounds(std::vector<NamedValue>& values) {
  const MetricRow row(all_metrics(), values);
  const auto* format = std::get_if<std::string_view>(&row["format"]);
  const bool has_losses =
      number_in(row["dropped_messages"]) > 0 || number_in(row["unrecognized_lines"]) > 0;
  const Doubts doubts{.lacks_records =
                          has_losses || (format != nullptr && find_format(*format)->is_partial())};
  std::string bounds;
  for (const Metric& metric : all_metrics()) {
    if (!is_known(row[metric.name])) continue;
    const bool is_upper_bound = (metric.name == "live_bytes" || metric.name == "live_pct") &&
                                number_in(row["live_is_upper_bound"]) > 0;
    add_to_bounds(bounds, metric.name,
                  is_upper_bound ? Bound::kAtMost : doubts.bound_on(metric.basis));
  }
  values.push_back({kBoundsMetric, value_of(Name::intern(bounds))});
  if (!has_losses) return;
  values.push_back({"losses", value_of(1)});
  values.push_back({"unsized_losses", value_of(1)});
}

Value value_in(const Metric& metric, simdjson::dom::element json, const Reading& reading) {
  if (json.is_null()) return {};
  if (metric.type == ColumnType::kBounds) return bounds_in(metric, json);
  std::string_view text;
  if (!metric.is_number() && json.get(text) == SUCCESS) {
    const std::optional<DateTime> date =
        metric.type == ColumnType::kTime ? scan_saved_date_time(text) : std::nullopt;
    if (!date) return value_of(Name::intern(text));
    Stamp stamp{.wall = date->time, .zone = date->zone};
    reading.complete_zone(stamp);
    return date_of(stamp.wall, stamp.zone);
  }
  double real = 0;
  if (!metric.is_number() || json.get(real) != SUCCESS) {
    throw wrong_type(metric);
  }
  if (std::int64_t whole = 0; json.get(whole) == SUCCESS) return whole;
  // Spans were written to the nanosecond, and come back in the same form.
  const Unit unit = unit_of(metric.name);
  if (metric.read != nullptr && std::abs(real) < 1e9) {
    if (unit == Unit::kMillis) return Millis{Nanos(std::llround(real * 1e6))};
    if (unit == Unit::kSeconds) return Seconds{Nanos(std::llround(real * 1e9))};
  }
  return real;
}

void read_summary(simdjson::dom::element json, Reading& reading, NewerNames& newer) {
  simdjson::dom::object run;
  if (json.get(run) != SUCCESS) throw InputError("a run of the saved summary is not a JSON object");
  std::vector<NamedValue> values;
  std::string_view unknown;
  for (const auto member : run) {
    if (const std::optional<std::size_t> index = all_metrics().find(member.key)) {
      values.push_back({member.key, value_in(all_metrics()[*index], member.value, reading)});
    } else if (unknown.empty()) {
      unknown = member.key;
    }
  }
  if (values.empty()) throw NotGcData("JSON, but not a summary that gcconv saved");
  if (std::ranges::count(values, kBoundsMetric, &NamedValue::name) == 0) add_bounds(values);
  reading.destination().on_saved_summary(values);
  if (!unknown.empty())
    newer.note(fmt::format("the metric '{}'", unknown.substr(0, NameTable::kMaxLength)));
}

}  // namespace

void read_summaries(BufferedInput& input, Reading& reading) {
  const std::string_view text = input.peek(kMaxSize + 1);
  if (text.size() > kMaxSize) {
    throw InputError(
        fmt::format("the saved summary is larger than the limit of {} MiB", kMaxSize / kMiB));
  }
  constexpr const char* kDamaged = "the saved summary is not whole JSON; save it again";
  simdjson::dom::parser parser;
  simdjson::dom::document_stream documents;
  if (parser.parse_many(text.data(), text.size(), text.size() + 1).get(documents) != SUCCESS) {
    throw InputError(kDamaged);
  }
  NewerNames newer(reading);
  bool any = false;
  for (auto parsed : documents) {
    simdjson::dom::element document;
    if (parsed.get(document) != SUCCESS) throw InputError(kDamaged);
    any = true;
    Count schema = 0;
    simdjson::dom::array runs;
    if (document["schema"].get(schema) != SUCCESS) {
      read_summary(document, reading, newer);
    } else if (document["runs"].get(runs) == SUCCESS) {
      check_schema(schema);
      for (const simdjson::dom::element run : runs) read_summary(run, reading, newer);
    } else {
      throw NotGcData("gcconv reads back only JSON summaries and the records of --table all");
    }
  }
  if (!any || documents.truncated_bytes() > 0) throw InputError(kDamaged);
}

}  // namespace gcconv::saved
