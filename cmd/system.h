// What the commands ask of the operating system, apart from writing their output (see output.h).
#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "model/records/units.h"

namespace gcconv {

enum class StandardStream : std::uint8_t { kInput, kOutput, kError };

bool is_terminal(StandardStream stream);

// The same for every name of one file.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t number = 0;

  friend auto operator<=>(const FileId&, const FileId&) = default;
};

struct FileStatus {
  enum class Kind : std::uint8_t { kMissing, kForbidden, kFile, kFolder, kOther };

  Kind kind = Kind::kMissing;
  FileId id;
  Bytes size = 0;

  bool exists() const { return kind != Kind::kMissing && kind != Kind::kForbidden; }
};

// Links are followed.
FileStatus status_of(const std::string& path);
FileStatus status_of(StandardStream stream);

// As the shell matches, except that * also matches a slash.
bool matches_glob(const std::string& glob, const std::string& text);

}  // namespace gcconv
