// Open files and folders. A folder's entries are reached by their names in it, and never through a
// link, so whoever else can write there cannot lead the recorder elsewhere.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/records/units.h"

namespace gcconv::recorder {

// Something cannot be recorded. The message is a clause that says why, and the way round.
class RecordError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Why the last call to the system failed, such as "Permission denied".
std::string last_error();

using UserId = std::uint32_t;
bool is_root();

// A call that fails gives a closed one, and leaves the reason for last_error().
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

  // Empty at the end, and after an error. It waits if there is nothing yet.
  std::string read(std::size_t most) const;
  std::string read_at(Bytes offset, std::size_t most) const;
  std::string read_to_end() const;
  // These return whether all was written.
  bool write(std::string_view bytes) const;
  bool write_at(Bytes offset, std::string_view bytes) const;
  bool truncate(Bytes size) const;

  bool becomes_readable(Nanos within) const;
  Bytes size() const;
  bool is_same_file(const Descriptor& other) const;

 private:
  int number_ = -1;
};

// Returns once one of them is readable, a signal has come, or the time is up.
void wait_for_any(std::span<const int> descriptors, Nanos most);
bool write_all(int descriptor, std::string_view bytes);

// Of a file that the kernel provides. Empty if it cannot be read.
std::string text_of_file(const std::string& path);

class Folder {
 public:
  Folder() = default;
  explicit Folder(Descriptor opened) : descriptor_(std::move(opened)) {}
  // Only the last part of `path` must be no link, unless it ends in a slash.
  static Folder at(const std::string& path);
  // Returns whether there was none, and now is one that only the user can enter.
  static bool make(const std::string& path);

  explicit operator bool() const { return static_cast<bool>(descriptor_); }
  int number() const { return descriptor_.number(); }

  Folder folder(const std::string& name) const;
  // These two fail if the name is taken. `mode` holds whatever the umask is.
  Folder make_folder(const std::string& name, unsigned mode) const;
  Descriptor make_file(const std::string& name, unsigned mode = 0600) const;
  // Only a regular file with one name, so not a hard link either.
  Descriptor open_file(const std::string& name, bool to_write = false) const;
  bool has(const std::string& name) const;
  // Of a file, a link or an empty folder.
  void remove(const std::string& name) const;

  std::vector<std::string> names() const;
  bool is_owned_by_user() const;
  Bytes free_space() const;

 private:
  Descriptor descriptor_;
};

// Takes over a descriptor, which no program that is started from here then inherits.
Descriptor kept_from_children(int number);

}  // namespace gcconv::recorder
