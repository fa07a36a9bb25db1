#include "parsers/sources/rotated_files.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "model/records/sorting.h"
#include "parsers/io/folder.h"
#include "parsers/sources/source.h"

namespace gcconv {
namespace {

class BytesOfOpenFile final : public ByteSource {
 public:
  explicit BytesOfOpenFile(std::shared_ptr<const OpenFile> file) : file_(std::move(file)) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = file_->read_at(offset_, into);
    offset_ += size;
    return size;
  }

 private:
  std::shared_ptr<const OpenFile> file_;
  std::uint64_t offset_ = 0;
};

}  // namespace

std::optional<RotatedFile> RotatedFile::open(const std::string& path) {
  if (!names_regular_file(path)) return std::nullopt;
  try {
    const auto handle = std::make_shared<const OpenFile>(path);
    return RotatedFile{path, handle, handle->state()};
  } catch (const InputError&) {
    return std::nullopt;  // it was renamed just now, or is not yet readable
  }
}

std::unique_ptr<Decoded> RotatedFile::unpack() const {
  return std::make_unique<Decoded>(std::make_unique<BytesOfOpenFile>(handle),
                                   [](Problem /*problem*/, const std::string& /*message*/) {});
}

std::string RotatedFile::start() const {
  try {
    return std::string(unpack()->input().peek(kStartSize));
  } catch (const InputError&) {
    return {};
  }
}

bool is_same_start(std::string_view one, std::string_view other) {
  return !one.empty() && !other.empty() && (one.starts_with(other) || other.starts_with(one));
}

// A file's time moves in ticks of some milliseconds, so quick rotations can leave equal times. A
// JVM numbers later files upwards and logrotate downwards, but either way the next one's number is
// nearest to the reference's. Without that file, logrotate's order is taken.
std::vector<RotatedFile> open_rotated_files(const std::string& path, const FileState& reference) {
  std::vector<std::string> paths = rotated_siblings(path);
  sort_stably(paths, {}, [](const std::string& one) { return without_compression(one).size(); });
  std::vector<RotatedFile> files;
  std::ptrdiff_t place_of_reference = std::ssize(paths);
  for (std::ptrdiff_t place = 0; place < std::ssize(paths); ++place) {
    std::optional<RotatedFile> file = RotatedFile::open(paths[place]);
    if (!file || file->state.written_at < reference.written_at) continue;
    if (file->state.id == reference.id) place_of_reference = place;
    files.push_back(std::move(*file));
  }
  sort_stably(files, {}, [&](const RotatedFile& file) {
    const std::ptrdiff_t place = std::ranges::find(paths, file.path) - paths.begin();
    return std::pair(file.state.written_at, std::abs(place - place_of_reference));
  });
  return files;
}

}  // namespace gcconv
