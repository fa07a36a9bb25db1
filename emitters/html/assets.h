// The files in page/, which cmake/Embed.cmake compiles into the program.
#pragma once

#include <string_view>

namespace gcconv::assets {

// index.html with its styles and scripts filled in. The mark {{report}} is left.
extern const std::string_view kPage;

}  // namespace gcconv::assets
