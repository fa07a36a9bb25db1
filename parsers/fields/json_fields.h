// The scalars of a JSON object or array, as fields.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "parsers/fields/field.h"

namespace gcconv {

// Nested names are joined by dots: "kubernetes.pod.name". An item of an array is named by its
// index.
class JsonFields {
 public:
  static constexpr int kMaxDepth = 32;  // what lies deeper is left out

  JsonFields();
  ~JsonFields();

  // Fills `fields`, which are valid until the next call. Returns false if `text` is not one whole
  // object or array. Throws std::bad_alloc.
  //
  // The arrays in an object, and the objects and arrays in an array, are not looked into. They go
  // to `nested` as parts of `text`.
  bool split(std::string_view text, std::vector<Field>& fields,
             std::vector<Field>* nested = nullptr);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace gcconv
