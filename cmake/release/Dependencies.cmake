# Takes the place of cmake/Dependencies.cmake for a file that depends on nothing.

target_include_directories(gcconv_dependencies SYSTEM INTERFACE ${GCCONV_LIBRARIES}/include)
target_compile_definitions(gcconv_dependencies INTERFACE GCCONV_STATIC LIBARCHIVE_STATIC XML_STATIC)
target_link_directories(gcconv_dependencies INTERFACE ${GCCONV_LIBRARIES}/lib)
target_link_libraries(gcconv_dependencies INTERFACE
                      boost_program_options re2 simdjson fmt isal expat archive zstd lzma bz2 lz4 z)
if(NOT EMSCRIPTEN)
  target_link_options(gcconv_dependencies INTERFACE -static -pthread -s -Wl,--gc-sections)
endif()
if(WIN32)
  target_link_libraries(gcconv_dependencies INTERFACE shlwapi)
  # Windows gives a program 2 MiB of stack, where the limits of the readers allow for 8.
  target_link_options(gcconv_dependencies INTERFACE -Wl,--stack,8388608 -Wl,--no-insert-timestamp)
elseif(NOT EMSCRIPTEN)
  # See parsers/io/archive_header_posix.cc.
  target_link_options(gcconv_dependencies INTERFACE -Wl,--wrap=nl_langinfo)
endif()
