// Reads, unpacks and finds the lines of a file on a second thread, while the first one parses.
#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "parsers/io/decoders.h"
#include "parsers/io/file_source.h"
#include "parsers/io/newlines.h"

namespace gcconv {

// Bytes that were read ahead.
struct ReadyBlock {
  static constexpr std::size_t kSize = 16 * kNewlinePieceSize;
  // Free bytes in front, where the unfinished line of the block before can go.
  static constexpr std::size_t kRoomInFront = 4096;

  char* data() const { return memory.get() + kRoomInFront; }
  // The newlines of `piece`, if it starts where one of the block's does. Else its data is null.
  std::span<const std::uint16_t> newlines_of(std::string_view piece) const;

  std::unique_ptr<char[]> memory;
  std::size_t size = 0;
  std::unique_ptr<std::uint16_t[]> newlines;  // of one piece after another
  std::array<std::size_t, kSize / kNewlinePieceSize + 1> first_newline{};  // of each piece

  // What happened while it was read.
  std::size_t file_bytes = 0;
  std::vector<std::pair<Problem, std::string>> damage;
  std::exception_ptr error;  // after its bytes
  bool is_last = false;
};

// The file and its decoders report to this object. Once the thread runs, it holds their reports
// back until their block is taken, so the parser's thread sees what it would have by itself.
class ReadAhead final : public Waiter {
 public:
  ReadAhead(Waiter& waiter, OnDamage on_damage)
      : waiter_(waiter), on_damage_(std::move(on_damage)) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() override;

  void on_read(std::size_t size) override;
  bool wants_more() override { return filling_ != nullptr || waiter_.wants_more(); }
  void on_damage(Problem problem, std::string message);

  // From now on only its thread reads `source`. False if the system allows no more threads.
  bool start(ByteSource& source);
  // Null at the end. A block stays valid until the second call after this. Throws what a read
  // threw.
  const ReadyBlock* take();

 private:
  static constexpr std::size_t kBlocks = 16;

  void work(ByteSource& source);
  void fill(ReadyBlock& block, ByteSource& source);

  Waiter& waiter_;
  OnDamage on_damage_;
  std::array<ReadyBlock, kBlocks> blocks_;  // a ring
  ReadyBlock* filling_ = nullptr;           // only the second thread sets and reads it
  const ReadyBlock* taken_ = nullptr;       // only the first thread does

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t filled_count_ = 0;
  std::size_t taken_count_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace gcconv
