// Another process, as Linux shows it in /proc. Other systems have none of this.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/record/descriptor.h"

namespace gcconv::recorder {

using Pid = Count;

bool can_see_processes();
std::vector<Pid> all_pids();
Pid own_pid();
// How long the counters of /proc take to tick once.
Nanos kernel_tick();

// Neither is known if the kernel did not tell.
struct Ending {
  std::optional<int> status;
  std::optional<int> signal;

  static Ending of_wait_status(int status);
};

// From /proc/PID/stat.
struct ProcessState {
  std::string name;  // up to its first blank, as some programs put their arguments there
  char state = 0;
  Pid parent = 0;
  Count major_faults = 0;
  Nanos cpu_time{};
  Count threads = 0;
  Nanos age{};
  int wait_status = 0;

  bool has_ended() const { return (state == 'Z' && threads <= 1) || state == 'X'; }
  bool is_stopped() const { return state == 'T' || state == 't'; }
};

// It stays the same process, even if its pid is used again.
class Process {
 public:
  // Empty if there is none, or `pid` is a thread's.
  static std::optional<Process> find(Pid pid);

  Pid pid() const { return pid_; }
  // What it knows itself by, in its own namespace.
  Pid inner_pid() const { return inner_pid_; }
  WallTime started() const { return started_; }

  // These take a path under /proc/PID. Without permission, or once it has ended, they give nothing.
  Descriptor open(const std::string& path) const;
  std::string text_of(const std::string& path) const { return open(path).read_to_end(); }
  Folder threads() const { return folder_.folder("task"); }
  std::optional<ProcessState> state() const;
  // The path of its executable. Only who may attach to it is told.
  std::string program() const;
  // A variable of its environment.
  std::optional<std::string> variable(std::string_view name) const;
  // A folder by its absolute path in the process's own view of the file system.
  Folder folder_at(std::string_view path) const;

  // From now on, ending() can tell how it ended if the kernel does.
  void watch();
  // Readable once it has ended. -1 if there is no such.
  int end_descriptor() const { return pidfd_.number(); }
  std::optional<Ending> ending() const;

  bool catches_quit() const;
  void send_quit() const;

  // While one of these lives, a thread of root acts as the process's user and group.
  class AsItsUser {
   public:
    explicit AsItsUser(const Process& process);
    AsItsUser(const AsItsUser&) = delete;
    AsItsUser& operator=(const AsItsUser&) = delete;
    ~AsItsUser();

   private:
    std::optional<UserId> own_group_;  // if anything was changed
  };

 private:
  Process() = default;

  Folder folder_;
  Descriptor pidfd_;
  Pid pid_ = 0;
  Pid inner_pid_ = 0;
  WallTime started_;
  bool may_inspect_ = false;
};

}  // namespace gcconv::recorder
