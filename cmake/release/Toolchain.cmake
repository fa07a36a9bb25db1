# The compiler for the target that GCCONV_TARGET names in the environment: Debian's GCC, or the
# Emscripten in the folder that EMSCRIPTEN names there. Libraries and headers come only from the compiler
# and from the folder that GCCONV_PREFIX names there.

if("$ENV{GCCONV_TARGET}" STREQUAL "wasm")
  include($ENV{EMSCRIPTEN}/cmake/Modules/Platform/Emscripten.cmake)
  set(target_flags "-fwasm-exceptions -msimd128")
elseif("$ENV{GCCONV_TARGET}" STREQUAL "windows-x86_64")
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_SYSTEM_PROCESSOR x86_64)
  # The variant with POSIX threads is the one that has std::thread.
  set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
  set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
  set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
else()
  set(CMAKE_SYSTEM_NAME Linux)
  string(REPLACE "linux-" "" CMAKE_SYSTEM_PROCESSOR "$ENV{GCCONV_TARGET}")
  set(CMAKE_C_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-gcc)
  set(CMAKE_CXX_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-g++)
endif()

set(CMAKE_FIND_ROOT_PATH $ENV{GCCONV_PREFIX})
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# So that the linker can drop what is not called.
set(CMAKE_C_FLAGS_INIT "-ffunction-sections -fdata-sections ${target_flags}")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
