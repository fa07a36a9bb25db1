#include "parsers/io/file_source.h"

#include <thread>

namespace gcconv {
namespace {

constexpr std::chrono::milliseconds kIdleTime(200);
constexpr std::chrono::milliseconds kPollTime(50);

}  // namespace

FileSource::FileSource(const std::string& path, Waiter& waiter, bool follow)
    : file_(path), waiter_(waiter), regular_(file_.is_regular()), follow_(follow && path != "-") {}

std::size_t FileSource::read(std::span<char> into) {
  if (!waiter_.wants_more()) return 0;
  if (!regular_) return wait_for_pipe() ? file_.read(into) : 0;
  const std::size_t size = file_.read(into);
  waiter_.on_read(size);
  return size == 0 && follow_ ? read_growth(into) : size;
}

bool FileSource::wait_for_pipe() {
  if (file_.becomes_readable({})) return true;
  waiter_.before_wait();
  while (!file_.becomes_readable(kIdleTime)) {
    if (!waiter_.on_idle()) return false;
  }
  return true;
}

// A log is rotated by renaming it, or by copying and then truncating it.
std::size_t FileSource::read_growth(std::span<char> into) {
  waiter_.before_wait();
  for (auto waited = kPollTime;; waited += kPollTime) {
    std::this_thread::sleep_for(kPollTime);
    // In this order, so that lines written just before the rotation are not lost.
    const bool ended = file_.was_replaced();
    if (const std::size_t size = file_.read(into); size > 0 || ended) return size;
    if (waited < kIdleTime) continue;
    if (!waiter_.on_idle()) return 0;
    waited = {};
  }
}

}  // namespace gcconv
