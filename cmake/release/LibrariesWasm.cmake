# libarchive and ISA-L for WebAssembly, where their own ways of building do not serve.

plain_library(archive FOLDER libarchive/libarchive HEADERS archive.h archive_entry.h
              FILES archive_acl.c archive_check_magic.c archive_cryptor.c archive_entry.c
                    archive_entry_sparse.c archive_entry_xattr.c archive_hmac.c archive_ppmd8.c
                    archive_rb.c archive_read.c archive_read_add_passphrase.c
                    archive_read_support_filter_bzip2.c archive_read_support_filter_lz4.c
                    archive_read_support_filter_xz.c archive_read_support_format_empty.c
                    archive_read_support_format_raw.c archive_read_support_format_tar.c
                    archive_read_support_format_zip.c archive_string.c archive_string_sprintf.c
                    archive_util.c archive_virtual.c xxhash.c
              OPTIONS "-DPLATFORM_CONFIG_H=\"${CMAKE_CURRENT_LIST_DIR}/archive_config_wasm.h\"")
add_dependencies(archive lzma)

plain_library(isal FOLDER libisal HEADERS include/*.h HEADERS_TO isa-l
              FILES crc/crc_base.c crc/crc64_base.c crc/crc_base_aliases.c igzip/adler32_base.c
                    igzip/encode_df.c igzip/flatten_ll.c igzip/huff_codes.c igzip/hufftables_c.c
                    igzip/igzip.c igzip/igzip_base.c igzip/igzip_base_aliases.c igzip/igzip_icf_base.c
                    igzip/igzip_icf_body.c igzip/igzip_inflate.c igzip/proc_heap_base.c
              OPTIONS -I${SOURCES}/libisal/include)
target_sources(isal PRIVATE ${CMAKE_CURRENT_LIST_DIR}/isal_aliases_wasm.c)
foreach(name isal_adler32 adler32_base set_long_icf_fg set_long_icf_fg_base gen_icf_map_lh1 gen_icf_map_h1_base)
  set_property(SOURCE ${SOURCES}/libisal/igzip/igzip_base_aliases.c APPEND
               PROPERTY COMPILE_DEFINITIONS ${name}=unused_${name})
endforeach()
