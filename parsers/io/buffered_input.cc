#include "parsers/io/buffered_input.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "parsers/io/read_ahead.h"

namespace gcconv {
namespace {

// Small enough that a block is still in the processor's cache when it is parsed.
constexpr std::size_t kBlockSize = std::size_t{128} * 1024;
constexpr std::size_t kMaxGrowth = 8;

}  // namespace

BufferedInput::BufferedInput(ByteSource& source)
    : source_(source),
      capacity_(kBlockSize),
      data_(std::make_unique_for_overwrite<char[]>(capacity_ + kPadding)),
      base_(data_.get()) {}

BufferedInput::~BufferedInput() = default;

void BufferedInput::allow(std::unique_ptr<ReadAhead> helper) { helper_ = std::move(helper); }

std::span<const std::uint16_t> BufferedInput::known_newlines(std::string_view piece) const {
  return block_ != nullptr ? block_->newlines_of(piece) : std::span<const std::uint16_t>();
}

// Moves what is buffered to the start of `data_`, with at least `least` bytes free after it.
void BufferedInput::make_room(std::size_t least, std::size_t wanted) {
  const std::string_view kept = buffered();
  if (kept.size() + least > capacity_) {
    capacity_ =
        std::clamp(wanted, std::max(capacity_, kept.size()) + kBlockSize, capacity_ * kMaxGrowth);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + kPadding);
    kept.copy(larger.get(), kept.size());
    data_ = std::move(larger);
  } else if (kept.data() != data_.get()) {
    std::memmove(data_.get(), kept.data(), kept.size());
  }
  base_ = data_.get();
  begin_ = 0;
  end_ = kept.size();
}

bool BufferedInput::take_block(std::size_t wanted) {
  static_assert(ReadyBlock::kSize <= kBlockSize);
  const ReadyBlock* next = helper_->take();
  ended_ = next == nullptr;
  if (ended_) return false;
  block_ = next;
  if (const std::string_view kept = buffered(); kept.size() <= ReadyBlock::kRoomInFront) {
    char* const front = block_->data() - kept.size();
    kept.copy(front, kept.size());
    base_ = front;
    begin_ = 0;
    end_ = kept.size();
  } else {
    make_room(block_->size, wanted);
    std::memcpy(data_.get() + end_, block_->data(), block_->size + kPadding);
  }
  end_ += block_->size;
  return true;
}

bool BufferedInput::fill_towards(std::size_t wanted) {
  if (ended_) return false;
  // A thread costs more than a small input takes.
  constexpr std::uint64_t kReadAlone = std::uint64_t{2} << 20;
  if (helper_ && !helper_reads_ && offset_ >= kReadAlone) helper_reads_ = helper_->start(source_);
  if (helper_reads_) return take_block(wanted);
  make_room(1, wanted);
  const std::size_t added = source_.read({data_.get() + end_, capacity_ - end_});
  end_ += added;
  std::memset(data_.get() + end_, 0, kPadding);
  ended_ = added == 0;
  return !ended_;
}

bool BufferedInput::skip(std::uint64_t count) {
  while (count > 0 && !peek(1).empty()) {
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(count, buffered().size()));
    consume(size);
    count -= size;
  }
  return count == 0;
}

std::size_t BufferedInput::read(std::span<char> into) {
  if (begin_ == end_ && !fill()) return 0;
  const std::size_t size = buffered().copy(into.data(), into.size());
  consume(size);
  return size;
}

}  // namespace gcconv
