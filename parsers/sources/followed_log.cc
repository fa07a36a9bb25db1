#include "parsers/sources/followed_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace gcconv {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks(50);
// An open file keeps its room on the disk, even once it is deleted.
constexpr std::chrono::minutes kWatchOfLeftFile(10);
constexpr std::size_t kMostKnownStarts = 1024;
constexpr std::size_t kLastBytesKept = 1024;

}  // namespace

class FollowedLog::CurrentBytes final : public ByteSource {
 public:
  explicit CurrentBytes(FollowedLog& log) : log_(log) {}
  std::size_t read(std::span<char> into) override { return log_.read_or_wait(into); }

 private:
  FollowedLog& log_;
};

FollowedLog::FollowedLog(Name path, Waiter& waiter, Diagnostics& diagnostics)
    : waiter_(waiter), diagnostics_(diagnostics), live_path_(path.view()) {
  const auto handle = std::make_shared<const OpenFile>(live_path_);
  current_.file = {live_path_, handle, handle->state()};
  // An old file seems new for as long as it is being compressed.
  for (const std::string& sibling : rotated_siblings(live_path_)) {
    if (const std::optional<RotatedFile> old = RotatedFile::open(sibling)) remember(old->start());
  }
}

InputFile FollowedLog::file() {
  return {.path = Name::intern(current_.file.path),
          .open_member = [this] { return std::make_unique<CurrentBytes>(*this); }};
}

bool FollowedLog::move_on() {
  if (!next_) return false;
  if (!why_lines_missed_.empty()) report_missed(std::exchange(why_lines_missed_, {}));
  check_left_file();
  if (!current_.was_rewritten)
    left_ = {current_.file.handle, current_.offset, Clock::now() + kWatchOfLeftFile};
  remember(current_.first_bytes);
  remember(next_->start());  // its own bytes may be compressed
  current_ = {.file = *std::exchange(next_, std::nullopt)};
  // JDK 8 moves on to a new name.
  if (current_.file.path.ends_with(".current")) live_path_ = current_.file.path;
  return true;
}

std::size_t FollowedLog::read_or_wait(std::span<char> into) {
  if (!waiter_.wants_more()) return 0;
  if (const std::size_t size = read_now(into); size > 0 || next_) return size;
  waiter_.before_wait();
  while (true) {
    check_left_file();
    // Before the read, so that lines written just before the rotation are not lost.
    next_ = find_next();
    for (std::chrono::milliseconds waited{}; waited < Waiter::kIdleTime; waited += kBetweenLooks) {
      if (!next_) std::this_thread::sleep_for(kBetweenLooks);
      if (const std::size_t size = read_now(into); size > 0 || next_) return size;
    }
    if (!waiter_.on_idle()) return 0;
  }
}

std::size_t FollowedLog::read_now(std::span<char> into) {
  if (current_.was_rewritten) return current_.copy ? current_.copy->input().read(into) : 0;
  const OpenFile& handle = *current_.file.handle;
  std::string& last = current_.last_bytes;
  const std::size_t size = handle.read_at(current_.offset, into);
  // After the read, as only then is it sure that the new bytes go on from the old.
  if (!handle.has_at(current_.offset - last.size(), last)) {
    current_.was_rewritten = true;
    current_.copy = find_copy();
    if (!current_.copy)
      why_lines_missed_ = "the file was truncated or rewritten, and no whole copy lies beside it";
    return read_now(into);
  }
  const std::string_view added(into.data(), size);
  current_.first_bytes += added.substr(0, RotatedFile::kStartSize - current_.first_bytes.size());
  last += added.substr(size - std::min(size, kLastBytesKept));
  last.erase(0, last.size() - std::min(last.size(), kLastBytesKept));
  current_.offset += size;
  if (size > 0) current_.file.state = handle.state();
  waiter_.on_read(size);
  return size;
}

// A file that has the bytes that were read last, in the same place. It is read up to their end.
std::unique_ptr<Decoded> FollowedLog::find_copy() const {
  const std::string& last = current_.last_bytes;
  for (const RotatedFile& other : open_rotated_files(live_path_, current_.file.state)) {
    if (!is_same_start(other.start(), current_.first_bytes)) continue;
    std::unique_ptr<Decoded> copy = other.unpack();
    BufferedInput& input = copy->input();
    if (!input.skip(current_.offset - last.size()) || input.peek(last.size()) != last) continue;
    input.consume(last.size());
    return copy;
  }
  return nullptr;
}

// The earliest file that has lines from after those of the current one.
std::optional<RotatedFile> FollowedLog::find_next() {
  // It is opened first. If it is rotated meanwhile, it is still read, and in its turn.
  std::optional<RotatedFile> live = RotatedFile::open(live_path_);
  const FileState& own = current_.file.state;
  if (live && live->state.id == own.id && !current_.was_rewritten) return std::nullopt;

  // Beside "gc.log.1234", the other numbers are those of other processes.
  const bool has_set = rotated_name(live_path_).live;
  bool is_in_set = current_.was_rewritten;  // what that has cost is known already
  std::optional<RotatedFile> earliest;
  for (const RotatedFile& other : open_rotated_files(live_path_, own)) {
    if (!has_set || (live && other.state.id == live->state.id)) break;
    const std::string start = other.start();
    if (other.state.id == own.id || is_same_start(start, current_.first_bytes)) {
      is_in_set = true;
    } else if (!earliest && !start.empty() && !is_known(start)) {
      earliest = other;
    }
  }
  if (!earliest) return live && live->state.size > 0 ? live : std::nullopt;
  // A set keeps only so many files. If this one has dropped out, so may the one after it.
  if (!is_in_set && !earliest->path.ends_with(".current"))
    why_lines_missed_ = "the log was rotated faster than it was read";
  return earliest;
}

// Its lines cannot be read any more, as those of a later file have been.
void FollowedLog::check_left_file() {
  if (!left_) return;
  const bool has_grown = left_->handle->state().size > left_->size;
  if (has_grown) report_missed("a rotated file is still written to, though a later one has begun");
  if (has_grown || Clock::now() > left_->watched_until) left_.reset();
}

void FollowedLog::remember(std::string start) {
  if (known_starts_.size() == kMostKnownStarts) known_starts_.pop_front();
  known_starts_.push_back(std::move(start));
}

bool FollowedLog::is_known(std::string_view start) const {
  return std::ranges::any_of(known_starts_,
                             [&](const std::string& known) { return is_same_start(known, start); });
}

void FollowedLog::report_missed(std::string_view why) {
  // The loss lies after the last pause that was read, which its parser may still be holding.
  waiter_.on_idle();
  diagnostics_.report(Problem::kMissedLines, {.file = Name::intern(current_.file.path)},
                      fmt::format("{}, so lines may be missing", why));
}

}  // namespace gcconv
