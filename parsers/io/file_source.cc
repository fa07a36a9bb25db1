#include "parsers/io/file_source.h"

#include <algorithm>
#include <utility>

namespace gcconv {

FileSource::FileSource(const std::string& path, Waiter& waiter, OnDamage on_damage)
    : file_(path),
      waiter_(waiter),
      on_damage_(std::move(on_damage)),
      regular_(file_.is_regular()),
      starts_at_zero_(path != "-"),
      size_at_first_(regular_ ? file_.state().size : 0) {}

std::size_t FileSource::read(std::span<char> into) {
  if (ended_ || !waiter_.wants_more()) return 0;
  if (!regular_) return wait_for_pipe() ? file_.read(into) : 0;
  const std::size_t size = file_.read(into);
  waiter_.on_read(size);
  // The end of the first block, as a running JVM updates the start of its recording.
  if (bytes_read_ == 0 && starts_at_zero_ && size < size_at_first_) {
    constexpr std::size_t kSampleSize = 1024;
    sample_offset_ = size - std::min(size, kSampleSize);
    sample_.assign(into.data() + sample_offset_, size - sample_offset_);
  }
  bytes_read_ += size;
  ended_ = size == 0;
  if (ended_) check_for_change();
  return size;
}

bool FileSource::wait_for_pipe() {
  if (file_.becomes_readable({})) return true;
  waiter_.before_wait();
  while (!file_.becomes_readable(Waiter::kIdleTime)) {
    if (!waiter_.on_idle()) return false;
  }
  return true;
}

// To a reader, a file that logrotate truncates under it just seems to end.
void FileSource::check_for_change() const {
  const bool shrank = bytes_read_ < size_at_first_ && file_.state().size < size_at_first_;
  if (!shrank && (sample_.empty() || file_.has_at(sample_offset_, sample_))) return;
  const std::string message =
      "the file was cut short or rewritten while it was read, so a part is missing; read a copy";
  if (!on_damage_) throw InputError(message);
  on_damage_(Problem::kUnreadData, message);
}

}  // namespace gcconv
