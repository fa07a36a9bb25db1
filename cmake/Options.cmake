# Compiler settings for every target.

# Records are built with designated initialisers that leave the unknown fields out.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
# On Arm, a fused multiply and add would round otherwise, and change the last digit of estimates.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Both misfire inside libstdc++ 12's std::optional and std::string (GCC bugs 80635 and 105329).
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict)
  # Under GCCONV_UNITY, GCC takes every source file for a header.
  add_compile_options(-Wno-subobject-linkage)
  # GCC spends a tenth of its time collecting its own garbage, unless it may take 512 MiB first.
  add_compile_options(--param=ggc-min-heapsize=524288)
else()
  # Clang reports libstdc++ 12's own use of a deprecated function in std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
  # Boost 1.74 uses std::unary_function, which libc++ no longer has.
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE=)
endif()
if(WIN32)
  # A unit has more sections than a plain object file can number.
  add_compile_options(-Wa,-mbig-obj)
endif()
if(GCCONV_WERROR)
  add_compile_options(-Werror)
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
