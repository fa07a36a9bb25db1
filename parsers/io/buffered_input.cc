#include "parsers/io/buffered_input.h"

#include <algorithm>
#include <cstring>

namespace gcconv {
namespace {

// Small enough that a block is still in the processor's cache when it is parsed.
constexpr std::size_t kBlockSize = std::size_t{128} * 1024;
constexpr std::size_t kMaxGrowth = 8;

}  // namespace

BufferedInput::BufferedInput(ByteSource& source)
    : source_(source),
      capacity_(kBlockSize),
      data_(std::make_unique_for_overwrite<char[]>(capacity_ + kPadding)) {}

bool BufferedInput::fill_towards(std::size_t wanted) {
  if (ended_) return false;
  const std::size_t size = end_ - begin_;
  if (size == capacity_) {
    capacity_ = std::clamp(wanted, capacity_ + kBlockSize, capacity_ * kMaxGrowth);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + kPadding);
    std::memcpy(larger.get(), data_.get(), size);
    data_ = std::move(larger);
  } else if (begin_ > 0) {
    std::memmove(data_.get(), data_.get() + begin_, size);
  }
  begin_ = 0;
  end_ = size;
  const std::size_t added = source_.read({data_.get() + end_, capacity_ - end_});
  end_ += added;
  std::memset(data_.get() + end_, 0, kPadding);
  ended_ = added == 0;
  return !ended_;
}

std::size_t BufferedInput::read(std::span<char> into) {
  if (begin_ == end_ && !fill()) return 0;
  const std::size_t size = buffered().copy(into.data(), into.size());
  consume(size);
  return size;
}

}  // namespace gcconv
