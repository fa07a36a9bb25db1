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

 private:
  void report_failure();

  BufferedInput& input_;
  OnDamage on_damage_;
  ::archive* handle_;
  std::exception_ptr input_error_;  // must not be thrown through the library
  bool input_ended_ = false;
  bool failed_ = false;
};

}  // namespace gcconv
