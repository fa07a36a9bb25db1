#include "parsers/saved/summary_reader.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <cmath>
#include <vector>

#include "model/analysis/catalog.h"
#include "model/records/calendar.h"
#include "model/records/fields.h"

namespace gcconv::saved {
namespace {

using simdjson::SUCCESS;

// A summary is parsed whole. One of this size has some 60,000 runs.
constexpr std::size_t kMaxSize = 256 * kMiB;

Value value_in(const Metric& metric, simdjson::dom::element json) {
  if (json.is_null()) return {};
  std::string_view text;
  if (metric.is_text && json.get(text) == SUCCESS) {
    const std::optional<DateTime> date =
        metric.name == "start_time" ? scan_date_time(text) : std::nullopt;
    return date ? value_of(date->time) : value_of(Name::intern(text));
  }
  double real = 0;
  if (metric.is_text || json.get(real) != SUCCESS) {
    throw InputError(
        fmt::format("the saved summary has a value of the wrong type for {}", metric.name));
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

void read_run(simdjson::dom::element json, Reading& reading) {
  simdjson::dom::object run;
  if (json.get(run) != SUCCESS) throw InputError("a run of the saved summary is not a JSON object");
  std::vector<NamedValue> values;
  for (const auto member : run) {
    if (const std::optional<std::size_t> index = find_metric(member.key)) {
      values.push_back({member.key, value_in(all_metrics()[*index], member.value)});
    }
  }
  if (values.empty()) throw NotGcData("JSON, but not a summary that gcconv saved");
  reading.destination().on_saved_summary(values);
}

}  // namespace

void check_schema(Count schema) {
  if (schema == kSchema) return;
  throw InputError(
      fmt::format("saved with schema {}, and this gcconv reads schema {}; use a later release",
                  schema, kSchema));
}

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
  bool any = false;
  for (auto parsed : documents) {
    simdjson::dom::element document;
    if (parsed.get(document) != SUCCESS) throw InputError(kDamaged);
    any = true;
    Count schema = 0;
    simdjson::dom::array runs;
    if (document["schema"].get(schema) != SUCCESS) {
      read_run(document, reading);
    } else if (document["runs"].get(runs) == SUCCESS) {
      check_schema(schema);
      for (const simdjson::dom::element run : runs) read_run(run, reading);
    } else {
      throw NotGcData("gcconv reads back only JSON summaries and the records of --table all");
    }
  }
  if (!any || documents.truncated_bytes() > 0) throw InputError(kDamaged);
}

}  // namespace gcconv::saved
