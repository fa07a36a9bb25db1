// Files, and the sources that they make up.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/records/name.h"
#include "parsers/io/file_source.h"

namespace gcconv {

// A file on disk, a pipe or a member of an archive.
struct InputFile {
  Name path;
  // Empty for a path on disk.
  std::function<std::unique_ptr<ByteSource>()> open_member;
  bool rereadable = true;  // false for a pipe
  bool named = true;       // by the user, rather than found in a folder or an archive
};

// What is read as one: a file, a rotated set, the chunks of a JFR repository, or what `gcconv
// record` wrote for one process.
struct Source {
  enum class Kind : std::uint8_t { kFile, kRotatedSet, kRepository, kRecordedProcess };

  Name name;
  Kind kind = Kind::kFile;
  std::vector<InputFile> files;
};

// The files of a recorded process have one name, such as "java-4121", with these endings. Only the
// first is always there.
inline constexpr std::string_view kProcessFileEnding = ".process.jsonl";
inline constexpr std::string_view kLogFileEnding = ".log";
inline constexpr std::string_view kTraceFileEnding = ".nettrace";
inline constexpr std::string_view kFlightFileEnding = ".jfr";

// "gc.log.1" for "gc.log.1.gz".
std::string_view without_compression(std::string_view path);

// What a file's name says about the rotated set that it may belong to.
struct RotatedName {
  std::string_view base;  // "gc.log" for "gc.log.3.gz"
  bool numbered = false;
  bool live = false;  // the one that the JVM is writing
};
RotatedName rotated_name(std::string_view path);
// For two files of a set in the order of their times. A JVM counts upwards, until it wraps round.
bool skips_a_number(std::string_view earlier, std::string_view later);

// Groups files by their names. A source takes the place of its first file.
std::vector<Source> group_into_sources(std::vector<InputFile> files);

// The other files on disk that are in one rotated set with `path`.
std::vector<std::string> rotated_siblings(const std::string& path);

}  // namespace gcconv
