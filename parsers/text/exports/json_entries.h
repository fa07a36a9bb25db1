// Finds the entries in JSON of any shape.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "parsers/text/exports/fields.h"

namespace gcconv {

// Whether `text` starts like an object, or like an array of objects or arrays.
bool starts_like_json(std::string_view text);

// `text` up to the end of its last whole object or array, with all that was open there closed.
std::string close_cut_json(std::string_view text);

class JsonEntries {
 public:
  // Gets all fields, of which those from `own` on are the entry's own. Returns whether it is an
  // entry. If not, each item of the arrays in it is tried in turn.
  using Take = std::function<bool(std::span<const Field> fields, std::size_t own)>;

  explicit JsonEntries(Take take);
  ~JsonEntries();

  // False if `text` is not one JSON value. Throws std::bad_alloc.
  bool read_value(std::string_view text);
  // Pushes the scalars of `text`, which is the value of the field `name`. False if it is not JSON.
  bool flatten_into(FieldStack& fields, std::string_view name, std::string_view text);
  // Any number of values, end to end. Returns what is left from the first that is not whole JSON.
  std::string_view read_values(std::string_view text);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace gcconv
