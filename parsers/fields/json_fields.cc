#include "parsers/fields/json_fields.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <deque>
#include <new>
#include <string>

#include "parsers/text/cursor.h"

namespace gcconv {

namespace json = simdjson::ondemand;

class JsonFields::Walker {
 public:
  bool split(std::string_view text, std::vector<Field>& fields, std::vector<Field>* nested) {
    text_ = text;
    fields_ = &fields;
    nested_ = nested;
    texts_used_ = 0;
    padded_.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    padded_ = text;
    json::document document;
    const simdjson::error_code error = parser_.iterate(padded_, padded_.capacity()).get(document);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error != simdjson::SUCCESS) return false;
    json::object object;
    json::array array;
    const bool is_whole =
        text.starts_with('{')
            ? document.get_object().get(object) == simdjson::SUCCESS && add_members(object, {}, 1)
            : document.get_array().get(array) == simdjson::SUCCESS && add_items(array);
    return is_whole && document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

 private:
  bool add_members(json::object object, std::string_view outer, int depth) {
    constexpr std::size_t kLongestName = 1024;
    for (auto result : object) {
      json::field member;
      std::string_view key;
      if (std::move(result).get(member) != simdjson::SUCCESS ||
          member.unescaped_key().get(key) != simdjson::SUCCESS)
        return false;
      if (outer.size() + key.size() > kLongestName || fields_->size() == kMaxFields) continue;
      if (!outer.empty()) key = new_text().append(outer).append(".").append(key);
      if (json::object inner; member.value().raw_json_token().starts_with('{')) {
        if (depth < kMaxDepth && (member.value().get_object().get(inner) != simdjson::SUCCESS ||
                                  !add_members(inner, key, depth + 1)))
          return false;
      } else if (!add(key, member.value())) {
        return false;
      }
    }
    return true;
  }

  bool add_items(json::array array) {
    std::size_t index = 0;
    for (auto result : array) {
      json::value item;
      if (std::move(result).get(item) != simdjson::SUCCESS) return false;
      if (!add(index < kMaxFields ? new_text().append(std::to_string(index++)) : std::string_view(),
               item))
        return false;
    }
    return true;
  }

  bool add(std::string_view name, json::value& value) {
    std::string_view token = value.raw_json_token();
    if (token.starts_with('{') || token.starts_with('[')) {
      if (nested_ == nullptr) return true;
      if (simdjson::to_json_string(value).get(token) != simdjson::SUCCESS) return false;
      nested_->push_back({name, text_.substr(token.data() - padded_.data(), token.size())});
      return true;
    }
    while (!token.empty() && token.back() <= ' ') token.remove_suffix(1);
    if (token.empty() || token == "null" || fields_->size() == kMaxFields) return true;
    if (token.starts_with('"')) {
      token = token.substr(1, token.size() - 2);
      if (contains(token, "\\") && value.get_string().get(token) != simdjson::SUCCESS) return false;
    } else if (double real = 0; is_digit(token.front()) &&
                                token.find_first_of("eE") != std::string_view::npos &&
                                value.get_double().get(real) == simdjson::SUCCESS) {
      token = new_text() = fmt::format("{:.9f}", real);
    }
    fields_->push_back({name, token});
    return true;
  }

  // Empty. It stays where it is until the next split().
  std::string& new_text() {
    if (texts_used_ == texts_.size()) texts_.emplace_back();
    std::string& text = texts_[texts_used_++];
    text.clear();
    return text;
  }

  json::parser parser_;
  std::string padded_;
  std::deque<std::string> texts_;
  std::size_t texts_used_ = 0;
  // Of the current call.
  std::string_view text_;
  std::vector<Field>* fields_ = nullptr;
  std::vector<Field>* nested_ = nullptr;
};

JsonFields::JsonFields() : walker_(std::make_unique<Walker>()) {}
JsonFields::~JsonFields() = default;

bool JsonFields::split(std::string_view text, std::vector<Field>& fields,
                       std::vector<Field>* nested) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  fields.clear();
  if (nested != nullptr) nested->clear();
  const bool is_closed =
      text.starts_with('{') ? text.ends_with('}') : text.starts_with('[') && text.ends_with(']');
  if (is_closed && walker_->split(text, fields, nested)) return true;
  fields.clear();
  return false;
}

}  // namespace gcconv
