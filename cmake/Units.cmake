# How source files are joined into units of compilation, and how far each is optimised. Together these
# nearly halve the time of a first build.

# Code that runs only once for each file, run or command. It is hardly optimised.
set(GCCONV_COLD_FILES
    "^cmd/"
    "^emitters/html/(report|compared_runs|flame_graph|run_facts_json|run_answers_json)\\.cc$"
    "^emitters/(text/.*|table/table_writer)\\.cc$"
    "^model/analysis/compare/"
    "^model/analysis/.*/([a-z]+_metrics|facts|filled_heap|heap_history|iterations|leak_outlook|live_trend|metric_row|outside_heap|pool|shared_stops|stop_verdict)\\.cc$"
    "^model/records/(diagnostics|profile|quantities|real_number|usage_error)\\.cc$"
    "^model/requests/request_join\\.cc$"
    "^model/(registry|rules)/"
    "^model/runtimes/.*/(facts|hints|profile|settings)\\.cc$"
    "^model/runtimes/.*/rules/"
    "^model/runtimes/.*/sizing/(peak|pointers|recommendation|sizing|workload)\\.cc$"
    "^model/time/(date_layouts|durations|time_bound)\\.cc$"
    "^parsers/(formats\\.cc$|text/line_shape|io/folder|requests/log_shape|sources/)")
# Code that runs for each record, but only in some commands or on uncommon inputs.
set(GCCONV_WARM_FILES
    "^emitters/(html/|profile/|prometheus/|trace/|table/saved_records)"
    "^model/allocations/(ranking|site_growth)\\.cc$"
    "^model/analysis/.*/(intervals|stretch)\\.cc$"
    "^model/runtimes/.*(pacing|rules|sizing)(/.*)?\\.cc$"
    "^parsers/(saved/|fragments/|jfr/json_|dotnet/xml_|text/exports/(csv|export_order))")
# All else is hot: it runs for each line or event.

# Sets `result` to "cold", "warm" or "hot".
function(gcconv_heat_of file result)
  set(${result} hot PARENT_SCOPE)
  foreach(heat warm cold)
    string(TOUPPER GCCONV_${heat}_FILES patterns)
    foreach(pattern ${${patterns}})
      if(file MATCHES ${pattern})
        set(${result} ${heat} PARENT_SCOPE)
      endif()
    endforeach()
  endforeach()
endfunction()

# A small file spends most of its time on headers, and on templates that every other file instantiates
# too, in the compiler and in clang-tidy alike. So the files of a target are joined into a few units.
# The price is that names private to a file must be unique in its unit.
function(gcconv_unit_of file heat result)
  if(file MATCHES "^tests/(parsers/[a-z0-9]+)/" OR file MATCHES "^(tests/[a-z]+)/")
    set(unit ${CMAKE_MATCH_1})
  elseif(file MATCHES "^cmd/record/")
    # It includes many of the system's headers, whose macros and names the rest need not avoid.
    set(unit record)
  elseif(heat STREQUAL "hot" AND file MATCHES "^parsers/" AND NOT file MATCHES "^parsers/(fields|io|requests|text)/")
    # Each format has a namespace of its own. This makes four units in all, and two cores finish together.
    set(unit formats)
  else()
    set(unit common)
  endif()
  string(REPLACE "/" "_" unit ${unit})
  set(${result} ${unit} PARENT_SCOPE)
endfunction()

function(gcconv_join_into_units target heat)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GCCONV_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    file(RELATIVE_PATH file ${PROJECT_SOURCE_DIR} ${source})
    gcconv_unit_of(${file} ${heat} unit)
    # windows.h defines many common words as macros, so files that include it stay by themselves.
    if(NOT file MATCHES "_windows\\.cc$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
endfunction()

# Makes the object libraries gcconv_hot, gcconv_warm and gcconv_cold from the given sources.
function(gcconv_add_code)
  foreach(source ${ARGN})
    file(RELATIVE_PATH file ${PROJECT_SOURCE_DIR} ${source})
    gcconv_heat_of(${file} heat)
    list(APPEND ${heat}_sources ${source})
  endforeach()
  set(hot_level -O3)
  set(warm_level -O1)
  set(cold_level -Og)
  # In this order, as the longest should start first.
  foreach(heat hot cold warm)
    add_library(gcconv_${heat} OBJECT ${${heat}_sources})
    target_link_libraries(gcconv_${heat} PUBLIC gcconv_dependencies)
    target_compile_options(gcconv_${heat} PRIVATE $<$<CONFIG:Release>:${${heat}_level}>)
    gcconv_join_into_units(gcconv_${heat} ${heat} ${${heat}_sources})
  endforeach()

  # Together worth a fifth of the time on logs. Records are written a field at a time, and GCC's wide
  # loads and "rep movs" then stall on those stores. The scanners must be inlined in a large unit too.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT GCCONV_SANITIZE)
    target_compile_options(gcconv_hot PRIVATE -fno-tree-slp-vectorize --param=inline-unit-growth=300)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      target_compile_options(gcconv_hot PRIVATE -mstringop-strategy=libcall)
    endif()
  endif()
endfunction()
