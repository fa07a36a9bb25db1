#include "tests/support/json.h"

#include <simdjson.h>

#include <stdexcept>

namespace gcconv::test {
namespace {

Json convert(simdjson::dom::element element) {
  Json json{.text = element.is_string() ? std::string(std::string_view(element))
                                        : simdjson::minify(element)};
  if (element.is_array()) {
    for (const simdjson::dom::element item : simdjson::dom::array(element)) {
      json.items.push_back(convert(item));
    }
  } else if (element.is_object()) {
    for (const auto member : simdjson::dom::object(element)) {
      json.members.emplace(member.key, convert(member.value));
    }
  }
  return json;
}

}  // namespace

Json Json::parse(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(json.data(), json.size()).get(root) != simdjson::SUCCESS) {
    throw std::runtime_error("not JSON: " + std::string(json.substr(0, 200)));
  }
  return convert(root);
}

const Json& Json::operator[](const std::string& key) const {
  if (!has(key)) throw std::runtime_error("no member " + key + " in " + text.substr(0, 200));
  return members.at(key);
}

std::vector<std::string> Json::column(const std::string& key) const {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Json& item : items) texts.push_back(item[key].text);
  return texts;
}

}  // namespace gcconv::test
