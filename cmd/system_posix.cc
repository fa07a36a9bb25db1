#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "cmd/system.h"

namespace gcconv {
namespace {

int descriptor_of(StandardStream stream) {
  if (stream == StandardStream::kInput) return STDIN_FILENO;
  return stream == StandardStream::kOutput ? STDOUT_FILENO : STDERR_FILENO;
}

// `result` is what stat or fstat has just returned.
FileStatus file_status(int result, const struct stat& status) {
  using enum FileStatus::Kind;
  if (result != 0) return {.kind = errno == EACCES ? kForbidden : kMissing};
  return {.kind = S_ISREG(status.st_mode)   ? kFile
                  : S_ISDIR(status.st_mode) ? kFolder
                                            : kOther,
          .id = {status.st_dev, status.st_ino},
          .size = status.st_size};
}

}  // namespace

bool is_terminal(StandardStream stream) { return isatty(descriptor_of(stream)) == 1; }

FileStatus status_of(const std::string& path) {
  struct stat status{};
  return file_status(stat(path.c_str(), &status), status);
}

FileStatus status_of(StandardStream stream) {
  struct stat status{};
  return file_status(fstat(descriptor_of(stream), &status), status);
}

bool matches_glob(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

}  // namespace gcconv
