#include "cmd/record/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "cmd/record/kernel_text.h"

extern char** environ;

namespace gcconv::recorder {

std::optional<std::string> variable_of_user(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::vector<std::string> all_variables_of_user() {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  return all;
}

std::string path_of_program(const std::string& command) {
  std::error_code ignored;
  if (command.find('/') != std::string::npos) return std::filesystem::canonical(command, ignored);
  const std::string folders = variable_of_user("PATH").value_or("");
  for (const std::string_view folder : parts_of(folders, ":")) {
    const std::filesystem::path path = std::filesystem::path(folder) / command;
    if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored))
      return std::filesystem::canonical(path, ignored);
  }
  return {};
}

}  // namespace gcconv::recorder
