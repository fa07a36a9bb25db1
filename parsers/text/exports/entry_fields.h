// One entry of a log store's export as a list of named texts, whatever its file's format.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/fields/field.h"

namespace gcconv {

struct HeldField {
  std::string name;  // nested names are joined by dots: "kubernetes.pod.name"
  std::string value;
};

// A stack, on which an entry's own fields lie above those of what encloses it. It keeps the memory
// of the fields that are taken off.
class FieldStack {
 public:
  void push(std::string_view name, std::string_view value) {
    if (size_ == kMaxFields) return;
    if (size_ == fields_.size()) fields_.emplace_back();
    fields_[size_].name = name;
    fields_[size_++].value = value;
  }
  void pop_to(std::size_t size) { size_ = size; }

  std::size_t size() const { return size_; }
  std::span<const HeldField> all() const { return {fields_.data(), size_}; }

 private:
  std::vector<HeldField> fields_;
  std::size_t size_ = 0;
};

}  // namespace gcconv
