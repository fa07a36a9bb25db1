# Run with -P: writes OUTPUT, a source file that defines the page of emitters/html/assets.h from the
# files in FOLDER.

# The page's modules stay modules. An import map gives each one's text as a data URL. Such a URL has
# no folder, so "./dom.js" is imported as "dom.js".
file(GLOB modules RELATIVE ${FOLDER} ${FOLDER}/*.js)
set(separator "")
foreach(name ${modules})
  file(READ ${FOLDER}/${name} text)
  string(REPLACE " from \"./" " from \"" text "${text}")
  string(REPLACE "%" "%25" text "${text}")
  string(REPLACE "#" "%23" text "${text}")
  string(REPLACE "<" "%3C" text "${text}")
  string(REPLACE "\n" "%0A" text "${text}")
  string(REPLACE "\\" "%5C" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(APPEND imports "${separator}\n\"${name}\": \"data:text/javascript;charset=utf-8,${text}\"")
  set(separator ",")
endforeach()

file(READ ${FOLDER}/index.html page)
string(REPLACE "{{imports}}" "${imports}" page "${page}")
foreach(name uplot/uPlot.min.css report.css uplot/LICENSE uplot/uPlot.iife.min.js)
  file(READ ${FOLDER}/${name} text)
  string(REPLACE "{{${name}}}" "${text}" page "${page}")
endforeach()

string(HEX "${page}" digits)
string(REGEX REPLACE "(..)" "\\\\x\\1" characters "${digits}")
file(WRITE ${OUTPUT}
     "#include \"emitters/html/assets.h\"\n"
     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
     "constexpr char kBytes[] = \"${characters}\";\n"
     "const std::string_view gcconv::assets::kPage(kBytes, sizeof kBytes - 1);\n")
