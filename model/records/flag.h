// An option or an environment variable that gcconv advises.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gcconv {

struct Flag {
  std::string name;   // "-Xmx", "GOGC" or "-XX:+UseG1GC"
  std::string value;  // empty for a switch
  std::string_view joint = "=";

  std::string text() const { return value.empty() ? name : name + std::string(joint) + value; }
};
using Flags = std::vector<Flag>;

// With a space between them.
inline std::string flags_text(const Flags& flags) {
  std::string text;
  for (const Flag& flag : flags) text += (text.empty() ? "" : " ") + flag.text();
  return text;
}

}  // namespace gcconv
