#include "parsers/io/file_source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "model/records/diagnostics.h"

namespace gcconv {
namespace {

constexpr int kIdleMillis = 200;
constexpr int kPollMillis = 50;

[[noreturn]] void fail() { throw InputError(std::generic_category().message(errno)); }

bool readable_within(int descriptor, int millis) {
  pollfd wanted{.fd = descriptor, .events = POLLIN};
  return poll(&wanted, 1, millis) > 0;
}

}  // namespace

FileSource::FileSource(const std::string& path, Waiter& waiter, bool follow)
    : path_(path), waiter_(waiter), follow_(follow && path != "-") {
  if (path != "-") descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail();
  struct stat status{};
  regular_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

FileSource::~FileSource() {
  if (path_ != "-") close(descriptor_);
}

std::size_t FileSource::read(std::span<char> into) {
  if (!waiter_.wants_more()) return 0;
  if (!regular_) return wait_for_pipe() ? read_once(into) : 0;
  const std::size_t size = read_once(into);
  waiter_.on_read(size);
  return size == 0 && follow_ ? read_growth(into) : size;
}

std::size_t FileSource::read_once(std::span<char> into) const {
  while (true) {
    const ssize_t size = ::read(descriptor_, into.data(), into.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) fail();
  }
}

bool FileSource::wait_for_pipe() {
  if (readable_within(descriptor_, 0)) return true;
  waiter_.before_wait();
  while (!readable_within(descriptor_, kIdleMillis)) {
    if (!waiter_.on_idle()) return false;
  }
  return true;
}

std::size_t FileSource::read_growth(std::span<char> into) {
  waiter_.before_wait();
  for (int waited = kPollMillis;; waited += kPollMillis) {
    poll(nullptr, 0, kPollMillis);
    // In this order, so that lines written just before the rotation are not lost.
    const bool ended = rotated_away();
    if (const std::size_t size = read_once(into); size > 0 || ended) return size;
    if (waited < kIdleMillis) continue;
    if (!waiter_.on_idle()) return 0;
    waited = 0;
  }
}

// A log is rotated by renaming it, or by copying and then truncating it.
bool FileSource::rotated_away() const {
  struct stat opened{};
  struct stat named{};
  if (fstat(descriptor_, &opened) != 0 || stat(path_.c_str(), &named) != 0) return true;
  return named.st_ino != opened.st_ino || opened.st_size < lseek(descriptor_, 0, SEEK_CUR);
}

}  // namespace gcconv
