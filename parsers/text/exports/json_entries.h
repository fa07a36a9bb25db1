// Finds the entries in JSON of any shape.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "parsers/fields/json_fields.h"
#include "parsers/text/exports/entry_fields.h"

namespace gcconv {

// Whether `text` starts like an object, or like an array of objects or arrays.
bool starts_like_json(std::string_view text);

// `text` up to the end of its last whole object or array, with all that was open there closed.
std::string close_cut_json(std::string_view text);

class JsonEntries {
 public:
  // Gets all fields, of which those from `own` on are the entry's own. Returns whether it is an
  // entry. If not, each item of the arrays in it is tried in turn.
  using Take = std::function<bool(std::span<const HeldField> fields, std::size_t own)>;

  explicit JsonEntries(Take take) : take_(std::move(take)) {}

  // False if `text` is not one JSON value. Throws std::bad_alloc.
  bool read_value(std::string_view text);
  // Pushes a field, or its scalars if `value` is a JSON object.
  void push_unpacked(FieldStack& fields, std::string_view name, std::string_view value);
  // Any number of values, end to end. Returns what is left from the first that is not whole JSON.
  std::string_view read_values(std::string_view text);

 private:
  struct Nested {
    std::string name;
    std::string_view text;
  };
  using Lists = std::vector<std::vector<Nested>>;  // the items of each array that may hold entries

  bool visit(std::string_view entry, int depth);
  bool flatten(std::string_view text, const std::string& name, Lists* lists, int depth);
  bool flatten_array(std::string_view text, const std::string& name, Lists* lists, int depth);
  bool push_named_value(std::string_view item, const std::string& outer);
  std::vector<Nested> push_scalars(const std::string& outer);
  void push(std::string_view name, std::string_view value);

  Take take_;
  FieldStack stack_;
  JsonFields json_;
  std::vector<Field> scalars_;  // this and the next are from the latest split
  std::vector<Field> nested_;
  JsonFields embedded_json_;
  std::vector<Field> embedded_;
};

}  // namespace gcconv
