#include "parsers/io/archive_header.h"

#include <archive_entry.h>

#include "parsers/io/handles_windows.h"

namespace gcconv {

// A name in UTF-8 that the archive does not mark as such comes through as its own bytes. One that
// is marked, or is in the machine's code page, has to be asked for as wide text.
ArchiveHeader read_archive_header(archive* handle) {
  ArchiveHeader header;
  header.status = archive_read_next_header(handle, &header.entry);
  if (!header.was_read()) return header;
  const char* bytes = archive_entry_pathname(header.entry);
  const std::string_view plain = bytes != nullptr ? bytes : "";
  if (!plain.empty() && plain.find('?') == std::string_view::npos && narrow(wide(plain)) == plain) {
    header.path = plain;
  } else if (const wchar_t* units = archive_entry_pathname_w(header.entry)) {
    header.path = narrow(units);
  }
  return header;
}

}  // namespace gcconv
