// The files beside this one, which cmake/Embed.cmake compiles into the program.
#pragma once

#include <string_view>

namespace gcconv::assets {

extern const std::string_view kPage;    // page.html
extern const std::string_view kStyle;   // uPlot's style sheet, and report.css
extern const std::string_view kScript;  // uPlot with its licence, and the page's own scripts

}  // namespace gcconv::assets
