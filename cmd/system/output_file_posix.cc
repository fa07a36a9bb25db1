#include "cmd/system/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace gcconv {
namespace {

// Signal handlers may use only such plain state.
std::array<char, PATH_MAX> temporary_path;
std::atomic<bool> has_temporary = false;
std::atomic<bool> gentle = false;
std::atomic<bool> interrupted = false;

struct HandledSignal {
  int signal;
  void (*earlier)(int) = nullptr;
};
HandledSignal handled_signals[] = {{SIGPIPE}, {SIGXFSZ}, {SIGINT}, {SIGTERM}, {SIGHUP}};

extern "C" void on_signal(int signal) {
  if (gentle.exchange(false)) {
    interrupted = true;
    return;
  }
  remove_unfinished_file();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

mode_t default_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

std::error_condition error_if(bool failed) {
  return failed ? std::error_condition(errno, std::generic_category()) : std::error_condition();
}

}  // namespace

std::error_condition OutputFile::open(const std::optional<std::string>& path) {
  struct stat status{};
  const bool exists = path && stat(path->c_str(), &status) == 0;
  if (!path || path == "/dev/stdout") {
    handle_ = STDOUT_FILENO;
  } else if (exists && !S_ISREG(status.st_mode)) {
    handle_ = ::open(path->c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A link stays a link, and the file behind it is replaced.
    std::error_code ignored;
    const std::filesystem::path target =
        exists ? std::filesystem::canonical(*path, ignored) : std::filesystem::path(*path);
    target_ = target;
    (target.parent_path() / ".gcconv-XXXXXX")
        .string()
        .copy(temporary_path.data(), temporary_path.size() - 1);
    const int descriptor = mkstemp(temporary_path.data());
    has_temporary = descriptor >= 0;
    if (has_temporary) fchmod(descriptor, exists ? status.st_mode & 0777 : default_mode());
    handle_ = descriptor;
  }
  return error_if(!is_open());
}

std::error_condition OutputFile::write(std::string_view bytes) const {
  const auto descriptor = static_cast<int>(handle_);
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd ready{.fd = descriptor, .events = POLLOUT};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      break;
    }
  }
  return error_if(!bytes.empty());
}

bool OutputFile::has_lost_reader() const {
  pollfd state{.fd = static_cast<int>(handle_), .events = POLLOUT};
  return poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP)) != 0;
}

std::error_condition OutputFile::commit() {
  if (!has_temporary) return {};
  if (close(static_cast<int>(handle_)) != 0 || rename(temporary_path.data(), target_.c_str()) != 0)
    return error_if(true);
  has_temporary = false;
  handle_ = kClosed;
  return {};
}

void remove_unfinished_file() {
  if (has_temporary.exchange(false)) unlink(temporary_path.data());
}

void install_signal_handlers() {
  for (auto& [signal, earlier] : handled_signals) {
    earlier = std::signal(signal, signal == SIGPIPE || signal == SIGXFSZ ? SIG_IGN : on_signal);
    // Under nohup, a hang-up stays ignored.
    if (earlier == SIG_IGN && signal == SIGHUP) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

void uninstall_signal_handlers() {
  for (const auto& [signal, earlier] : handled_signals)
    static_cast<void>(std::signal(signal, earlier));
}

void stop_gently_on_interrupt() { gentle = true; }
bool stop_requested() { return interrupted; }

}  // namespace gcconv
