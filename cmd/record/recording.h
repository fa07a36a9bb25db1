// The folder that `record` writes to.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/record/descriptor.h"

namespace gcconv::recorder {

class Recording {
 public:
  // Makes the folder, or takes one that is empty. With no path, it is named by the time. Throws
  // RecordError.
  explicit Recording(const std::optional<std::string>& path);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  // Removes the folder if it is empty, and was not there before.
  ~Recording();

  const std::string& path() const { return path_; }
  const Folder& folder() const { return folder_; }

  // `wanted`, or that with a number if a process has had it before.
  std::string unique_stem(const std::string& wanted);
  // Frees a stem whose files were removed, and drops the notes on it.
  void forget(const std::string& stem);
  // Makes `file` under `name` if it is closed. After one failure, such as a full disk, nothing more
  // is written to any file, so that all end at one time.
  void append(Descriptor& file, const std::string& name, std::string_view bytes);
  const std::optional<std::string>& failure() const { return failure_; }
  Bytes written() const { return written_; }

  bool is_empty() const { return folder_.names().empty(); }

  // Something that the user is to be told. Each is told once.
  void note(std::string sentence);
  std::vector<std::string> take_notes();

 private:
  std::string path_;
  Folder folder_;
  bool was_made_ = false;
  std::set<std::string> stems_;
  std::optional<std::string> failure_;
  Bytes written_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace gcconv::recorder
