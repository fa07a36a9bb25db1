#include "parsers/io/archive_header.h"

#include <archive_entry.h>
#include <langinfo.h>

#include <clocale>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#if defined(GCCONV_STATIC) && defined(__GLIBC__)
// Static glibc loads C.UTF-8 from the machine that it runs on, which may have none. So the linker
// sends libarchive's question about the encoding here.
extern "C" const char* __real_nl_langinfo(nl_item item);
extern "C" const char* __wrap_nl_langinfo(nl_item item) {
  return item == CODESET ? "UTF-8" : __real_nl_langinfo(item);
}
#endif

namespace gcconv {
namespace {

locale_t utf8_locale() {
  const locale_t plain = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return plain != nullptr ? plain : newlocale(LC_CTYPE_MASK, "en_US.UTF-8", nullptr);  // macOS
}

}  // namespace

ArchiveHeader read_archive_header(archive* handle) {
  static const locale_t kUtf8 = utf8_locale();
  ArchiveHeader header;
  const locale_t own_locale = uselocale(kUtf8);
  header.status = archive_read_next_header(handle, &header.entry);
  const char* path = header.was_read() ? archive_entry_pathname(header.entry) : nullptr;
  uselocale(own_locale);
  if (path != nullptr) header.path = path;
  return header;
}

}  // namespace gcconv
