# Everything comes from the system; scripts/setup.sh lists the Debian packages.
find_package(Threads REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(LibArchive REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)

# These are only headers. They are looked for directly, as their CMake targets differ by version.
find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
find_path(DATE_INCLUDE_DIR date/date.h REQUIRED)

# Debian ships no CMake package for these.
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

# Debian's re2.pc asks for -std=c++11, which would override this project's standard.
get_target_property(re2_options PkgConfig::RE2 INTERFACE_COMPILE_OPTIONS)
if(re2_options)
  list(FILTER re2_options EXCLUDE REGEX "^-std=")
  set_target_properties(PkgConfig::RE2 PROPERTIES INTERFACE_COMPILE_OPTIONS "${re2_options}")
endif()

target_include_directories(gcconv_dependencies SYSTEM INTERFACE ${UTFCPP_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR}
                           ${DATE_INCLUDE_DIR})
target_link_libraries(gcconv_dependencies INTERFACE
                      Boost::program_options EXPAT::EXPAT fmt::fmt LibArchive::LibArchive
                      PkgConfig::ISAL PkgConfig::RE2 PkgConfig::ZSTD simdjson::simdjson
                      Threads::Threads)
