// The files that rotation has made of a followed log, as they are on disk at this moment.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/io/decoded.h"
#include "parsers/io/open_file.h"

namespace gcconv {

// It is held open, so a further rotation cannot take it away.
struct RotatedFile {
  // How many bytes a file is known by. A log's first lines have times in them, or else pauses.
  static constexpr std::size_t kStartSize = 1024;

  // Nothing unless `path` names a regular file that can be opened.
  static std::optional<RotatedFile> open(const std::string& path);

  // From the first byte on, unpacked. Damage is passed over. Throws InputError.
  std::unique_ptr<Decoded> unpack() const;
  // Up to kStartSize of those bytes. Empty if none can be read yet.
  std::string start() const;

  std::string path;
  std::shared_ptr<const OpenFile> handle;
  FileState state;  // when it was opened
};

// Whether two results of start() can be of one file, or of a file and its copy. Either may have
// been taken before the file had grown.
bool is_same_start(std::string_view one, std::string_view other);

// The other files of the set of `path` that were last written no earlier than `reference`, in the
// order of those writes. The reference itself may be among them.
std::vector<RotatedFile> open_rotated_files(const std::string& path, const FileState& reference);

}  // namespace gcconv
