#include "cmd/record/inbox.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "cmd/record/environment.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

std::string random_word() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

// The path of a socket in it must fit in about a hundred bytes.
bool is_plain_and_short(std::string_view path) {
  constexpr std::size_t kLongest = 52;
  return path.starts_with('/') && path.size() <= kLongest && std::ranges::all_of(path, [](char c) {
           return is_letter(c) || is_digit(c) || contains("/._-", {&c, 1});
         });
}

}  // namespace

// A script that root starts may start its program as another user, and a JVM that cannot write its
// log does not start. So any user may write to that inbox, but only who was told its name finds it.
bool Inbox::make_in(Folder temporary, const std::string& temporary_path, bool for_any_user) {
  temporary_ = std::move(temporary);
  outer_name_ = "gcconv-" + random_word();
  name_ = random_word();
  path_ = fmt::format("{}/{}/{}", temporary_path, outer_name_, name_);
  if (!temporary_) return false;
  outer_ = temporary_.make_folder(outer_name_, for_any_user ? 0711 : 0700);
  if (outer_) folder_ = outer_.make_folder(name_, for_any_user ? 01733 : 0700);
  return static_cast<bool>(folder_);
}

Inbox Inbox::for_command() {
  const std::string chosen = variable_of_user("TMPDIR").value_or("");
  for (const std::string path : {chosen.c_str(), "/tmp", "/var/tmp", "/dev/shm"}) {
    Inbox inbox;
    if (is_plain_and_short(path) && inbox.make_in(Folder::at(path + '/'), path, is_root()))
      return inbox;
  }
  throw RecordError(
      "no temporary folder can be written to; set TMPDIR to one with a short and plain path");
}

RecordError unwritable_tmp() {
  return RecordError(
      fmt::format("its /tmp cannot be written to ({}); mount a writable one, such as an emptyDir",
                  last_error()));
}

Inbox Inbox::for_process(const Process& process) {
  Folder temporary = process.folder_at("/tmp");
  const Process::AsItsUser user(process);
  Inbox inbox;
  if (inbox.make_in(std::move(temporary), "/tmp", false)) return inbox;
  throw unwritable_tmp();
}

Inbox::~Inbox() {
  if (!outer_ || is_kept_) return;
  for (const std::string& name : folder_.names()) folder_.remove(name);
  outer_.remove(name_);
  temporary_.remove(outer_name_);
}

std::string Inbox::add_file(const std::string& name, std::string_view content) const {
  const Descriptor file = folder_.make_file(name, 0644);
  if (!file || !file.write(content))
    throw RecordError(fmt::format("cannot write to {}: {}", path_, last_error()));
  return path_of(name);
}

Bytes Inbox::room_for_log() const {
  constexpr int kPartOfFree = 8;
  return std::clamp<Bytes>(folder_.free_space() / kPartOfFree, 64 * kKiB, 16 * kMiB);
}

std::string GrowingFile::read_lines() {
  constexpr std::size_t kBlock = 65536;
  for (;;) {
    // Before the read, so that what was written just before a rotation is not lost.
    Descriptor named = inbox_.folder().open_file(name_);
    const std::string more = file_.read(kBlock);
    if (more.empty() && (!named || named.is_same_file(file_))) return {};
    if (more.empty()) file_ = std::move(named);
    rest_ += more;
    const std::size_t whole = rest_.size() > 2 * kBlock ? rest_.size() : rest_.rfind('\n') + 1;
    if (whole == 0) continue;
    std::string lines = rest_.substr(0, whole);
    rest_.erase(0, whole);
    return lines;
  }
}

void GrowingFile::remove() const {
  for (const std::string& name : inbox_.folder().names()) {
    if (name == name_ || name.starts_with(name_ + '.')) inbox_.folder().remove(name);
  }
}

}  // namespace gcconv::recorder
