// Zip and tar archives, and the compression formats that libarchive also reads.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "parsers/io/decoders.h"

struct archive;

namespace gcconv {

// Reads forwards only. As a ByteSource, it gives the current member.
class Archive final : public ByteSource {
 public:
  enum class Kind : std::uint8_t { kMembers, kCompressed };

  Archive(BufferedInput& input, Kind kind, OnDamage on_damage);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive() override;

  // Moves to the next regular file and returns its path. Empty at the end.
  std::optional<std::string> next();

  std::size_t read(std::span<char> into) override;

  // Whether damage has ended the reading. Some damage costs only the current member.
  bool failed() const { return failed_; }

 private:
  void read_past_member();
  void read_past_end();
  void consume_buffered();
  void check_zip_directory();
  void report_failure();

  BufferedInput& input_;
  OnDamage on_damage_;
  Kind kind_;
  ::archive* handle_;
  std::exception_ptr input_error_;  // must not be thrown through the library
  std::string tail_;                // the last bytes of the input so far
  std::size_t entries_ = 0;         // so far, with folders and links
  bool input_ended_ = false;
  bool in_stored_member_ = false;  // of a zip
  bool gave_data_ = false;         // some bytes, or the name of a member
  bool failed_ = false;
};

}  // namespace gcconv
