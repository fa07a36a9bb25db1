# The program as WebAssembly. It is linked twice, as Node.js and a browser have different files:
# into the npm package in package/, and into the page gcconv.html.
set(wasm ${PROJECT_SOURCE_DIR}/cmd/wasm)

add_executable(gcconv_for_page cmd/main.cc)
target_link_libraries(gcconv_for_page PRIVATE gcconv_all workerfs.js)

foreach(target gcconv gcconv_for_page)
  # Above -O1 the linker runs Binaryen, and conda-forge's is too old for its Emscripten. The objects
  # keep their own level. There are no threads, as a page would need a server's headers for those.
  target_link_options(${target} PRIVATE -O1 -g0 -sMODULARIZE -sEXPORT_NAME=startProgram -sEXIT_RUNTIME
                      -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sDYNAMIC_EXECUTION=0)
  target_sources(${target} PRIVATE ${wasm}/system_calls_posix.cc)
endforeach()
target_link_options(gcconv PRIVATE -sENVIRONMENT=node -sNODERAWFS -sEXPORTED_RUNTIME_METHODS=FS,ENV
                    -sEXPORTED_FUNCTIONS=_main,_raise)
target_link_options(gcconv_for_page PRIVATE -sENVIRONMENT=worker -sEXPORTED_RUNTIME_METHODS=FS)

# ---- The npm package

set_target_properties(gcconv PROPERTIES OUTPUT_NAME program SUFFIX .cjs RUNTIME_OUTPUT_DIRECTORY package)
configure_file(${wasm}/npm/package.json.in package/package.json @ONLY)
file(GLOB modules CONFIGURE_DEPENDS ${wasm}/npm/*.mjs)
foreach(file ${modules} README.md LICENSE ${GCCONV_LIBRARIES}/NOTICES.txt)
  configure_file(${file} package/ COPYONLY)
endforeach()

# ---- The page

# Writes NAME.base64 from FILE, gzipped.
function(pack_for_page name file)
  add_custom_command(OUTPUT ${name}.base64 COMMAND gzip -9n <${file} | base64 -w0 >${name}.base64
                     DEPENDS ${ARGN})
endfunction()
set(sample ${PROJECT_SOURCE_DIR}/testdata/service/g1-leak.log.gz)
pack_for_page(program gcconv_for_page.wasm gcconv_for_page)
pack_for_page(sample ${sample} ${sample})
pack_for_page(notices ${GCCONV_LIBRARIES}/NOTICES.txt ${GCCONV_LIBRARIES}/NOTICES.txt)
add_custom_command(OUTPUT worker.txt COMMAND cat gcconv_for_page.js ${wasm}/worker.js >worker.txt
                   DEPENDS gcconv_for_page ${wasm}/worker.js)
pack_for_page(worker worker.txt worker.txt)
file(CONFIGURE OUTPUT version.txt CONTENT ${PROJECT_VERSION})

file(GLOB page_files CONFIGURE_DEPENDS ${wasm}/page/*)
add_custom_command(
  OUTPUT gcconv.html
  COMMAND ${CMAKE_COMMAND} -DTEMPLATE=${wasm}/page/index.html -DOUTPUT=gcconv.html
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS program.base64 sample.base64 notices.base64 worker.base64 ${assets} ${page_files} cmake/Embed.cmake)
add_custom_target(page ALL DEPENDS gcconv.html)
