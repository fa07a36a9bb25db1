// Reads the header of an archive's member, with its name in UTF-8. libarchive gives names in the
// encoding of the locale, which each operating system needs its own way around.
#pragma once

#include <archive.h>

#include <optional>
#include <string>

namespace gcconv {

struct ArchiveHeader {
  int status = ARCHIVE_FATAL;  // of archive_read_next_header
  archive_entry* entry = nullptr;
  std::optional<std::string> path;

  bool was_read() const { return status == ARCHIVE_OK || status == ARCHIVE_WARN; }
};

ArchiveHeader read_archive_header(archive* handle);

}  // namespace gcconv
