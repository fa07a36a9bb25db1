cmake_minimum_required(VERSION 3.22)
project(gcconv VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Metrics and converters for JVM and .NET garbage-collection data")

option(GCCONV_TESTS "Build the tests" ON)
option(GCCONV_WERROR "Treat compiler warnings as errors" OFF)
option(GCCONV_UNITY "Compile each folder as one file, which builds and runs faster" ON)
option(GCCONV_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
set(GCCONV_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Options.cmake)
include(cmake/Units.cmake)

file(GLOB_RECURSE assets CONFIGURE_DEPENDS emitters/html/*.html emitters/html/*.css emitters/html/*.js)
add_custom_command(
  OUTPUT assets.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/emitters/html -DOUTPUT=assets.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${assets} cmake/Embed.cmake)

# The code is split by how often it runs. Which folder may include which is scripts/check-includes's
# concern.
file(GLOB_RECURSE hot CONFIGURE_DEPENDS model/*.cc parsers/*.cc emitters/*.cc cmd/*.cc)
list(FILTER hot EXCLUDE REGEX "/cmd/main\\.cc$")
set(cold ${hot})
set(cold_folders "/(cmd|cmd/[a-z]+|emitters/html|emitters/text|emitters/trace|model/rules|model/runtimes|model/runtimes/[a-z0-9]+)/[a-z_0-9]+\\.cc$")
list(FILTER cold INCLUDE REGEX ${cold_folders})
list(FILTER hot EXCLUDE REGEX ${cold_folders})

foreach(part hot cold)
  add_library(gcconv_${part} OBJECT ${${part}})
  gcconv_join_folders(gcconv_${part} ${${part}})
  gcconv_precompile_headers(gcconv_${part})
  target_link_libraries(gcconv_${part} PUBLIC gcconv_dependencies)
endforeach()
gcconv_optimise_for_speed(gcconv_hot)
gcconv_optimise_for_build_time(gcconv_cold)
target_sources(gcconv_cold PRIVATE ${PROJECT_BINARY_DIR}/assets.cc)

add_library(gcconv_all STATIC $<TARGET_OBJECTS:gcconv_hot> $<TARGET_OBJECTS:gcconv_cold>)
target_link_libraries(gcconv_all PUBLIC gcconv_dependencies)

add_executable(gcconv cmd/main.cc)
target_link_libraries(gcconv PRIVATE gcconv_all)
gcconv_optimise_for_build_time(gcconv)

include(cmake/Package.cmake)

if(GCCONV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
