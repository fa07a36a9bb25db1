# Builds gcconv's libraries as static ones for one target, and installs them in CMAKE_INSTALL_PREFIX.
# SOURCES has a folder for each of Debian's source packages. scripts/release runs this.
cmake_minimum_required(VERSION 3.22)
project(gcconv_libraries LANGUAGES C CXX)
include(ExternalProject)

set(prefix ${CMAKE_INSTALL_PREFIX})
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-w)

# These are only headers, and the same for every target. A cross compiler must not see the rest of
# /usr/include.
file(MAKE_DIRECTORY ${prefix}/include ${prefix}/lib)
foreach(folder boost date protozero utf8)
  file(CREATE_LINK /usr/include/${folder} ${prefix}/include/${folder} SYMBOLIC)
endforeach()

# For a library that is no more than a list of files. FILES and HEADERS are patterns within FOLDER.
function(plain_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;HEADERS_TO" "FILES;HEADERS;OPTIONS")
  set(folder ${SOURCES}/${arg_FOLDER})
  list(TRANSFORM arg_FILES PREPEND ${folder}/)
  list(TRANSFORM arg_HEADERS PREPEND ${folder}/)
  file(GLOB files ${arg_FILES})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PRIVATE ${folder} ${prefix}/include)
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${prefix}/lib)
  if(arg_HEADERS)
    file(GLOB headers ${arg_HEADERS})
    file(COPY ${headers} DESTINATION ${prefix}/include/${arg_HEADERS_TO})
  endif()
endfunction()

plain_library(z FOLDER zlib FILES *.c HEADERS zlib.h zconf.h OPTIONS -DHAVE_UNISTD_H)
plain_library(bz2 FOLDER bzip2 HEADERS bzlib.h
              FILES blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c)
plain_library(lz4 FOLDER lz4/lib FILES *.c HEADERS lz4*.h)
plain_library(zstd FOLDER libzstd/lib FILES common/*.c decompress/*.c HEADERS zstd.h zstd_errors.h
              OPTIONS -DZSTD_DISABLE_ASM)
plain_library(fmt FOLDER fmtlib/include FILES ../src/format.cc HEADERS fmt/*.h HEADERS_TO fmt)
plain_library(simdjson FOLDER simdjson/singleheader FILES simdjson.cpp HEADERS simdjson.h)
plain_library(re2 FOLDER re2 FILES re2/*.cc util/rune.cc util/strutil.cc HEADERS re2/*.h HEADERS_TO re2)
# Boost 1.74 uses std::unary_function, which libc++ no longer has.
plain_library(boost_program_options FOLDER boost1.74/libs/program_options/src FILES *.cpp
              OPTIONS -Os -DBOOST_NO_CXX98_FUNCTION_BASE=)

# For a library with a CMake project. BUILD is its target, which leaves the file BUILT.
function(cmake_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;BUILD;BUILT" "HEADERS;OPTIONS;DEPENDS")
  list(TRANSFORM arg_HEADERS PREPEND <SOURCE_DIR>/)
  ExternalProject_Add(
    ${name}
    SOURCE_DIR ${SOURCES}/${arg_FOLDER}
    DEPENDS ${arg_DEPENDS}
    CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE} --log-level=ERROR -Wno-dev -DCMAKE_BUILD_TYPE=Release
               -DBUILD_SHARED_LIBS=OFF "-DCMAKE_C_FLAGS_RELEASE=-O2 -w" ${arg_OPTIONS}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target ${arg_BUILD}
    INSTALL_COMMAND sh -c "cp ${arg_BUILT} ${prefix}/lib/lib${name}.a"
    COMMAND cp -r ${arg_HEADERS} ${prefix}/include)
endfunction()

cmake_library(lzma FOLDER xz-utils BUILD liblzma BUILT liblzma.a
              HEADERS src/liblzma/api/lzma.h src/liblzma/api/lzma
              OPTIONS -DBUILD_TESTING=OFF -DCREATE_XZ_SYMLINKS=OFF -DCREATE_LZMA_SYMLINKS=OFF)

# Debian's patches need XML_DTD to be 1, where Expat's own option would only define it.
set(expat_options -DEXPAT_SHARED_LIBS=OFF -DEXPAT_RELEASE_POSTFIX= -DEXPAT_DTD=OFF
                  "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -DXML_DTD=1")
foreach(part TOOLS EXAMPLES TESTS DOCS)
  list(APPEND expat_options -DEXPAT_BUILD_${part}=OFF)
endforeach()
cmake_library(expat FOLDER expat/expat BUILD expat BUILT libexpat.a HEADERS lib/expat.h lib/expat_external.h
              OPTIONS ${expat_options})

if(EMSCRIPTEN)
  include(LibrariesWasm.cmake)
  return()
endif()

# Without the two ZLIB_WINAPI answers, CMake 3.25 crashes when it configures libarchive for Windows.
set(archive_options -DPOSIX_REGEX_LIB=NONE "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -DLZMA_API_STATIC"
                    -DZLIB_WINAPI_EXITCODE=1 -DZLIB_WINAPI_EXITCODE__TRYRUN_OUTPUT=)
foreach(part ZLIB BZip2 LZMA ZSTD LZ4)
  list(APPEND archive_options -DENABLE_${part}=ON)
endforeach()
foreach(part OPENSSL MBEDTLS NETTLE CNG LIBB2 LZO LIBXML2 EXPAT PCREPOSIX LIBGCC ICONV ACL XATTR TAR CPIO CAT
             TEST WERROR)
  list(APPEND archive_options -DENABLE_${part}=OFF)
endforeach()
cmake_library(archive FOLDER libarchive BUILD archive_static BUILT libarchive/libarchive*.a
              HEADERS libarchive/archive.h libarchive/archive_entry.h
              DEPENDS z bz2 lz4 zstd lzma OPTIONS ${archive_options})

# ISA-L's makefile builds where the sources are, so it gets a copy. It would choose yasm for Windows.
set(isal_options host_cpu=${CMAKE_SYSTEM_PROCESSOR})
if(WIN32)
  list(APPEND isal_options arch=mingw AS=nasm)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  list(APPEND isal_options arch=aarch64)
endif()
ExternalProject_Add(
  isal
  URL ${SOURCES}/libisal
  BUILD_IN_SOURCE ON
  CONFIGURE_COMMAND ""
  BUILD_COMMAND make -s -f Makefile.unx lib units=igzip DEBUG= CC=${CMAKE_C_COMPILER} AR=${CMAKE_AR} ${isal_options}
  INSTALL_COMMAND cp bin/isa-l.a ${prefix}/lib/libisal.a
  COMMAND cp -rT include ${prefix}/include/isa-l)
