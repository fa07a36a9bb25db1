// What the relay's process does.
#include <fmt/format.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <thread>
#include <utility>

#include "cmd/record/kernel_text.h"
#include "cmd/record/relay.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

class Pump {
 public:
  Pump(Relay::Channel& channel, const std::vector<LineKind>& kinds)
      : channel_(channel),
        filter_(kinds, channel.keeps_writes_apart,
                [this](std::string_view line) { report(line); }) {}

  void run(const Relay::Chore& chore) {
    Clock::time_point next_chore;
    while (is_open_) {
      // Go writes a line in forty pieces, and waking for each costs more than all else.
      if (filter_.is_holding()) std::this_thread::sleep_for(200us);
      wait(filter_.is_holding() ? 100ms : Relay::Chore::kInterval);
      if (!pass_some_on() && filter_.is_holding() && Clock::now() - held_since_ > kLongestHold)
        release();
      if (channel_.to_recorder) {
        hear_recorder();
      } else if (Clock::now() > next_chore) {
        chore.run();
        next_chore = Clock::now() + Relay::Chore::kInterval;
      }
    }
    leave_recorder();
    // If the reader has gone, this has the command find that out as it would have.
    channel_.relays_end = {};
    close(channel_.target);
  }

 private:
  using Clock = std::chrono::steady_clock;

  // A throttled process can be stopped in the middle of a line for a good part of this.
  static constexpr Nanos kLongestHold = 500ms;
  // The recorder may be waiting for a JVM, and the output must not wait for the recorder.
  static constexpr std::size_t kLargestBacklog = 4 * kMiB;

  void wait(Nanos most) {
    const auto events = static_cast<short>(backlog_.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 2> states{pollfd{.fd = channel_.relays_end.number(), .events = POLLIN},
                                 pollfd{.fd = channel_.to_recorder.number(), .events = events}};
    poll(states.data(), states.size(), static_cast<int>(to_millis(most)));
    has_news_ = (states[1].revents & ~POLLOUT) != 0;
  }

  // Returns whether more may be waiting.
  bool pass_some_on() {
    constexpr int kMostReads = 64;
    int reads = 0;
    for (; reads < kMostReads; ++reads) {
      const ssize_t size = read(channel_.relays_end.number(), block_.data(), block_.size());
      if (size <= 0) {
        is_open_ &= size < 0 && (errno == EAGAIN || errno == EINTR);
        break;
      }
      if (!filter_.is_holding()) held_since_ = Clock::now();
      filter_.add({block_.data(), static_cast<std::size_t>(size)});
    }
    write_output();
    return reads == kMostReads && is_open_;
  }

  void release() {
    filter_.release();
    write_output();
  }

  void write_output() {
    const std::string output = filter_.take_output();
    if (!output.empty()) {
      wipe_progress();
      if (!write_all(channel_.target, output)) note_failed_write();
      is_at_line_start_ = output.ends_with('\n');
      written_at_ = Clock::now();
    }
    if (backlog_.empty()) return;
    const ssize_t sent = write(channel_.to_recorder.number(), backlog_.data(), backlog_.size());
    if (sent > 0) backlog_.erase(0, static_cast<std::size_t>(sent));
  }

  // A program outlives a full disk, but not a closed pipe. So only a reader that has gone closes
  // it.
  void note_failed_write() {
    if (errno == EPIPE) {
      is_open_ = false;
    } else if (!std::exchange(has_failed_, true)) {
      report(std::string(kFailedWriteLine) + last_error());
    }
  }

  void report(std::string_view line) {
    held_since_ = Clock::now();
    if (!channel_.to_recorder || backlog_.size() > kLargestBacklog) return;
    const Nanos now = std::chrono::system_clock::now().time_since_epoch();
    backlog_ += fmt::format("{} {}\n", now.count(), line);
  }

  void hear_recorder() {
    constexpr std::size_t kLongest = 4096;
    if (!has_news_) return;
    const std::string said = channel_.to_recorder.read(kLongest);
    if (const std::vector<std::string_view> lines = parts_of(said, "\n"); !lines.empty())
      return draw_progress(lines.back());
    // What the command left running may write without end. This many rounds empty the pipe once.
    constexpr int kMostRounds = 8;
    for (int round = 0; round < kMostRounds && pass_some_on(); ++round) {
    }
    leave_recorder();
  }

  void leave_recorder() {
    release();
    wipe_progress();
    channel_.to_recorder.write(std::exchange(backlog_, {}));
    channel_.to_recorder = {};
  }

  // Not over a prompt, from the background, or into a program that has taken over the terminal. The
  // cursor goes back, so that what is typed lands where it would have.
  void draw_progress(std::string_view text) {
    termios modes{};
    if (!is_at_line_start_ || Clock::now() - written_at_ < 1s ||
        tcgetpgrp(channel_.target) != getpgrp() || tcgetattr(channel_.target, &modes) != 0 ||
        (modes.c_lflag & ICANON) == 0)
      return;
    shows_progress_ = write_all(channel_.target, fmt::format("\r{}\x1b[K\r", text));
  }

  void wipe_progress() {
    if (std::exchange(shows_progress_, false)) write_all(channel_.target, "\r\x1b[K");
  }

  Relay::Channel& channel_;
  OutputFilter filter_;
  std::array<char, 16 * kKiB> block_{};
  std::string backlog_;  // for the recorder
  bool is_open_ = true;
  bool has_failed_ = false;
  bool has_news_ = false;  // from the recorder
  Clock::time_point held_since_;
  Clock::time_point written_at_;
  bool is_at_line_start_ = true;
  bool shows_progress_ = false;
};

}  // namespace

void pump(Relay::Channel& channel, const std::vector<LineKind>& kinds, const Relay::Chore& chore) {
  Pump(channel, kinds).run(chore);
}

}  // namespace gcconv::recorder
