// Files and pipes as byte sources.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "parsers/io/byte_source.h"
#include "parsers/io/decoders.h"
#include "parsers/io/open_file.h"

namespace gcconv {

// Hears how the reading goes, and says what to do while there is nothing to read.
class Waiter {
 public:
  static constexpr std::chrono::milliseconds kIdleTime{200};

  virtual ~Waiter() = default;

  // So many more bytes of a regular file were read.
  virtual void on_read(std::size_t /*size*/) {}
  // A read is about to block.
  virtual void before_wait() {}
  // Nothing has come for kIdleTime. Returns whether to go on waiting.
  virtual bool on_idle() { return true; }
  // Asked before each read. Once it is false, the input seems to have ended.
  virtual bool wants_more() { return true; }
};

class FileSource final : public ByteSource {
 public:
  // "-" is standard input. A file that is cut short or rewritten while it is read is reported to
  // `on_damage`, or else is an InputError.
  FileSource(const std::string& path, Waiter& waiter, OnDamage on_damage = {});

  std::size_t read(std::span<char> into) override;

 private:
  bool wait_for_pipe();
  void check_for_change() const;

  OpenFile file_;
  Waiter& waiter_;
  OnDamage on_damage_;
  bool regular_;
  bool starts_at_zero_;  // standard input may have been read in part
  std::uint64_t size_at_first_;
  std::uint64_t bytes_read_ = 0;
  // Some bytes that were read early, and their place, to tell a file that was rewritten.
  std::string sample_;
  std::size_t sample_offset_ = 0;
  bool ended_ = false;
};

}  // namespace gcconv
