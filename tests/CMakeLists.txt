file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzzer.cc)

if(GCCONV_FUZZ)
  add_library(gcconv_pipeline STATIC support/contract.cc support/pipeline.cc support/request_pipeline.cc)
  target_link_libraries(gcconv_pipeline PUBLIC gcconv_all)
  foreach(source ${fuzzers})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE gcconv_pipeline)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
  return()
endif()

find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cmd/*.cc emitters/*.cc model/*.cc parsers/*.cc support/*.cc)

# Compiled but never linked, so that the fuzz targets stay buildable without Clang, and are linted.
add_library(gcconv_fuzz_targets OBJECT ${fuzzers})
target_link_libraries(gcconv_fuzz_targets PRIVATE gcconv_dependencies)
target_compile_options(gcconv_fuzz_targets PRIVATE -O0)

add_executable(gcconv_tests ${sources} fuzz/replay_test.cc)
gcconv_join_into_units(gcconv_tests tests/cmd tests/emitters tests/model tests/parsers tests/parsers/dotnet
                       tests/parsers/hotspot tests/parsers/jfr)
add_dependencies(gcconv_tests gcconv)
target_link_libraries(gcconv_tests PRIVATE gcconv_all GTest::gmock_main)
target_compile_definitions(gcconv_tests PRIVATE GCCONV_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                GCCONV_PROGRAM_DIR="${PROJECT_BINARY_DIR}")
if(GCCONV_SANITIZE)
  target_compile_definitions(gcconv_tests PRIVATE GCCONV_SANITIZED)
endif()
# Optimising the tests' own code would double the build time and gain nothing.
target_compile_options(gcconv_tests PRIVATE -O0)
gtest_discover_tests(gcconv_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)

# These load the program's traces and reports in a browser's engines. scripts/test installs them.
find_program(NODE node)
if(NODE AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/web/node_modules AND NOT GCCONV_SANITIZE)
  # add_web_test(NAME FILE [VARIABLE=VALUE...])
  function(add_web_test name file)
    add_test(NAME Web.${name} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/web/${file}.test.mjs)
    set_tests_properties(Web.${name} PROPERTIES ENVIRONMENT "GCCONV=$<TARGET_FILE:gcconv>;${ARGN}" COST 60)
  endfunction()
  add_web_test(traces traces)
  add_web_test(large_reports large_reports)
  add_web_test(some_recordings every_recording SHARD=1/16)
  # scripts/test leaves out the tests that have "Slow" in their names.
  foreach(part run_page run_answers first_pages getting_around)
    add_web_test(${part} ${part})
    add_web_test(Slow.${part}_in_firefox ${part} BROWSER_KIND=firefox)
  endforeach()
  add_web_test(Slow.every_recording_1 every_recording SHARD=1/2)
  add_web_test(Slow.every_recording_2 every_recording SHARD=2/2)
endif()
