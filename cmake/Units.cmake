# How source files are joined into units of compilation, and how far each is optimised.

# Code in these folders, and below them, mostly runs once for each file, run or command. It is
# optimised lightly, which shortens the build. All else is hot: it runs for each line or record.
set(GCCONV_COLD_FOLDERS
    cmd
    emitters/html emitters/profile emitters/prometheus emitters/text emitters/trace
    model/analysis/compare model/analysis/metrics model/analysis/process
    model/registry model/rules
    model/runtimes/art model/runtimes/go model/runtimes/graal model/runtimes/openj9 model/runtimes/v8
    model/runtimes/dotnet/rules model/runtimes/hotspot/rules model/runtimes/hotspot/sizing
    parsers/fragments parsers/saved parsers/sources)

# A small file spends most of its time on headers, and on templates that every other file instantiates
# too, in the compiler and in clang-tidy alike. So the files of a target are joined into a few units.
# The price is that names private to a file must be unique in its unit. Each folder that is named
# after the target is a unit, and the other files are one more.
function(gcconv_join_into_units target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GCCONV_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  # windows.h defines many common words as macros, so files that include it stay by themselves.
  list(FILTER sources EXCLUDE REGEX "_windows\\.cc$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP rest)
  foreach(folder ${ARGN})
    gcconv_files_in(${folder} files ${sources})
    string(REPLACE "/" "_" unit ${folder})
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# Sets `result` to those of the given files that are in `folder` or below it.
function(gcconv_files_in folder result)
  set(prefix ${PROJECT_SOURCE_DIR}/${folder})
  set(found)
  foreach(file ${ARGN})
    cmake_path(IS_PREFIX prefix ${file} is_inside)
    if(is_inside)
      list(APPEND found ${file})
    endif()
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Makes the object libraries gcconv_hot and gcconv_cold from the given sources.
function(gcconv_add_code)
  foreach(folder ${GCCONV_COLD_FOLDERS})
    gcconv_files_in(${folder} files ${ARGN})
    list(APPEND cold_sources ${files})
  endforeach()
  set(hot_sources ${ARGN})
  list(REMOVE_ITEM hot_sources ${cold_sources})

  add_library(gcconv_hot OBJECT ${hot_sources})
  target_link_libraries(gcconv_hot PUBLIC gcconv_dependencies)
  target_compile_options(gcconv_hot PRIVATE $<$<CONFIG:Release>:-O3>)
  gcconv_join_into_units(gcconv_hot parsers)

  add_library(gcconv_cold OBJECT ${cold_sources})
  target_link_libraries(gcconv_cold PUBLIC gcconv_dependencies)
  target_compile_options(gcconv_cold PRIVATE $<$<CONFIG:Release>:-O1>)
  # This split gives two cores about equal work: each gets a large unit and a small one.
  gcconv_join_into_units(gcconv_cold model)

  # Together worth a fifth of the time on logs. Records are written a field at a time, and GCC's wide
  # loads and "rep movs" then stall on those stores. The scanners must be inlined in a large unit too.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT GCCONV_SANITIZE)
    target_compile_options(gcconv_hot PRIVATE -fno-tree-slp-vectorize --param=inline-unit-growth=300)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      target_compile_options(gcconv_hot PRIVATE -mstringop-strategy=libcall)
    endif()
  endif()

  if(GCCONV_PROFILE)
    # Code that the training did not reach is optimised as usual, and not for size.
    target_compile_options(gcconv_hot PRIVATE -fprofile-${GCCONV_PROFILE} -fprofile-partial-training)
    target_link_options(gcconv_dependencies INTERFACE -fprofile-${GCCONV_PROFILE})
  endif()
endfunction()
