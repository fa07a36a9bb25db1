// A file or pipe that is open for reading. Each operating system has its own source file.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

namespace gcconv {

// It never keeps another program from writing, renaming or removing the file.
class OpenFile {
 public:
  // "-" is standard input. Throws InputError.
  explicit OpenFile(std::string path);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  bool is_regular() const;
  // Returns 0 at the end. Throws InputError.
  std::size_t read(std::span<char> into) const;
  // Of a pipe: whether a read would now return at once.
  bool becomes_readable(std::chrono::milliseconds within) const;
  // Whether its path now names another file or none, or it is shorter than what was read.
  bool was_replaced() const;

 private:
  std::string path_;
  std::intptr_t handle_ = 0;
};

}  // namespace gcconv
