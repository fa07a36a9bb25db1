find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc support/*.cc)
add_executable(gcconv_tests ${sources})
target_link_libraries(gcconv_tests PRIVATE gcconv_parsers GTest::gmock_main)
target_compile_definitions(gcconv_tests PRIVATE GCCONV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code would double the build time and gain nothing.
target_compile_options(gcconv_tests PRIVATE -O0)
gtest_discover_tests(gcconv_tests DISCOVERY_MODE PRE_TEST)
