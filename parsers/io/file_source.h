// Files, pipes and growing logs as byte sources.
#pragma once

#include <string>

#include "parsers/io/byte_source.h"
#include "parsers/io/open_file.h"

namespace gcconv {

// Hears how the reading goes, and says what to do while there is nothing to read.
class Waiter {
 public:
  virtual ~Waiter() = default;

  // So many more bytes of a regular file were read.
  virtual void on_read(std::size_t /*size*/) {}
  // A read is about to block.
  virtual void before_wait() {}
  // Nothing has come for a fifth of a second. Returns whether to go on waiting.
  virtual bool on_idle() { return true; }
  // Asked before each read. Once it is false, the input seems to have ended.
  virtual bool wants_more() { return true; }
};

class FileSource final : public ByteSource {
 public:
  // "-" is standard input. With `follow`, a regular file ends only once it was rotated away.
  FileSource(const std::string& path, Waiter& waiter, bool follow = false);

  std::size_t read(std::span<char> into) override;

 private:
  bool wait_for_pipe();
  std::size_t read_growth(std::span<char> into);

  OpenFile file_;
  Waiter& waiter_;
  bool regular_;
  bool follow_;
};

}  // namespace gcconv
