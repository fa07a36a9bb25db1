// Nested JSON, with the commas taken care of.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "emitters/escape.h"
#include "emitters/plain_value.h"

namespace gcconv {

class JsonWriter {
 public:
  explicit JsonWriter(Buffer& out) : out_(out) {}

  // Names the value that follows.
  JsonWriter& key(std::string_view name) {
    separate();
    write_json_text(out_, name);
    out_ << ':';
    needs_comma_ = false;
    return *this;
  }
  void value(const Value& scalar) {
    separate();
    write_json(out_, scalar);
  }
  void object(const auto& write_members) { nest('{', write_members, '}'); }
  void array(const auto& write_items) { nest('[', write_items, ']'); }

  // An array with an item for each of `items`.
  void each(const auto& items, const auto& write_item) {
    array([&] {
      for (const auto& item : items) write_item(item);
    });
  }
  void row(std::initializer_list<Value> cells) {
    each(cells, [&](const Value& cell) { value(cell); });
  }
  void texts(const auto& items) {
    each(items, [&](std::string_view text) { value(text); });
  }

 private:
  void separate() {
    if (std::exchange(needs_comma_, true)) out_ << ',';
  }
  void nest(char open, const auto& write_content, char close) {
    separate();
    out_ << open;
    needs_comma_ = false;
    write_content();
    out_ << close;
    needs_comma_ = true;
  }

  Buffer& out_;
  bool needs_comma_ = false;
};

// The text of some members of an object, each followed by a comma, as JsonFrame takes them.
std::string json_members(const auto& write_members) {
  Buffer out;
  JsonWriter json(out);
  write_members(json);
  return std::string((out << ',').view());
}

}  // namespace gcconv
