// The command that is recorded. Signals for the recorder go on to it, and the recorder ends as it
// did.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cmd/record/environment.h"
#include "cmd/record/relay.h"

namespace gcconv::recorder {

// There is at most one.
class Child {
 public:
  // Before any thread is started. Throws RecordError.
  Child(const Launch& launch, Relay& relay);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  Pid pid() const { return pid_; }
  // Why its program could not be run. It then ends as it would in a shell, with 126 or 127.
  const std::optional<std::string>& failure() const { return failure_; }
  // Readable when a process has ended.
  int descriptor() const { return woken_.number(); }
  // Those that have ended since the last call. On Linux, its orphans are among them.
  std::vector<std::pair<Pid, Ending>> reap();

 private:
  Pid pid_ = 0;
  std::optional<std::string> failure_;
  Descriptor woken_;
  Descriptor waker_;
};

// Returns its status. If it died of a signal, the recorder does too, so that a shell sees the same.
int end_like(const Ending& ending);

}  // namespace gcconv::recorder
