// The text in the files of /proc and of cgroups.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/records/units.h"

namespace gcconv::recorder {

// With no empty parts.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators);
inline std::vector<std::string_view> words_of(std::string_view text) {
  return parts_of(text, " \t\n");
}

// Of the digits that `text` starts with.
std::optional<Count> leading_number(std::string_view text);

// The words after `key` on the line that starts with it, as in "VmRSS:\t 1234 kB" or "oom_kill 0".
std::vector<std::string_view> words_after(std::string_view key, std::string_view text);
std::optional<Count> number_after(std::string_view key, std::string_view text);
std::optional<Bytes> kibibytes_after(std::string_view key, std::string_view text);

}  // namespace gcconv::recorder
