#include "cmd/record/child.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <tuple>

#include "cmd/system/output_file.h"

namespace gcconv::recorder {
namespace {

constexpr std::array kHandledSignals{SIGINT,  SIGTERM, SIGHUP,   SIGQUIT, SIGUSR1,
                                     SIGUSR2, SIGALRM, SIGWINCH, SIGCHLD};

// Signal handlers may use only such plain state.
std::atomic<pid_t> command_pid = 0;
std::atomic<int> waker_number = -1;
std::atomic<const Relay*> commands_relay = nullptr;
std::array<struct sigaction, kHandledSignals.size()> earlier_actions;

// What a terminal sends reaches the command by itself, but for a hang-up of the session's leader.
bool needs_passing_on(int signal, const siginfo_t& sent) {
  if (signal == SIGHUP && getsid(0) == getpid()) return true;
#ifdef SI_KERNEL
  if (sent.si_code == SI_KERNEL) return false;
#else
  if (sent.si_pid == 0) return false;
#endif
  return sent.si_pid != command_pid;
}

extern "C" void pass_signal_on(int signal, siginfo_t* sent, void* /*context*/) {
  const int earlier_error = errno;
  const pid_t command = command_pid;
  if (signal == SIGCHLD) {
    [[maybe_unused]] const ssize_t written = write(waker_number, "", 1);
  } else if (command > 0 && signal == SIGWINCH) {
    // It may have asked for the size before that was copied.
    commands_relay.load()->copy_terminal_sizes();
    kill(command, signal);
  } else if (command > 0 && needs_passing_on(signal, *sent)) {
    kill(command, signal);
  }
  errno = earlier_error;
}

void take_over_signals() {
  struct sigaction action{};
  action.sa_sigaction = pass_signal_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP;
  for (std::size_t i = 0; i < kHandledSignals.size(); ++i)
    sigaction(kHandledSignals[i], &action, &earlier_actions[i]);
}

void give_back_signals() {
  for (std::size_t i = 0; i < kHandledSignals.size(); ++i)
    sigaction(kHandledSignals[i], &earlier_actions[i], nullptr);
}

std::pair<Descriptor, Descriptor> private_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw RecordError("cannot start a process: " + last_error());
  return {kept_from_children(ends[0]), kept_from_children(ends[1])};
}

[[noreturn]] void become_command(const Launch& launch, const Relay& relay,
                                 const Descriptor& failure) {
  constexpr int kNotFound = 127;
  constexpr int kCannotRun = 126;
  dup2(relay.stand_in_for(StandardStream::kOutput), STDOUT_FILENO);
  dup2(relay.stand_in_for(StandardStream::kError), STDERR_FILENO);
  for (const auto& [name, value] : launch.variables) setenv(name.c_str(), value.c_str(), 1);
  std::vector<std::string> words = launch.words;
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execvp(pointers.front(), pointers.data());
  const int status = errno == ENOENT ? kNotFound : kCannotRun;
  failure.write(last_error());
  std::_Exit(status);
}

}  // namespace

Child::Child(const Launch& launch, Relay& relay) {
#ifdef __linux__
  // So that what a script leaves running is still seen to be the command's.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  std::tie(woken_, waker_) = private_pipe();
  for (const int end : {woken_.number(), waker_.number()}) fcntl(end, F_SETFL, O_NONBLOCK);
  auto [failure, failure_in_child] = private_pipe();
  waker_number = waker_.number();
  commands_relay = &relay;

  sigset_t all;
  sigset_t earlier_mask;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &earlier_mask);
  take_over_signals();
  pid_ = fork();
  if (pid_ > 0) command_pid = static_cast<pid_t>(pid_);
  if (pid_ <= 0) give_back_signals();
  if (pid_ == 0) uninstall_signal_handlers();
  sigprocmask(SIG_SETMASK, &earlier_mask, nullptr);
  if (pid_ < 0) throw RecordError("cannot start a process: " + last_error());
  if (pid_ == 0) become_command(launch, relay, failure_in_child);

  relay.close_stand_ins();
  failure_in_child = {};
  if (std::string why = failure.read_to_end(); !why.empty()) failure_ = std::move(why);
}

Child::~Child() { give_back_signals(); }

std::vector<std::pair<Pid, Ending>> Child::reap() {
  constexpr std::size_t kManyWakings = 256;
  woken_.read(kManyWakings);
  std::vector<std::pair<Pid, Ending>> ended;
  int status = 0;
  for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (pid == pid_) command_pid = 0;
    ended.emplace_back(pid, Ending::of_wait_status(status));
  }
  return ended;
}

int end_like(const Ending& ending) {
  constexpr int kShellsOffset = 128;
  if (!ending.signal) return ending.status.value_or(0);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
#ifdef __linux__
  prctl(PR_SET_DUMPABLE, 0);  // a handler of crashes takes no notice of that limit
#endif
  static_cast<void>(std::signal(*ending.signal, SIG_DFL));
  static_cast<void>(std::raise(*ending.signal));
  // The first process of a container does not die of its own signals.
  return kShellsOffset + *ending.signal;
}

}  // namespace gcconv::recorder
