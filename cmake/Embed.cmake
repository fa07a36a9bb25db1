# Run with -P: makes one page of TEMPLATE and the files that it names, and writes it to OUTPUT. If
# that ends in .cc, it is a source file that defines the page of emitters/html/assets.h.
#
# {{NAME}} stands for a file of the report's folder, of the template's, or of the working one.
# {{imports}} stands for the modules of the first two.
cmake_minimum_required(VERSION 3.22)

get_filename_component(own_folder ${TEMPLATE} DIRECTORY)
get_filename_component(report_folder ${CMAKE_CURRENT_LIST_DIR}/../emitters/html/page ABSOLUTE)
file(READ ${TEMPLATE} page)
string(REGEX MATCHALL "{{[A-Za-z0-9_/]+(\\.[a-z0-9.]+|/LICENSE)}}" marks "${page}")

# The modules stay modules. An import map gives each one's text as a data URL. Such a URL has no
# folder, so "./dom.js" is imported as "dom.js".
file(GLOB modules ${report_folder}/*.js ${own_folder}/*.js)
list(REMOVE_DUPLICATES modules)
set(separator "")
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  file(READ ${module} text)
  string(REGEX REPLACE " from \"\\.[a-z./]*/" " from \"" text "${text}")
  string(REPLACE "%" "%25" text "${text}")
  string(REPLACE "#" "%23" text "${text}")
  string(REPLACE "<" "%3C" text "${text}")
  string(REPLACE "\n" "%0A" text "${text}")
  string(REPLACE "\\" "%5C" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(APPEND imports "${separator}\n\"${name}\": \"data:text/javascript;charset=utf-8,${text}\"")
  set(separator ",")
endforeach()
string(REPLACE "{{imports}}" "${imports}" page "${page}")

foreach(mark ${marks})
  string(REGEX REPLACE "[{}]" "" name ${mark})
  unset(path)
  find_file(path ${name} PATHS ${report_folder} ${own_folder} ${CMAKE_CURRENT_BINARY_DIR}
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(READ ${path} text)
  string(REPLACE "${mark}" "${text}" page "${page}")
endforeach()

if(NOT OUTPUT MATCHES "\\.cc$")
  file(WRITE ${OUTPUT} "${page}")
  return()
endif()
string(HEX "${page}" digits)
string(REGEX REPLACE "(..)" "\\\\x\\1" characters "${digits}")
file(WRITE ${OUTPUT}
     "#include \"emitters/html/assets.h\"\n"
     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
     "constexpr char kBytes[] = \"${characters}\";\n"
     "const std::string_view gcconv::assets::kPage(kBytes, sizeof kBytes - 1);\n")
