// A file or pipe that is open for reading. Each operating system has its own source file.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gcconv {

// What the system knows of an open file.
struct FileState {
  std::pair<std::uint64_t, std::uint64_t> id;  // the same under any name, while the file is open
  std::uint64_t size = 0;
  std::int64_t written_at = 0;  // in the system's own unit; a later time is larger
};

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

  // These are for a regular file, and throw InputError.
  FileState state() const;
  // Returns 0 at the end. After this, read() may go on from any place.
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const;
  bool has_at(std::uint64_t offset, std::string_view bytes) const {
    std::string found(bytes.size(), '\0');
    return read_at(offset, found) == bytes.size() && found == bytes;
  }

 private:
  std::string path_;
  std::intptr_t handle_ = 0;
};

}  // namespace gcconv
