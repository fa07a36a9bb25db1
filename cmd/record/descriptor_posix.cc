#include "cmd/record/descriptor.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace gcconv::recorder {
namespace {

constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

int timeout_of(Nanos span) {
  return static_cast<int>(
      std::chrono::ceil<std::chrono::milliseconds>(std::max(span, Nanos{})).count());
}

// All zero if the descriptor is closed.
struct stat stat_of(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return status;
}

template <typename Read>
std::string read_with(std::size_t most, const Read& read_into) {
  std::string bytes(most, '\0');
  ssize_t size = 0;
  do {
    size = read_into(bytes.data());
  } while (size < 0 && errno == EINTR);
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  return bytes;
}

}  // namespace

std::string last_error() { return std::generic_category().message(errno); }

bool is_root() { return geteuid() == 0; }

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  const int earlier_error = errno;
  if (number_ >= 0) close(number_);
  errno = earlier_error;
}

std::string Descriptor::read(std::size_t most) const {
  return read_with(most, [&](char* into) { return ::read(number_, into, most); });
}

std::string Descriptor::read_at(Bytes offset, std::size_t most) const {
  return read_with(most, [&](char* into) { return pread(number_, into, most, offset); });
}

std::string Descriptor::read_to_end() const {
  constexpr std::size_t kBlock = 4096;
  std::string all;
  for (std::string more; !(more = read(kBlock)).empty();) all += more;
  return all;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = ::write(descriptor, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd ready{.fd = descriptor, .events = POLLOUT};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool Descriptor::write(std::string_view bytes) const { return write_all(number_, bytes); }

bool Descriptor::write_at(Bytes offset, std::string_view bytes) const {
  return pwrite(number_, bytes.data(), bytes.size(), offset) == std::ssize(bytes);
}

bool Descriptor::truncate(Bytes size) const { return ftruncate(number_, size) == 0; }

bool Descriptor::becomes_readable(Nanos within) const {
  const auto deadline = std::chrono::steady_clock::now() + within;
  pollfd state{.fd = number_, .events = POLLIN};
  int ready = 0;
  do {
    ready = poll(&state, 1, timeout_of(deadline - std::chrono::steady_clock::now()));
  } while (ready < 0 && errno == EINTR);
  return ready > 0;
}

Bytes Descriptor::size() const { return stat_of(number_).st_size; }

bool Descriptor::is_same_file(const Descriptor& other) const {
  const struct stat own = stat_of(number_);
  const struct stat others = stat_of(other.number_);
  return own.st_dev == others.st_dev && own.st_ino == others.st_ino;
}

void wait_for_any(std::span<const int> descriptors, Nanos most) {
  std::vector<pollfd> states;
  for (const int descriptor : descriptors) states.push_back({.fd = descriptor, .events = POLLIN});
  poll(states.data(), states.size(), timeout_of(most));
}

std::string text_of_file(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).read_to_end();
}

Folder Folder::at(const std::string& path) {
  return Folder(Descriptor(open(path.c_str(), kFolderFlags)));
}

bool Folder::make(const std::string& path) { return mkdir(path.c_str(), 0700) == 0; }

Folder Folder::folder(const std::string& name) const {
  return Folder(Descriptor(openat(number(), name.c_str(), kFolderFlags)));
}

Folder Folder::make_folder(const std::string& name, unsigned mode) const {
  if (mkdirat(number(), name.c_str(), 0700) != 0) return {};
  Folder made = folder(name);
  if (!made.is_owned_by_user() || fchmod(made.number(), static_cast<mode_t>(mode)) != 0) return {};
  return made;
}

Descriptor Folder::make_file(const std::string& name, unsigned mode) const {
  Descriptor file(openat(number(), name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (file) fchmod(file.number(), static_cast<mode_t>(mode));
  return file;
}

// Without O_NONBLOCK, a pipe in its place would hold the recorder up for ever.
Descriptor Folder::open_file(const std::string& name, bool to_write) const {
  Descriptor file(openat(number(), name.c_str(),
                         (to_write ? O_RDWR : O_RDONLY) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  const struct stat status = stat_of(file.number());
  return S_ISREG(status.st_mode) && status.st_nlink == 1 ? std::move(file) : Descriptor();
}

bool Folder::has(const std::string& name) const {
  struct stat status{};
  return fstatat(number(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
}

void Folder::remove(const std::string& name) const {
  if (unlinkat(number(), name.c_str(), 0) != 0) unlinkat(number(), name.c_str(), AT_REMOVEDIR);
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> found;
  const int again = openat(number(), ".", kFolderFlags);
  DIR* const entries = again >= 0 ? fdopendir(again) : nullptr;
  if (entries == nullptr) return found;
  while (const dirent* entry = readdir(entries)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") found.emplace_back(name);
  }
  closedir(entries);
  return found;
}

bool Folder::is_owned_by_user() const { return *this && stat_of(number()).st_uid == geteuid(); }

Bytes Folder::free_space() const {
  struct statvfs space{};
  if (fstatvfs(number(), &space) != 0) return 0;
  return static_cast<Bytes>(space.f_bavail * space.f_frsize);
}

Descriptor kept_from_children(int number) {
  if (number >= 0) fcntl(number, F_SETFD, FD_CLOEXEC);
  return Descriptor(number);
}

}  // namespace gcconv::recorder
