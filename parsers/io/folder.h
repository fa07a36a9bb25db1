// What is in a folder. Paths are UTF-8 on Windows, and any bytes elsewhere.
#pragma once

#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace gcconv {

// Each is `folder`, a slash and a name, in byte order. After an error, those that were found
// before.
std::vector<std::string> paths_in(std::string_view folder, std::error_code& error);

// Not a folder, a pipe or a device. Links are followed.
bool names_regular_file(std::string_view path);

}  // namespace gcconv
