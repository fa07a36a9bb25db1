# Compiler settings for every target.

# Records are built with designated initialisers that leave the unknown fields out.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Both misfire inside libstdc++ 12's std::optional and std::string (GCC bugs 80635 and 105329).
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict)
else()
  # Clang reports libstdc++ 12's own use of a deprecated function in std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(GCCONV_WERROR)
  add_compile_options(-Werror)
endif()

if(GCCONV_LTO AND NOT GCCONV_SANITIZE)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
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
