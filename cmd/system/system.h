// What the commands ask of the operating system, apart from writing their output (see output.h).
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/units.h"

namespace gcconv {

enum class StandardStream : std::uint8_t { kInput, kOutput, kError };

bool is_terminal(StandardStream stream);
// Whether it is a terminal that takes the escape sequences for colour and for clearing a line.
bool takes_escapes(StandardStream stream);
// In columns. Nothing if it is no terminal, or does not say.
std::optional<std::size_t> width_of_terminal(StandardStream stream);
// There is nowhere to report a failure of this.
void write_to_standard_error(std::string_view text);

// In UTF-8, without the program's name. They are those of main(), where those can hold any text.
std::vector<std::string> program_arguments(int count, char** words);

// The paths that an operand stands for, with "/" between folders. Where shells leave wildcards to
// the program, they are expanded here. One that matches nothing is left as it is.
std::vector<std::string> paths_named_by(const std::string& operand);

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

// As the system matches names, except that * also matches a slash.
bool matches_glob(const std::string& glob, const std::string& text);

}  // namespace gcconv
