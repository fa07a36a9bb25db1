#include "parsers/saved/saved_files.h"

#include <simdjson.h>

#include <algorithm>
#include <string>
#include <vector>

#include "model/registry/catalog.h"
#include "parsers/io/decoded.h"
#include "parsers/saved/records_reader.h"
#include "parsers/saved/summary_reader.h"

namespace gcconv::saved {
namespace {

enum class Content : std::uint8_t { kForeign, kRecords, kSummaries };

// The keys of the first object in a text, and of the first item of its "runs".
struct FirstKeys {
  std::vector<std::string> top;
  std::vector<std::string> of_first_run;
};

// Stops at the first thing that is not JSON.
void list_keys(simdjson::ondemand::object object, std::vector<std::string>& keys,
               std::vector<std::string>* of_first_run) {
  for (auto field : object) {
    std::string_view key;
    if (field.unescaped_key().get(key) != simdjson::SUCCESS) return;
    keys.emplace_back(key);
    if (key != "runs" || of_first_run == nullptr) continue;
    simdjson::ondemand::object run;
    if (field.value().get_array().at(0).get(run) == simdjson::SUCCESS)
      list_keys(run, *of_first_run, nullptr);
    return;
  }
}

// `head` can end anywhere. On-Demand parsing reads only as far as it is asked to, so it is enough
// that the text ends in a brace, and not inside a string or a character.
FirstKeys first_keys(std::string_view head) {
  head = head.substr(0, head.find_last_of("\"}") + 1);
  FirstKeys keys;
  simdjson::ondemand::parser parser;
  for (const char* ending : {"}", "\"}"}) {
    const simdjson::padded_string text(std::string(head) + ending);
    simdjson::ondemand::document document;
    simdjson::ondemand::object object;
    if (parser.iterate(text).get(document) != simdjson::SUCCESS ||
        document.get_object().get(object) != simdjson::SUCCESS)
      continue;
    list_keys(object, keys.top, &keys.of_first_run);
    break;
  }
  return keys;
}

bool has_key(const std::vector<std::string>& keys, std::string_view key) {
  return std::ranges::find(keys, key) != keys.end();
}

// Rows of gcconv's other tables have up to ten keys that are also names of metrics.
bool are_metrics(const std::vector<std::string>& keys) {
  const auto metrics = std::ranges::count_if(
      keys, [](const std::string& key) { return all_metrics().find(key).has_value(); });
  return metrics > 12 || (metrics >= 3 && has_key(keys, "runtime_version"));
}

// A tool such as jq may have put the keys in any order.
Content content_of(std::string_view head) {
  if (!head.starts_with('{')) return Content::kForeign;
  FirstKeys keys = first_keys(head);
  // A damaged later line can make all of the head unreadable.
  if (keys.top.empty()) keys = first_keys(head.substr(0, head.find('\n')));
  const auto has = [&](std::string_view key) { return has_key(keys.top, key); };
  if (has("record") && (has("schema") || (has("source") && has("run")))) return Content::kRecords;
  // gcconv's other JSON is taken too, so that it is refused by name.
  constexpr auto kTableKeys = words("runs", "table", "verdict", "stops", "undecided", "findings",
                                    "conditions", "changes", "metrics");
  const bool is_own = (has("schema") && std::ranges::any_of(kTableKeys, has)) ||
                      are_metrics(keys.top) || are_metrics(keys.of_first_run);
  return is_own ? Content::kSummaries : Content::kForeign;
}

}  // namespace

bool sniff(std::string_view head) { return content_of(head) != Content::kForeign; }

void read(BufferedInput& input, Reading& reading) {
  if (input.buffered().empty()) input.fill();
  const bool has_records =
      content_of(input.buffered().substr(0, Decoded::kMaxHeadSize)) == Content::kRecords;
  has_records ? read_records(input, reading) : read_summaries(input, reading);
}

}  // namespace gcconv::saved
