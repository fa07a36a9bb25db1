#include "parsers/io/open_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "model/records/diagnostics.h"

namespace gcconv {
namespace {

[[noreturn]] void fail() { throw InputError(std::generic_category().message(errno)); }

}  // namespace

OpenFile::OpenFile(std::string path)
    : path_(std::move(path)),
      handle_(path_ == "-" ? STDIN_FILENO : open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (handle_ < 0) fail();
}

OpenFile::~OpenFile() {
  if (path_ != "-") close(static_cast<int>(handle_));
}

bool OpenFile::is_regular() const {
  struct stat status{};
  return fstat(static_cast<int>(handle_), &status) == 0 && S_ISREG(status.st_mode);
}

std::size_t OpenFile::read(std::span<char> into) const {
  while (true) {
    const ssize_t size = ::read(static_cast<int>(handle_), into.data(), into.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) fail();
  }
}

bool OpenFile::becomes_readable(std::chrono::milliseconds within) const {
  pollfd wanted{.fd = static_cast<int>(handle_), .events = POLLIN};
  return poll(&wanted, 1, static_cast<int>(within.count())) > 0;
}

FileState OpenFile::state() const {
  struct stat status{};
  if (fstat(static_cast<int>(handle_), &status) != 0) fail();
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
#else
  const timespec written = status.st_mtim;
#endif
  constexpr std::int64_t kMicrosPerSecond = 1'000'000;
  return {.id = {status.st_dev, status.st_ino},
          .size = static_cast<std::uint64_t>(status.st_size),
          .written_at = written.tv_sec * kMicrosPerSecond + written.tv_nsec / 1000};
}

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<char> into) const {
  while (true) {
    const ssize_t size =
        pread(static_cast<int>(handle_), into.data(), into.size(), static_cast<off_t>(offset));
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) fail();
  }
}

}  // namespace gcconv
