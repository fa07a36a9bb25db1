#include "parsers/sources/source_reader.h"

#include <algorithm>
#include <filesystem>
#include <thread>
#include <utility>

#include "parsers/formats.h"
#include "parsers/text/log_reader.h"

namespace gcconv {
namespace {

using hotspot::Extent;
using hotspot::LogReader;

// Several files, end to end.
class Concatenation final : public ByteSource {
 public:
  using Open = std::function<std::unique_ptr<Decoded>(const InputFile&)>;
  Concatenation(std::span<const InputFile> files, Open open)
      : files_(files), open_(std::move(open)) {}

  std::size_t read(std::span<char> into) override {
    while (true) {
      if (const std::size_t size = current_ ? current_->input().read(into) : 0; size > 0) {
        return size;
      }
      current_.reset();
      if (files_.empty()) return 0;
      current_ = open_(files_.front());
      files_ = files_.subspan(1);
    }
  }

 private:
  std::span<const InputFile> files_;
  Open open_;
  std::unique_ptr<Decoded> current_;
};

// The file that a JVM writes now, after it rotated `path` away. JDK 8 moves on to a new name.
std::optional<std::string> successor_of(const std::string& path) {
  if (std::error_code error; std::filesystem::exists(path, error)) return path;
  for (const std::string& sibling : rotated_siblings(path)) {
    if (sibling.ends_with(".current")) return sibling;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Extent> peek_extent(Decoded& content) {
  constexpr std::size_t kPeekSize = std::size_t{64} * 1024;
  if (content.is_archive() || find_reader(content.head(), std::nullopt) != nullptr) {
    return std::nullopt;
  }
  MemorySource start(content.input().peek(kPeekSize));
  BufferedInput input(start);
  return hotspot::measure_extent(input);
}

bool SourceReader::on_idle() {
  if (live_log_ != nullptr) live_log_->idle();
  stopped_ = !waiter_.on_idle();
  return !stopped_;
}

OnDamage SourceReader::damage_in(Name file, bool quietly) {
  return [this, file, quietly](Problem problem, std::string message) {
    if (!quietly) diagnostics_.report(problem, {.file = file}, std::move(message));
  };
}

std::unique_ptr<Decoded> SourceReader::open(const InputFile& file, bool quietly) {
  std::unique_ptr<ByteSource> bytes =
      file.open_member
          ? file.open_member()
          : std::make_unique<FileSource>(std::string(file.path.view()), static_cast<Waiter&>(*this),
                                         settings_.follow);
  return std::make_unique<Decoded>(std::move(bytes), damage_in(file.path, quietly));
}

void SourceReader::guarded(const InputFile& file, const std::function<void()>& read) {
  try {
    read();
  } catch (const NotGcData& error) {
    if (archive_ != nullptr) {
      return archive_->skipped.push_back({.where = {.file = file.path}, .message = error.what()});
    }
    diagnostics_.report(file.named ? Problem::kFailure : Problem::kSkipped, {.file = file.path},
                        error.what());
  } catch (const InputError& error) {
    diagnostics_.report(Problem::kFailure, {.file = file.path}, error.what());
  }
}

void SourceReader::read(const Source& source) {
  switch (source.kind) {
    case Source::Kind::kFile:
      return read_file(source.files.front());
    case Source::Kind::kRotatedSet:
      return read_rotated_set(source);
    case Source::Kind::kRepository:
      return read_repository(source);
  }
}

void SourceReader::read_file(const InputFile& file) {
  guarded(file, [&] { read_decoded(file, *open(file)); });
}

void SourceReader::read_decoded(const InputFile& file, Decoded& content) {
  if (content.is_archive()) return read_archive(file, content);
  Reading reading(file.path, destination_, diagnostics_);
  if (content.head().empty() && !settings_.follow) {
    if (!file.named) throw NotGcData("the file is empty");
    reading.report(Problem::kNotice, "the input is empty");
  } else if (const FormatReader* reader = find_reader(content.head(), settings_.format)) {
    if (archive_ != nullptr) archive_->note(reader->format);
    reader->read(content.input(), reading);
  } else {
    LogReader log(reading, settings_.format);
    live_log_ = &log;
    const auto read_all = [&] {
      log.read(content.input());
      if (settings_.follow && file.rereadable && !file.open_member) follow(file, log, reading);
    };
    read_then_finish(read_all, [&] {
      live_log_ = nullptr;
      log.finish();
    });
    if (!stopped_) log.require_gc_data();
  }
  ++files_read_;
}

void SourceReader::follow(InputFile file, LogReader& log, Reading& reading) {
  while (!stopped_) {
    if (const std::optional<std::string> next = successor_of(std::string(file.path.view()))) {
      file.path = Name::intern(*next);
      reading.set_file(file.path);
      log.read(open(file)->input());
    } else if (on_idle()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
}

std::optional<Extent> SourceReader::extent_of(const InputFile& file, bool whole) {
  std::optional<Extent> extent;
  try {
    const std::unique_ptr<Decoded> content = open(file, true);
    if (content->is_archive() || find_reader(content->head(), settings_.format) != nullptr) {
      return std::nullopt;
    }
    if (!whole) extent = peek_extent(*content);
    if (!extent) extent = hotspot::measure_extent(content->input());
  } catch (const InputError&) {
    return std::nullopt;  // it is then read by itself, which reports the error
  }
  if (extent) extent->live = rotated_name(file.path.view()).live;
  return extent;
}

void SourceReader::read_rotated_set(const Source& set) {
  std::vector<const InputFile*> logs;
  std::vector<const InputFile*> others;
  std::vector<Extent> extents;
  for (const InputFile& file : set.files) {
    const std::optional<Extent> extent = extent_of(file, false);
    (extent ? logs : others).push_back(&file);
    if (extent) extents.push_back(*extent);
  }
  if (logs.size() > 1 && !hotspot::ordered_by_start(extents)) {
    for (std::size_t i = 0; i < logs.size(); ++i) {
      extents[i] = extent_of(*logs[i], true).value_or(extents[i]);
    }
  }

  Reading reading(set.name, destination_, diagnostics_);
  LogReader log(reading, settings_.format);
  for (const std::size_t i : hotspot::oldest_first(extents)) {
    guarded(*logs[i], [&] {
      reading.set_file(logs[i]->path);
      log.read(open(*logs[i])->input());
      log.require_gc_data();
      ++files_read_;
    });
  }
  log.finish();

  for (const InputFile* file : others) {
    guarded(*file, [&] {
      const std::unique_ptr<Decoded> content = open(*file);
      // Just after a rotation, the live file is empty.
      if (!content->head().empty() || logs.empty()) read_decoded(*file, *content);
    });
  }
}

void SourceReader::read_repository(const Source& repository) {
  std::vector<InputFile> chunks = repository.files;
  // Within one second "_2" comes before "_10".
  constexpr std::size_t kDateLength = std::string_view("2026_03_14_03_11_58").size();
  std::ranges::sort(chunks, {}, [](const InputFile& chunk) {
    const std::string_view name = chunk.path.view().substr(chunk.path.view().rfind('/') + 1);
    return std::tuple(name.substr(0, kDateLength), name.size(), name);
  });
  const auto open_all = [&] {
    return std::make_unique<Concatenation>(chunks,
                                           [this](const InputFile& chunk) { return open(chunk); });
  };
  read_file({.path = repository.name, .open_member = open_all, .named = chunks.front().named});
}

}  // namespace gcconv
