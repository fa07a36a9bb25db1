# How source files are joined into units of compilation, and how far each unit is optimised.
#
# A small file spends most of its time on the standard headers, in the compiler and in clang-tidy.
# So each folder is compiled as one unit, on top of a precompiled header. The price is that names
# private to a file must be unique in its unit.

# Folders that share a unit, as pairs of a pattern and the unit's name. Any other folder has its own.
# Each line of a unified log passes through both of HotSpot's, so they gain most from inlining.
set(GCCONV_SHARED_UNITS
    "^parsers/hotspot/unified$" parsers_hotspot
    "^parsers(/saved|/sources)?$" parsers_sources
    "^parsers/io$" parsers_text
    "^model/(rules|runtimes)$" model_rules
    "^emitters$" emitters_table
    "^emitters/(html|text|trace)$" emitters_pages
    "^cmd(/batch|/options)?$" cmd)

function(gcconv_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GCCONV_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(REPLACE "/" "_" unit ${folder})
    set(rules ${GCCONV_SHARED_UNITS})
    while(rules)
      list(POP_FRONT rules pattern shared)
      if(folder MATCHES ${pattern})
        set(unit ${shared})
      endif()
    endwhile()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# For code that runs for each line, event or record.
function(gcconv_optimise_for_speed target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  # Together worth a fifth of the time on logs. Records are written a field at a time, and GCC's wide
  # loads and "rep movs" then stall on those stores. The scanners must be inlined in a large unit too.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT GCCONV_SANITIZE)
    target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize --param=inline-unit-growth=300)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      target_compile_options(${target} PRIVATE -mstringop-strategy=libcall)
    endif()
  endif()
endfunction()

# For code that runs once for each file or run.
function(gcconv_optimise_for_build_time target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

function(gcconv_precompile_headers target)
  if(GCCONV_UNITY)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <deque> <functional> <map>
                              <memory> <optional> <span> <string> <unordered_map> <variant> <vector>
                              <fmt/format.h>)
  endif()
endfunction()
