#include <fnmatch.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "cmd/system/system.h"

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

bool takes_escapes(StandardStream stream) {
  const char* terminal = std::getenv("TERM");
  return is_terminal(stream) && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::optional<std::size_t> width_of_terminal(StandardStream stream) {
  winsize size{};
  if (ioctl(descriptor_of(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

void write_to_standard_error(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

std::vector<std::string> program_arguments(int count, char** words) {
  return {words + 1, words + count};
}

std::vector<std::string> paths_named_by(const std::string& operand) { return {operand}; }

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
