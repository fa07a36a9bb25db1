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

# One library per top folder. Includes point one way: cmd -> parsers, emitters -> model.
function(gcconv_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(gcconv_${folder} STATIC ${sources})
  gcconv_join_folders(gcconv_${folder} ${sources})
  target_include_directories(gcconv_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(gcconv_${folder} PUBLIC ${ARGN})
endfunction()

gcconv_library(model fmt::fmt Threads::Threads)
gcconv_library(parsers gcconv_model simdjson::simdjson PkgConfig::RE2 PkgConfig::ISAL
               LibArchive::LibArchive Iconv::Iconv)
gcconv_library(emitters gcconv_model)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS emitters/html/*.html emitters/html/*.css emitters/html/*.js)
add_custom_command(
  OUTPUT assets.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/emitters/html -DOUTPUT=assets.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${assets} cmake/Embed.cmake)
target_sources(gcconv_emitters PRIVATE ${PROJECT_BINARY_DIR}/assets.cc)
gcconv_library(cmd gcconv_parsers gcconv_emitters Boost::program_options)

add_executable(gcconv cmd/main.cc)
target_link_libraries(gcconv PRIVATE gcconv_cmd)
target_compile_definitions(gcconv_cmd PUBLIC GCCONV_VERSION="${PROJECT_VERSION}")

include(cmake/Package.cmake)

if(GCCONV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
