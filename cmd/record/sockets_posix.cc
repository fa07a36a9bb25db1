#include "cmd/record/sockets.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>

namespace gcconv::recorder {
namespace {

// `use` is bind or connect. With a full backlog, connect would otherwise wait for ever.
Descriptor socket_for(const std::string& path, int (*use)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() >= sizeof address.sun_path) return {};
  path.copy(address.sun_path, path.size());
  Descriptor made = kept_from_children(socket(AF_UNIX, SOCK_STREAM, 0));
  fcntl(made.number(), F_SETFL, O_NONBLOCK);
  if (use(made.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return {};
  return made;
}

}  // namespace

#ifdef __linux__

Descriptor connect_to(const Process& process, const Folder& folder, const std::string& name) {
  const Descriptor place(openat(folder.number(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (fstat(place.number(), &status) != 0 || !S_ISSOCK(status.st_mode)) return {};
  // A JVM takes only a peer of its own user and group, or from JDK 11 also root.
  const Process::AsItsUser user(process);
  Descriptor connected = socket_for("/proc/self/fd/" + std::to_string(place.number()), connect);
  return peer_of(connected) == process.pid() ? std::move(connected) : Descriptor();
}

std::optional<Pid> peer_of(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  return peer.pid;
}

#else

Descriptor connect_to(const Process& /*process*/, const Folder& /*folder*/,
                      const std::string& /*name*/) {
  return {};
}
std::optional<Pid> peer_of(const Descriptor& /*socket*/) { return std::nullopt; }

#endif

Descriptor listen_at(const std::string& path) {
  Descriptor listener = socket_for(path, bind);
  if (!listener || chmod(path.c_str(), 0666) != 0 || listen(listener.number(), SOMAXCONN) != 0)
    return {};
  return listener;
}

Descriptor accept_from(const Descriptor& listener) {
  return kept_from_children(accept(listener.number(), nullptr, nullptr));
}

std::string receive(const Descriptor& socket, std::size_t size, Nanos patience) {
  constexpr std::size_t kBlock = 65536;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::string bytes;
  while (bytes.size() < size &&
         socket.becomes_readable(deadline - std::chrono::steady_clock::now())) {
    const std::string more = socket.read(std::min(size - bytes.size(), kBlock));
    if (more.empty()) break;
    bytes += more;
  }
  return bytes;
}

}  // namespace gcconv::recorder
