// An option of the command line, and the field of a settings struct that it fills.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/units.h"

namespace gcconv {

// Converts one value and stores it. A switch gets an empty value. Throws UsageError.
using Store = std::function<void(const std::string& value)>;

struct Option {
  enum class Takes : std::uint8_t { kOne, kRepeated, kSeveral };  // kSeveral: "--base a b c"

  std::string_view name;
  std::string_view value;  // how the help calls it; empty for a switch
  std::string_view help;
  Store store;
  std::vector<std::string_view> choices;  // where there are any, no other value is taken
  Takes takes = Takes::kOne;
  char letter = '\0';
};

using Options = std::vector<Option>;

// The field must outlive the option.
Store into(bool& is_given);
Store into(std::optional<std::string>& text);
Store into(std::vector<std::string>& texts);
Store into(std::optional<Nanos>& duration);
Store count_into(std::optional<Count>& count, std::string_view option, Count least);

Count parse_count(std::string_view option, std::string_view text, Count least);

}  // namespace gcconv
