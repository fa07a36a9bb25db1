// The processes that the recorder's command has started, however deep. Only Linux shows them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cmd/record/process.h"

namespace gcconv::recorder {

class Descendants {
 public:
  // Before the command is started: no process that is there now is one.
  Descendants();

  // Looks for new ones. Returns those that still run.
  std::vector<Pid> look();
  // By the pid that it knows itself by.
  std::optional<Process> find(Pid inner_pid);
  Count processes_on_machine() const { return std::ssize(known_); }

 private:
  bool is_descendant(Pid pid);

  std::map<Pid, bool> known_;  // whether each is one
};

}  // namespace gcconv::recorder
