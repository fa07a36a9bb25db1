#include "cmd/record/relay.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "cmd/record/kernel_text.h"

namespace gcconv::recorder {
namespace {

Descriptor for_recorder_only(int number) {
  if (number < 0) throw RecordError("cannot pass the command's output on: " + last_error());
  return kept_from_children(number);
}

// The real terminal does the work on newlines.
void open_terminal(Relay::Channel& channel) {
  const int master = posix_openpt(O_RDWR | O_NOCTTY);
  if (master < 0) return;
  channel.relays_end = for_recorder_only(master);
  const char* const name =
      grantpt(master) == 0 && unlockpt(master) == 0 ? ptsname(master) : nullptr;
  if (name != nullptr) channel.commands_end = Descriptor(open(name, O_RDWR | O_NOCTTY | O_CLOEXEC));
  termios modes{};
  tcgetattr(channel.target, &modes);
  modes.c_oflag &= ~static_cast<tcflag_t>(OPOST);
  tcsetattr(channel.commands_end.number(), TCSANOW, &modes);
  channel.is_terminal = static_cast<bool>(channel.commands_end);
}

// With O_DIRECT each write takes a page of the pipe, so that is made larger.
void open_pipe(Relay::Channel& channel) {
  std::array<int, 2> ends{-1, -1};
#ifdef __linux__
  channel.keeps_writes_apart = pipe2(ends.data(), O_DIRECT) == 0;
  fcntl(ends[0], F_SETPIPE_SZ, static_cast<int>(kMiB));
#endif
  if (!channel.keeps_writes_apart && pipe(ends.data()) != 0) ends = {-1, -1};
  channel.relays_end = for_recorder_only(ends[0]);
  channel.commands_end = for_recorder_only(ends[1]);
}

Relay::Channel open_channel(int target) {
  Relay::Channel channel{.target = target};
  if (isatty(target) == 1) open_terminal(channel);
  if (!channel.is_terminal) open_pipe(channel);
  fcntl(channel.relays_end.number(), F_SETFL, O_NONBLOCK);
  struct stat status{};
  fstat(channel.commands_end.number(), &status);
  channel.id = {static_cast<std::uint64_t>(status.st_dev), status.st_ino};
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
  channel.to_recorder = for_recorder_only(ends[0]);
  channel.to_relay = for_recorder_only(ends[1]);
  for (const int end : ends) fcntl(end, F_SETFL, O_NONBLOCK);
  return channel;
}

// Returns false once the relay has closed its side.
bool read_dated_lines(Relay::Channel& channel, std::vector<DatedLine>& lines) {
  constexpr std::size_t kBlock = 16 * kKiB;
  while (channel.to_relay.becomes_readable({})) {
    const std::string more = channel.to_relay.read(kBlock);
    if (more.empty()) return false;
    channel.unread += more;
    const std::string_view whole(channel.unread.data(), channel.unread.rfind('\n') + 1);
    for (const std::string_view line : parts_of(whole, "\n")) {
      lines.push_back({WallTime(Nanos(leading_number(line).value_or(0))),
                       std::string(line.substr(line.find(' ') + 1))});
    }
    channel.unread.erase(0, whole.size());
  }
  return true;
}

}  // namespace

Relay::Relay(bool with_output) {
  const FileStatus output = status_of(StandardStream::kOutput);
  const FileStatus error = status_of(StandardStream::kError);
  is_merged_ = output.exists() && error.exists() && output.id == error.id;
  if (error.exists()) channels_.push_back(open_channel(STDERR_FILENO));
  if (output.exists() && with_output && !is_merged_)
    channels_.push_back(open_channel(STDOUT_FILENO));
  copy_terminal_sizes();
}

const Relay::Channel* Relay::channel_of(StandardStream stream) const {
  const int target = stream == StandardStream::kError || is_merged_ ? STDERR_FILENO : STDOUT_FILENO;
  const auto found = std::ranges::find(channels_, target, &Channel::target);
  return found == channels_.end() ? nullptr : &*found;
}

int Relay::stand_in_for(StandardStream stream) const {
  const Channel* const channel = channel_of(stream);
  return channel == nullptr ? -1 : channel->commands_end.number();
}

std::optional<FileId> Relay::id_of(StandardStream stream) const {
  const Channel* const channel = channel_of(stream);
  return channel == nullptr ? std::nullopt : std::optional(channel->id);
}

void Relay::start(const std::vector<LineKind>& kinds, const Chore& chore) {
  const pid_t recorder = getpid();
  const pid_t relay = fork();
  if (relay < 0) throw RecordError("cannot start a process: " + last_error());
  if (relay > 0) {
    for (Channel& channel : channels_) {
      channel.to_recorder = {};
      if (!channel.is_terminal) channel.relays_end = {};
    }
    return;
  }
  // These reach all of a terminal's job, and the command may have last words.
  for (const int signal :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP, SIGTTOU})
    static_cast<void>(std::signal(signal, SIG_IGN));
  close(STDIN_FILENO);
  if (channel_of(StandardStream::kOutput) == nullptr || is_merged_) close(STDOUT_FILENO);
  close_stand_ins();
  // A reader that is slow to take one stream must not hold up the other.
  std::vector<std::thread> threads;
  for (Channel& channel : channels_) {
    channel.to_relay = {};
    threads.emplace_back([&] { pump(channel, kinds, chore); });
  }
  for (std::thread& thread : threads) thread.join();
  for (; chore.is_needed(); std::this_thread::sleep_for(Chore::kInterval)) {
    if (getppid() != recorder) chore.run();
  }
  std::_Exit(0);
}

void Relay::close_stand_ins() {
  for (Channel& channel : channels_) channel.commands_end = {};
}

void Relay::copy_terminal_sizes() const {
  for (const Channel& channel : channels_) {
    winsize size{};
    if (channel.is_terminal && ioctl(channel.target, TIOCGWINSZ, &size) == 0)
      ioctl(channel.relays_end.number(), TIOCSWINSZ, &size);
  }
}

void Relay::add_descriptors(std::vector<int>& descriptors) const {
  for (const Channel& channel : channels_) descriptors.push_back(channel.to_relay.number());
}

std::vector<DatedLine> Relay::take_lines() {
  std::vector<DatedLine> lines;
  for (Channel& channel : channels_) {
    if (channel.to_relay && !read_dated_lines(channel, lines)) channel.to_relay = {};
  }
  return lines;
}

void Relay::show_progress(const std::string& text) const {
  const Channel* const channel = channel_of(StandardStream::kError);
  const std::string line = text + '\n';
  if (channel != nullptr && channel->is_terminal)
    ::send(channel->to_relay.number(), line.data(), line.size(), 0);
}

std::vector<DatedLine> Relay::finish() {
  std::vector<DatedLine> lines;
  for (const Channel& channel : channels_) shutdown(channel.to_relay.number(), SHUT_WR);
  for (Channel& channel : channels_) {
    while (channel.to_relay && read_dated_lines(channel, lines))
      channel.to_relay.becomes_readable(std::chrono::seconds(1));
    channel.to_relay = {};
  }
  return lines;
}

}  // namespace gcconv::recorder
