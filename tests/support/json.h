// Parsed JSON that tests can index and compare.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace gcconv::test {

struct Json {
  std::string text;  // a string's content, or the JSON of anything else
  std::vector<Json> items;
  std::map<std::string, Json> members;

  // These throw on what is not JSON, a missing member, or a value that is no number.
  static Json parse(std::string_view json);
  const Json& operator[](const std::string& key) const;
  const Json& at(std::size_t index) const { return items.at(index); }
  double number() const { return std::stod(text); }

  bool has(const std::string& key) const { return members.contains(key); }
  bool is_null() const { return text == "null"; }
  // The text of one member of each item.
  std::vector<std::string> column(const std::string& key) const;

  friend bool operator==(const Json& json, std::string_view expected) {
    return json.text == expected;
  }
  friend std::ostream& operator<<(std::ostream& out, const Json& json) { return out << json.text; }
};

}  // namespace gcconv::test
