// How a command is to be started.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gcconv::recorder {

// What the user's environment has.
std::optional<std::string> variable_of_user(const std::string& name);
std::vector<std::string> all_variables_of_user();
// With no links. Empty if the command is not found.
std::string path_of_program(const std::string& command);

struct Launch {
  // These keep what the user has set.
  void put_before(const std::string& name, const std::string& value, char separator) {
    const std::string own = variable_of_user(name).value_or("");
    variables[name] = own.empty() ? value : value + separator + own;
  }
  void put_after(const std::string& name, const std::string& value, char separator) {
    const std::string own = variable_of_user(name).value_or("");
    variables[name] = own.empty() ? value : own + separator + value;
  }

  std::vector<std::string> words;
  std::map<std::string, std::string> variables;  // besides the user's
};

}  // namespace gcconv::recorder
