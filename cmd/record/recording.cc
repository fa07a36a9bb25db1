#include "cmd/record/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "cmd/system/system.h"
#include "model/records/time_text.h"

namespace gcconv::recorder {
namespace {

// "gcconv-20260314-031158", in UTC.
std::string folder_name_for_now() {
  std::string time = time_text(std::chrono::system_clock::now());
  time.erase(time.find('.'));
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  std::ranges::replace(time, 'T', '-');
  const std::string plain = "gcconv-" + time;
  std::string name = plain;
  for (int number = 2; status_of(name).exists(); ++number)
    name = fmt::format("{}-{}", plain, number);
  return name;
}

}  // namespace

Recording::Recording(const std::optional<std::string>& path)
    : path_(path ? *path : folder_name_for_now()) {
  while (path_.size() > 1 && path_.ends_with('/')) path_.pop_back();
  was_made_ = Folder::make(path_);
  if (!was_made_ && !status_of(path_).exists()) {
    throw RecordError(
        fmt::format("cannot make the folder {}: {}; name another with -o", path_, last_error()));
  }
  folder_ = Folder::at(path_);
  // Its owner could swap the files of root for links.
  if (!folder_ || (is_root() && !folder_.is_owned_by_user())) {
    throw RecordError(fmt::format(
        "{} is a file, a link or another user's folder; name a new folder with -o", path_));
  }
  if (!is_empty()) {
    throw RecordError(fmt::format(
        "{} is not empty, and nothing is written over; name a new folder with -o", path_));
  }
}

std::string Recording::unique_stem(const std::string& wanted) {
  std::string stem = wanted;
  for (int number = 2; !stems_.insert(stem).second; ++number)
    stem = fmt::format("{}-{}", wanted, number);
  return stem;
}

void Recording::forget(const std::string& stem) {
  stems_.erase(stem);
  std::erase_if(notes_, [&](const std::string& note) { return note.starts_with(stem + ':'); });
}

void Recording::append(Descriptor& file, const std::string& name, std::string_view bytes) {
  if (failure_) return;
  if (!file) file = folder_.make_file(name);
  const Bytes whole = file ? file.size() : 0;
  if (file && file.write(bytes)) {
    written_ += std::ssize(bytes);
    return;
  }
  failure_ = fmt::format("cannot write to {}: {}; the recording ended there", path_, last_error());
  file.truncate(whole);
}

Recording::~Recording() {
  std::error_code ignored;
  if (was_made_ && is_empty()) std::filesystem::remove(path_, ignored);
}

void Recording::note(std::string sentence) {
  if (std::ranges::count(notes_, sentence) == 0) notes_.push_back(std::move(sentence));
}

std::vector<std::string> Recording::take_notes() { return std::exchange(notes_, {}); }

}  // namespace gcconv::recorder
