cmake_minimum_required(VERSION 3.22)
project(gcconv VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Metrics and converters for garbage-collection data")

option(GCCONV_TESTS "Build the tests" ON)
option(GCCONV_WERROR "Treat compiler warnings as errors" OFF)
option(GCCONV_UNITY "Join files into a few units, which builds and runs faster" ON)
option(GCCONV_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
set(GCCONV_LIBRARIES "" CACHE PATH "Link statically, with the libraries that scripts/release built there")
set(GCCONV_PROFILE "" CACHE STRING "The step of profile-guided optimisation with GCC: generate or use")
set(GCCONV_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(gcconv_dependencies INTERFACE)
target_include_directories(gcconv_dependencies INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(gcconv_dependencies INTERFACE GCCONV_VERSION="${PROJECT_VERSION}")
if(GCCONV_LIBRARIES)
  include(cmake/release/Dependencies.cmake)
else()
  include(cmake/Dependencies.cmake)
endif()
include(cmake/Options.cmake)
include(cmake/Units.cmake)

file(GLOB_RECURSE assets CONFIGURE_DEPENDS emitters/html/page/*)
add_custom_command(
  OUTPUT assets.cc
  COMMAND ${CMAKE_COMMAND} -DTEMPLATE=${PROJECT_SOURCE_DIR}/emitters/html/page/index.html -DOUTPUT=assets.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${assets} cmake/Embed.cmake)

# Which folder may include which is checked by scripts/check-includes.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS model/*.cc parsers/*.cc emitters/*.cc cmd/*.cc)
list(FILTER sources EXCLUDE REGEX "/cmd/(main\\.cc$|wasm/)")
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_posix\\.cc$")
else()
  list(FILTER sources EXCLUDE REGEX "_windows\\.cc$")
endif()
if(WIN32 OR EMSCRIPTEN)
  # Of `record`, these have only the options and a refusal.
  list(FILTER sources EXCLUDE REGEX "/cmd/record/")
  list(APPEND sources ${PROJECT_SOURCE_DIR}/cmd/record/record.cc ${PROJECT_SOURCE_DIR}/cmd/record/refusal.cc)
else()
  list(FILTER sources EXCLUDE REGEX "/cmd/record/refusal\\.cc$")
endif()
gcconv_add_code(${sources})
target_sources(gcconv_cold PRIVATE ${PROJECT_BINARY_DIR}/assets.cc)

add_library(gcconv_all INTERFACE)
target_link_libraries(gcconv_all INTERFACE $<TARGET_OBJECTS:gcconv_hot> $<TARGET_OBJECTS:gcconv_cold>
                      gcconv_dependencies)
add_dependencies(gcconv_all gcconv_hot gcconv_cold)

add_executable(gcconv cmd/main.cc)
target_link_libraries(gcconv PRIVATE gcconv_all)

if(EMSCRIPTEN)
  include(cmake/Wasm.cmake)
elseif(NOT GCCONV_LIBRARIES)
  include(cmake/Package.cmake)
endif()

if(GCCONV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
