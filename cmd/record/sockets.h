// Unix domain sockets, through which runtimes take commands.
#pragma once

#include <optional>
#include <string>

#include "cmd/record/process.h"

namespace gcconv::recorder {

// Closed unless `name` is a socket, and `process` itself listens on it.
Descriptor connect_to(const Process& process, const Folder& folder, const std::string& name);

// Anyone who can reach `path` may connect.
Descriptor listen_at(const std::string& path);
// Closed if nobody is waiting.
Descriptor accept_from(const Descriptor& listener);
// Where the system tells it.
std::optional<Pid> peer_of(const Descriptor& socket);

// Fewer bytes if the peer closes it first, or takes longer than `patience`.
std::string receive(const Descriptor& socket, std::size_t size, Nanos patience);

}  // namespace gcconv::recorder
