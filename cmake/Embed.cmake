# Run with -P: writes OUTPUT, a source file that defines the texts of emitters/html/assets.h from
# the files in FOLDER.

function(define name text)
  string(HEX "${text}" digits)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${digits}")
  file(APPEND ${OUTPUT} "constexpr char ${name}Bytes[] = {${characters}};\n"
                        "const std::string_view ${name}(${name}Bytes, sizeof ${name}Bytes);\n")
endfunction()

function(join result)
  foreach(name ${ARGN})
    file(READ ${FOLDER}/${name} text)
    string(APPEND all "${text}\n")
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

join(page page.html)
join(style uplot/uPlot.min.css report.css)
join(licence uplot/LICENSE)
join(script uplot/uPlot.iife.min.js units.js dom.js charts.js report.js)

file(WRITE ${OUTPUT} "#include \"emitters/html/assets.h\"\nnamespace gcconv::assets {\n")
define(kPage "${page}")
define(kStyle "${style}")
define(kScript "/* uPlot\n${licence}*/\n${script}")
file(APPEND ${OUTPUT} "}\n")
