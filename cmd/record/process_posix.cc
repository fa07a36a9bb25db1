#include "cmd/record/process.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "cmd/record/kernel_text.h"

namespace gcconv::recorder {
namespace {

#ifdef __linux__

Nanos since_boot() {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + Nanos(now.tv_nsec);
}

Descriptor open_pidfd(Pid pid) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
}

// From Linux 6.15, a pidfd tells this of a process that its parent has already waited for. Older
// headers lack the request, so this is its struct pidfd_info.
std::optional<int> wait_status_in(const Descriptor& pidfd) {
  constexpr std::uint64_t kExitInfo = 1 << 3;
  struct {
    std::uint64_t mask = kExitInfo;
    std::uint64_t cgroup = 0;
    std::array<std::uint32_t, 11> ids{};
    std::int32_t wait_status = 0;
  } info;
  const bool is_told = ioctl(pidfd.number(), _IOWR(0xff, 11, info), &info) == 0;
  return is_told && (info.mask & kExitInfo) != 0 ? std::optional(info.wait_status) : std::nullopt;
}

// The C library would change them for all threads.
bool set_user_of_thread(UserId user) { return syscall(SYS_setresuid, -1, user, -1) == 0; }
bool set_group_of_thread(UserId group) { return syscall(SYS_setresgid, -1, group, -1) == 0; }

#else

Nanos since_boot() { return {}; }
Descriptor open_pidfd(Pid /*pid*/) { return {}; }
std::optional<int> wait_status_in(const Descriptor& /*pidfd*/) { return std::nullopt; }
bool set_user_of_thread(UserId /*user*/) { return false; }
bool set_group_of_thread(UserId /*group*/) { return false; }

#endif

// Root in a container mostly lacks the right to look into another user's process, but can be that
// user. `attempt` gives something that is false if it failed.
template <typename Attempt>
auto as_self_or_its_user(const Process& process, const Attempt& attempt) {
  auto result = attempt();
  if (result || !is_root() || (errno != EACCES && errno != EPERM)) return result;
  const Process::AsItsUser user(process);
  return attempt();
}

}  // namespace

bool can_see_processes() {
  // A /proc of another pid namespace would show other processes under the same numbers.
  static const bool kIsOwn = leading_number(text_of_file("/proc/self/stat")) == own_pid();
  return kIsOwn;
}

std::vector<Pid> all_pids() {
  std::vector<Pid> pids;
  if (!can_see_processes()) return pids;
  for (const std::string& name : Folder::at("/proc").names()) {
    if (const std::optional<Pid> pid = leading_number(name)) pids.push_back(*pid);
  }
  return pids;
}

Pid own_pid() { return getpid(); }

Nanos kernel_tick() { return Nanos(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK); }

Ending Ending::of_wait_status(int status) {
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.status = WEXITSTATUS(status)};
}

std::optional<Process> Process::find(Pid pid) {
  if (!can_see_processes()) return std::nullopt;
  Process process;
  process.pid_ = process.inner_pid_ = pid;
  process.folder_ = Folder::at("/proc/" + std::to_string(pid));
  const std::optional<ProcessState> state = process.state();
  const std::string status = process.text_of("status");
  if (!state || state->has_ended() || number_after("Tgid:", status) != pid) return std::nullopt;
  if (const std::vector<std::string_view> pids = words_after("NSpid:", status); !pids.empty())
    process.inner_pid_ = leading_number(pids.back()).value_or(pid);
  process.started_ = std::chrono::system_clock::now() - state->age;
  return process;
}

Descriptor Process::open(const std::string& path) const {
  const auto attempt = [&] {
    return Descriptor(openat(folder_.number(), path.c_str(), O_RDONLY | O_CLOEXEC));
  };
  // AsItsUser reads this one.
  return path == "status" ? attempt() : as_self_or_its_user(*this, attempt);
}

// "4121 (java) S 1 ...", with the fields as proc(5) numbers them.
std::optional<ProcessState> Process::state() const {
  const std::string text = text_of("stat");
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  const std::string name = text.substr(0, name_end).substr(text.find('(') + 1);
  const std::vector<std::string_view> fields =
      words_of(std::string_view(text).substr(name_end + 1));
  const auto field = [&](std::size_t number) {
    return number - 3 < fields.size() ? leading_number(fields[number - 3]).value_or(0) : 0;
  };
  if (fields.empty()) return std::nullopt;
  return ProcessState{.name = name.substr(0, name.find(' ')),
                      .state = fields.front().front(),
                      .parent = field(4),
                      .major_faults = field(12),
                      .cpu_time = (field(14) + field(15)) * kernel_tick(),
                      .threads = field(20),
                      .age = std::max(since_boot() - field(22) * kernel_tick(), Nanos{}),
                      .wait_status = static_cast<int>(field(52))};
}

std::string Process::program() const {
  std::array<char, PATH_MAX> path{};
  as_self_or_its_user(
      *this, [&] { return readlinkat(folder_.number(), "exe", path.data(), path.size() - 1) > 0; });
  return path.data();
}

std::optional<std::string> Process::variable(std::string_view name) const {
  const std::string all = text_of("environ");
  for (const std::string_view entry : parts_of(all, {"\0", 1})) {
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('='))
      return std::string(entry.substr(name.size() + 1));
  }
  return std::nullopt;
}

// A link in it would be taken by the recorder's own root, and so could lead anywhere.
Folder Process::folder_at(std::string_view path) const {
  Folder folder(open("root"));
  for (const std::string_view name : parts_of(path, "/")) {
    if (!folder || name == "..") return {};
    folder = folder.folder(std::string(name));
  }
  return folder;
}

void Process::watch() {
  pidfd_ = open_pidfd(pid_);
  may_inspect_ = !program().empty();
}

std::optional<Ending> Process::ending() const {
  if (pidfd_ && !pidfd_.becomes_readable({})) return std::nullopt;
  const std::optional<ProcessState> now = state();
  if (now && !now->has_ended() && !pidfd_) return std::nullopt;
  // To anyone else, the kernel shows a status of 0.
  if (now && may_inspect_) {
    const AsItsUser user(*this);
    if (const std::optional<ProcessState> told = state())
      return Ending::of_wait_status(told->wait_status);
  }
  const std::optional<int> status = wait_status_in(pidfd_);
  return status ? Ending::of_wait_status(*status) : Ending();
}

bool Process::catches_quit() const {
  const std::string status = text_of("status");
  const std::vector<std::string_view> words = words_after("SigCgt:", status);
  std::uint64_t caught = 0;
  if (!words.empty())
    std::from_chars(words[0].data(), words[0].data() + words[0].size(), caught, 16);
  return (caught >> (SIGQUIT - 1) & 1) != 0;
}

void Process::send_quit() const {
  if (!catches_quit()) return;
  as_self_or_its_user(*this, [&] { return kill(static_cast<pid_t>(pid_), SIGQUIT) == 0; });
}

Process::AsItsUser::AsItsUser(const Process& process) {
  if (!is_root()) return;
  const std::string status = process.text_of("status");
  const auto effective = [&](std::string_view key) {
    const std::vector<std::string_view> ids = words_after(key, status);
    return static_cast<UserId>(ids.size() > 1 ? leading_number(ids[1]).value_or(0) : 0);
  };
  own_group_ = getegid();
  set_group_of_thread(effective("Gid:"));
  set_user_of_thread(effective("Uid:"));
}

Process::AsItsUser::~AsItsUser() {
  const int earlier_error = errno;
  if (own_group_ && set_user_of_thread(0)) set_group_of_thread(*own_group_);
  errno = earlier_error;
}

}  // namespace gcconv::recorder
