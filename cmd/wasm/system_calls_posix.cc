// These take the place of calls that Emscripten gets wrong for a command: it takes every stream for
// a terminal, has no umask, and sleeps by spinning. Each does only what gcconv asks of it.
// `Module.host` is that of npm/thread.mjs or of worker.js.
#include <emscripten/em_js.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdarg>
#include <ctime>

EM_JS(int, host_is_terminal, (int descriptor), { return Module.host.isTerminal(descriptor); })
EM_JS(int, host_terminal_width, (), { return Module.host.terminalWidth; })
EM_JS(int, host_umask, (), { return Module.host.umask; })
EM_JS(void, host_sleep, (double millis), { Module.host.sleep(millis); })

int isatty(int descriptor) { return host_is_terminal(descriptor); }

int ioctl(int descriptor, int request, ...) {
  if (request != TIOCGWINSZ || isatty(descriptor) == 0) return -1;
  std::va_list rest;
  va_start(rest, request);
  va_arg(rest, winsize*)->ws_col = static_cast<unsigned short>(host_terminal_width());
  va_end(rest);
  return 0;
}

// No host can look into a pipe. So a mere look finds nothing, and the program writes out what it
// has. A wait ends at once, and the read or write after it blocks.
int poll(pollfd* /*descriptors*/, nfds_t /*count*/, int timeout) { return timeout != 0 ? 1 : 0; }

int nanosleep(const timespec* time, timespec* /*left*/) {
  host_sleep(static_cast<double>(time->tv_sec) * 1e3 + static_cast<double>(time->tv_nsec) / 1e6);
  return 0;
}

mode_t umask(mode_t /*mask*/) { return static_cast<mode_t>(host_umask()); }
