#include "cmd/record/hotspot_attach.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "cmd/record/inbox.h"
#include "cmd/record/sockets.h"
#include "cmd/system/output_file.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kTimeToListen = 5s;
// A command may have to wait for a long pause.
constexpr Nanos kTimeToAnswer = 60s;

// SIGQUIT ends a process that does not catch it. A JVM that does, but will not listen, prints its
// threads to standard output. Under -Xrs, a handler would be the program's own.
void require_harmless_quit(const Process& jvm) {
  const JvmCounterFile counters(jvm);
  const std::string given = jvm.text_of("cmdline") + jvm.text_of("environ");
  const auto has = [&](std::string_view option) {
    return contains(given, option) || counters.mentions(option);
  };
  const std::optional<fragments::PerfData> data = counters.read();
  if (data ? !data->allows_attach : has("+DisableAttachMechanism")) {
    throw RecordError(
        "it runs with -XX:+DisableAttachMechanism; start it without, or with `gcconv record -- "
        "COMMAND`");
  }
  if (!jvm.catches_quit() || has("-Xrs") || has("+ReduceSignalUsage")) {
    throw RecordError(
        "it has no attach socket, and does not take the signal that asks for one, as under -Xrs; "
        "start it with `gcconv record -- COMMAND`");
  }
}

// It starts to listen if it finds a file of this name, and of its own user, when SIGQUIT comes.
Descriptor connect_to_jvm(const Process& jvm) {
  const std::optional<ProcessState> state = jvm.state();
  if (!state || state->is_stopped()) throw RecordError("it is stopped; let it go on first");
  const Folder temporary = jvm.folder_at("/tmp");
  if (!temporary)
    throw RecordError(
        "its /tmp is missing, or is a link; start it with `gcconv record -- COMMAND`");
  const std::string socket = fmt::format(".java_pid{}", jvm.inner_pid());
  if (Descriptor connected = connect_to(jvm, temporary, socket)) return connected;

  require_harmless_quit(jvm);
  const std::string request = fmt::format(".attach_pid{}", jvm.inner_pid());
  const Process::AsItsUser user(jvm);
  temporary.remove(request);
  if (!temporary.make_file(request)) {
    throw unwritable_tmp();
  }
  jvm.send_quit();
  Descriptor connected;
  const auto deadline = std::chrono::steady_clock::now() + kTimeToListen;
  while (!connected && std::chrono::steady_clock::now() < deadline && !jvm.ending()) {
    std::this_thread::sleep_for(10ms);
    connected = connect_to(jvm, temporary, socket);
  }
  temporary.remove(request);
  if (!connected) {
    throw RecordError(
        "it did not open its attach socket; it may be hung, or a cleaner of /tmp may have removed "
        "that, which only a restart mends");
  }
  return connected;
}

// Ctrl+C ends the wait, unless it came before and the command is one that turns something off.
bool await_answer(const Descriptor& socket) {
  constexpr Nanos kBetweenLooks = 100ms;
  const bool was_stopping = stop_requested();
  for (Nanos waited{}; waited < kTimeToAnswer && stop_requested() == was_stopping;
       waited += kBetweenLooks) {
    if (socket.becomes_readable(kBetweenLooks)) return true;
  }
  return false;
}

}  // namespace

// The JVM has it mapped: "7f0c2a1b8000-7f0c2a1c0000 rw-s 00000000 08:01 131 /tmp/hsperfdata_app/1"
JvmCounterFile::JvmCounterFile(const Process& jvm) {
  const std::string maps = jvm.text_of("maps");
  Cursor in(maps);
  std::string_view user;
  if (!in.skip_past("/hsperfdata_") || !in.until('/', user)) return;
  file_ = jvm.folder_at(fmt::format("/tmp/hsperfdata_{}", user))
              .open_file(std::to_string(jvm.inner_pid()));
}

std::string JvmCounterFile::content() const {
  return file_.read_at(
      0, std::min(static_cast<std::size_t>(file_.size()), fragments::PerfData::kMaxSize));
}

std::optional<fragments::PerfData> JvmCounterFile::read() const {
  const std::optional<fragments::PerfData> data = fragments::scan_perf_data(content());
  return data && data->is_whole && data->started ? data : std::nullopt;
}

bool JvmCounterFile::mentions(std::string_view option) const { return contains(content(), option); }

// The request is the protocol's version, an operation and three arguments, each ended by a NUL. The
// answer is a status on a line, then text.
std::string run_jcmd(const Process& jvm, const std::string& command) {
  constexpr std::size_t kLongestAnswer = 4 * kMiB;
  const Descriptor socket = connect_to_jvm(jvm);
  socket.write(fmt::format("1{0}jcmd{0}{1}{0}{0}{0}", '\0', command));
  const std::string answer =
      await_answer(socket) ? receive(socket, kLongestAnswer, kTimeToListen) : "";
  if (!answer.starts_with("0\n")) {
    throw RecordError(fmt::format("it {} the command {}",
                                  answer.empty() ? "did not answer" : "refused",
                                  command.substr(0, command.find(' '))));
  }
  return answer.substr(2);
}

}  // namespace gcconv::recorder
