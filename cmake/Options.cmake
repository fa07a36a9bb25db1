# Compiler settings for every target.

# Records are built with designated initialisers that leave the unknown fields out.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Both misfire inside libstdc++ 12's std::optional and std::string (GCC bugs 80635 and 105329).
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict)
  # Under GCCONV_UNITY, GCC takes every source file for a header.
  add_compile_options(-Wno-subobject-linkage)
else()
  # Clang reports libstdc++ 12's own use of a deprecated function in std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(GCCONV_WERROR)
  add_compile_options(-Werror)
endif()

# Together worth a fifth of the time on logs. Records are written a field at a time, and GCC's wide
# loads and "rep movs" then stall on those stores. The scanners must be inlined in a joined folder too.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT GCCONV_SANITIZE)
  add_compile_options(-fno-tree-slp-vectorize --param=inline-unit-growth=300)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-mstringop-strategy=libcall)
  endif()
endif()

if(GCCONV_SANITIZE)
  add_compile_options(-fsanitize=${GCCONV_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${GCCONV_SANITIZE})
endif()
if(GCCONV_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The standard headers take most of the time of each small file, in the compiler and in clang-tidy.
# The price is that names private to a file must be unique in its folder.
function(gcconv_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GCCONV_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(name ${folder} NAME)
    # Each line of a unified log passes through both, so they gain most from inlining.
    string(REPLACE unified hotspot name ${name})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()
