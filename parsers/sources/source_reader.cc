#include "parsers/sources/source_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/records/sorting.h"
#include "parsers/formats.h"
#include "parsers/sources/followed_log.h"
#include "parsers/sources/recorded_process.h"
#include "parsers/sources/rotated_set.h"
#include "parsers/text/log_reader.h"

namespace gcconv {
namespace {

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

}  // namespace

bool SourceReader::on_idle() {
  if (live_log_ != nullptr) live_log_->idle();
  stopped_ = !waiter_.on_idle() || !waiter_.wants_more();
  return !stopped_;
}

void SourceReader::guarded(const InputFile& file, const std::function<void()>& read) {
  try {
    read();
  } catch (const NotGcData& error) {
    if (opener_.blame_unpacking(file.path)) return;
    if (archive_ != nullptr) {
      return archive_->skipped.push_back({.where = {.file = file.path}, .message = error.what()});
    }
    diagnostics_.report(file.named ? Problem::kFailure : Problem::kSkipped, {.file = file.path},
                        error.what());
  } catch (const InputError& error) {
    if (opener_.blame_unpacking(file.path)) return;
    diagnostics_.report(Problem::kFailure, {.file = file.path}, error.what());
  }
}

void SourceReader::read(const Source& source) {
  if (!wants_more()) return;
  switch (source.kind) {
    case Source::Kind::kFile:
      return read_file(source.files.front());
    case Source::Kind::kRotatedSet:
      return read_rotated_set(source);
    case Source::Kind::kRepository:
      return read_repository(source);
    case Source::Kind::kRecordedProcess:
      files_read_ += read_recorded_process(source, settings_, destination_, diagnostics_, *this);
  }
}

void SourceReader::read_file(const InputFile& file) {
  guarded(file, [&] {
    if (!settings_.follow || !file.rereadable || file.open_member)
      return read_decoded(file, *opener_.open(file));
    FollowedLog followed(file.path, *this, diagnostics_);
    read_decoded(file, *opener_.open(followed.file()), &followed);
  });
}

void SourceReader::read_decoded(const InputFile& file, Decoded& content, FollowedLog* followed) {
  if (content.is_archive()) return read_archive(file, content);
  Reading reading(file.path, destination_, diagnostics_);
  if (content.head().empty() && !settings_.follow) {
    if (!file.named || opener_.unpacking_failed(file.path)) throw NotGcData("the file is empty");
    reading.report(Problem::kNotice, "the input is empty");
  } else if (const FileFormat* reader = find_file_format(content.head(), settings_.text.only)) {
    if (archive_ != nullptr) {
      archive_->most_telling = archive_->skipped.size();
      archive_->has_companions |= reader->has_companions;
    }
    reading.set_zone(settings_.text.zone);
    reader->read(content.input(), reading);
  } else {
    LogReader log(reading, settings_.text);
    live_log_ = &log;
    const auto read_all = [&] {
      log.read(content.input());
      while (followed != nullptr && !stopped_ && followed->move_on()) {
        reading.set_file(followed->file().path);
        log.read(opener_.open(followed->file())->input());
      }
    };
    read_then_finish(read_all, [&] {
      live_log_ = nullptr;
      log.finish();
    });
    if (!stopped_) log.require_gc_data();
  }
  ++files_read_;
}

void SourceReader::read_rotated_set(const Source& set) {
  const OrderedSet files = order_rotated_set(set, opener_, settings_.text);
  for (const auto& [file, original] : files.copies) {
    diagnostics_.report(Problem::kRepeated, {.file = file->path},
                        fmt::format("left out, as it is a copy of {}", original->path.view()));
  }
  // There are none where --input-format names a format that no LogReader reads.
  if (!files.logs.empty()) read_logs_of_set(set.name, files);

  for (const InputFile* file : files.others) {
    guarded(*file, [&] {
      const std::unique_ptr<Decoded> content = opener_.open(*file);
      // Just after a rotation, the live file is empty.
      if (!content->head().empty() || files.logs.empty()) read_decoded(*file, *content);
    });
  }
}

void SourceReader::read_logs_of_set(Name name, const OrderedSet& files) {
  Reading reading(name, destination_, diagnostics_);
  LogReader log(reading, settings_.text);
  for (const OrderedSet::Log& next : files.logs) {
    if (!wants_more()) break;
    const InputFile* file = next.file;
    guarded(*file, [&] {
      if (next.is_other_process) log.finish();
      reading.set_file(file->path, reading.runs() > 0 &&
                                       skips_a_number(reading.file().view(), file->path.view()));
      log.read(opener_.open(*file)->input());
      log.require_gc_data();
      ++files_read_;
    });
  }
  guarded({.path = name}, [&] { log.finish(); });
}

void SourceReader::read_repository(const Source& repository) {
  std::vector<InputFile> chunks = repository.files;
  // Within one second "_2" comes before "_10".
  constexpr std::size_t kDateLength = std::string_view("2026_03_14_03_11_58").size();
  sort_stably(chunks, {}, [](const InputFile& chunk) {
    const std::string_view name = chunk.path.view().substr(chunk.path.view().rfind('/') + 1);
    return std::tuple(name.substr(0, kDateLength), name.size(), name);
  });
  const auto open_all = [&] {
    return std::make_unique<Concatenation>(
        chunks, [this](const InputFile& chunk) { return opener_.open(chunk); });
  };
  read_file({.path = repository.name, .open_member = open_all, .named = chunks.front().named});
}

void SourceReader::read_archive(const InputFile& file, Decoded& content) {
  OpenArchive archive{.depth = archive_ == nullptr ? 1 : archive_->depth + 1};
  if (archive.depth > kMaxArchiveDepth) {
    throw InputError(fmt::format("archives are nested more than {} deep; unpack the outer ones",
                                 kMaxArchiveDepth));
  }
  const Count read_before = files_read_;
  OpenArchive* const outer = std::exchange(archive_, &archive);
  read_then_finish([&] { read_members(file, content); }, [&] { archive_ = outer; });
  if (files_read_ == read_before && archive.most_telling < archive.skipped.size()) {
    const Diagnostic& reason = archive.skipped[archive.most_telling];
    throw NotGcData(fmt::format(
        "{}: {}", reason.where.file.view().substr(file.path.view().size() + 1), reason.message));
  }
  if (files_read_ == read_before) throw NotGcData("no member of the archive holds GC data");
  if (archive.has_companions) return;
  for (Diagnostic& member : archive.skipped) {
    diagnostics_.report(Problem::kSkipped, member.where, std::move(member.message));
  }
}

void SourceReader::read_members(const InputFile& file, Decoded& content) {
  if (file.rereadable) {
    return with_all_members(file, content, opener_, settings_.admits,
                            [&](std::vector<InputFile> members) {
                              for (const Source& source : group_into_sources(std::move(members)))
                                read(source);
                            });
  }
  PipedSets sets(file.path, destination_, diagnostics_, settings_.text);
  const auto read_member = [&](const InputFile& member) {
    guarded(member, [&] {
      const std::unique_ptr<Decoded> data = opener_.open(member);
      if (!sets.read(member, *data)) return read_decoded(member, *data);
      ++files_read_;
    });
  };
  read_then_finish([&] { for_each_member(file, content, opener_, settings_.admits, read_member); },
                   [&] { sets.finish(); });
}

}  // namespace gcconv
