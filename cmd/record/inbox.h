// A folder of the recorder's in a temporary folder, for what a runtime must write or read itself.
// The recording's own folder will not do: it is private, and may be on no path that the process
// sees.
#pragma once

#include <string>

#include "cmd/record/process.h"

namespace gcconv::recorder {

class Inbox {
 public:
  // For the processes of a command. Its path has only letters, digits and "/._-", so it needs no
  // quotes in their options. Both throw RecordError.
  static Inbox for_command();
  // In the /tmp of `process`, and owned by its user.
  static Inbox for_process(const Process& process);

  Inbox(Inbox&&) = default;
  // Removes it with its files, unless it is to be kept.
  ~Inbox();

  // For processes that live on with its path in their environment. They would not start without.
  void keep() { is_kept_ = true; }

  const Folder& folder() const { return folder_; }
  // As the process sees them.
  const std::string& path() const { return path_; }
  std::string path_of(const std::string& name) const { return path_ + '/' + name; }

  // Returns its path. Throws RecordError.
  std::string add_file(const std::string& name, std::string_view content) const;
  // What one file of a log may take. It leaves most of a small temporary folder to the program.
  Bytes room_for_log() const;

 private:
  Inbox() = default;
  bool make_in(Folder temporary, const std::string& temporary_path, bool for_any_user);

  Folder temporary_;
  Folder outer_;
  Folder folder_;
  std::string outer_name_;
  std::string name_;
  std::string path_;
  bool is_kept_ = false;
};

// A log in an inbox, read as it grows. The JVM renames a full one, and starts anew under the name.
class GrowingFile {
 public:
  GrowingFile(const Inbox& inbox, std::string name) : inbox_(inbox), name_(std::move(name)) {}

  // The next whole lines, or nothing for now.
  std::string read_lines();
  // What has come of a line without its end.
  std::string take_rest() { return std::exchange(rest_, {}); }
  // Frees the space of all its files.
  void remove() const;

 private:
  const Inbox& inbox_;
  std::string name_;
  Descriptor file_;
  std::string rest_;
};

// For a process, just after the call that failed.
RecordError unwritable_tmp();

}  // namespace gcconv::recorder
