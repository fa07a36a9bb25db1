#include "parsers/io/read_ahead.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <system_error>

namespace gcconv {

std::span<const std::uint16_t> ReadyBlock::newlines_of(std::string_view piece) const {
  const char* const start = piece.data();
  if (std::less<>()(start, data()) || !std::less<>()(start, data() + size)) return {};
  const auto offset = static_cast<std::size_t>(start - data());
  if (offset % kNewlinePieceSize != 0) return {};
  const std::size_t index = offset / kNewlinePieceSize;
  return {&newlines[first_newline[index]], &newlines[first_newline[index + 1]]};
}

ReadAhead::~ReadAhead() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void ReadAhead::on_read(std::size_t size) {
  if (filling_ == nullptr) return waiter_.on_read(size);
  filling_->file_bytes += size;
}

void ReadAhead::on_damage(Problem problem, std::string message) {
  if (filling_ == nullptr) return on_damage_(problem, std::move(message));
  filling_->damage.emplace_back(problem, std::move(message));
}

bool ReadAhead::start(ByteSource& source) {
  if (blocks_.front().memory) return false;  // it was refused before
  for (ReadyBlock& block : blocks_) {
    block.memory = std::make_unique_for_overwrite<char[]>(
        ReadyBlock::kRoomInFront + ReadyBlock::kSize + BufferedInput::kPadding);
    block.newlines = std::make_unique_for_overwrite<std::uint16_t[]>(ReadyBlock::kSize + 1);
  }
  try {
    thread_ = std::thread([this, &source] { work(source); });
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

void ReadAhead::fill(ReadyBlock& block, ByteSource& source) {
  filling_ = &block;
  block.size = block.file_bytes = 0;
  block.damage.clear();
  try {
    while (block.size < ReadyBlock::kSize && !block.is_last) {
      const std::size_t added =
          source.read({block.data() + block.size, ReadyBlock::kSize - block.size});
      block.size += added;
      block.is_last = added == 0;
    }
  } catch (...) {
    block.error = std::current_exception();
    block.is_last = true;
  }
  std::memset(block.data() + block.size, 0, BufferedInput::kPadding);

  const std::string_view bytes(block.data(), block.size);
  for (std::size_t piece = 0; piece * kNewlinePieceSize < block.size; ++piece) {
    const std::size_t first = block.first_newline[piece];
    block.first_newline[piece + 1] =
        first + find_newlines(bytes.substr(piece * kNewlinePieceSize, kNewlinePieceSize),
                              &block.newlines[first]);
  }
}

// The last two blocks that were taken are still in use.
void ReadAhead::work(ByteSource& source) {
  std::unique_lock lock(mutex_);
  for (bool ended = false; !ended;) {
    changed_.wait(lock, [&] { return stopping_ || filled_count_ + 2 < taken_count_ + kBlocks; });
    if (stopping_) return;
    ReadyBlock& block = blocks_[filled_count_ % kBlocks];
    lock.unlock();
    fill(block, source);
    lock.lock();
    ended = block.is_last;
    ++filled_count_;
    changed_.notify_all();
  }
}

const ReadyBlock* ReadAhead::take() {
  if (taken_ != nullptr && taken_->error) std::rethrow_exception(taken_->error);
  if ((taken_ != nullptr && taken_->is_last) || !waiter_.wants_more()) return nullptr;
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return taken_count_ < filled_count_; });
    taken_ = &blocks_[taken_count_++ % kBlocks];
    // Waking a thread is slow, so that waits until it has several blocks to fill.
    if (filled_count_ - taken_count_ <= kBlocks / 2) changed_.notify_all();
  }
  waiter_.on_read(taken_->file_bytes);
  for (const auto& [problem, message] : taken_->damage) on_damage_(problem, message);
  return taken_->size > 0 ? taken_ : take();
}

}  // namespace gcconv
