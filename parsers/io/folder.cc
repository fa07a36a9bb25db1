#include "parsers/io/folder.h"

#include <algorithm>
#include <filesystem>

#include "model/records/sorting.h"

namespace gcconv {
namespace {

// Given plain characters, the library for Windows would not take them as UTF-8.
std::filesystem::path system_path(std::string_view path) {
  return std::u8string(path.begin(), path.end());
}

}  // namespace

std::vector<std::string> paths_in(std::string_view folder, std::error_code& error) {
  std::vector<std::string> paths;
  for (std::filesystem::directory_iterator entry(system_path(folder), error), end;
       !error && entry != end; entry.increment(error)) {
    const std::u8string path = entry->path().generic_u8string();
    paths.emplace_back(path.begin(), path.end());
  }
  sort_stably(paths);
  return paths;
}

bool names_regular_file(std::string_view path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(system_path(path), ignored);
}

}  // namespace gcconv
