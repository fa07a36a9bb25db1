#include "parsers/io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "parsers/io/archive_header.h"

namespace gcconv {

Archive::Archive(BufferedInput& input, Kind kind, OnDamage on_damage)
    : input_(input), on_damage_(std::move(on_damage)), kind_(kind), handle_(archive_read_new()) {
  // Only these: with every format on, the library takes plain text for an mtree file.
  if (kind == Kind::kMembers) {
    archive_read_support_format_zip_streamable(handle_);
    archive_read_support_format_tar(handle_);
  } else {
    archive_read_support_filter_xz(handle_);
    archive_read_support_filter_bzip2(handle_);
    archive_read_support_filter_lz4(handle_);
    archive_read_support_format_raw(handle_);
    archive_read_support_format_empty(handle_);
  }
  const auto supply = [](::archive*, void* context, const void** block) -> la_ssize_t {
    Archive& self = *static_cast<Archive*>(context);
    try {
      if (self.input_.buffered().empty()) self.input_ended_ = !self.input_.fill();
    } catch (...) {
      self.input_error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
    const std::string_view bytes = self.input_.buffered();
    self.consume_buffered();
    *block = bytes.data();
    return static_cast<la_ssize_t>(bytes.size());
  };
  failed_ = archive_read_open(handle_, this, nullptr, supply, nullptr) != ARCHIVE_OK;
}

Archive::~Archive() { archive_read_free(handle_); }

std::optional<std::string> Archive::next() {
  if (std::exchange(in_stored_member_, false)) read_past_member();
  while (!failed_) {
    const ArchiveHeader header = read_archive_header(handle_);
    if (header.status == ARCHIVE_EOF) {
      read_past_end();
      check_zip_directory();
      return std::nullopt;
    }
    if (!header.was_read()) break;
    ++entries_;
    if (archive_entry_filetype(header.entry) != AE_IFREG ||
        archive_entry_hardlink(header.entry) != nullptr) {
      continue;
    }
    gave_data_ |= kind_ == Kind::kMembers;
    // "ZIP 1.0 (uncompressed)"
    const char* format = archive_format_name(handle_);
    in_stored_member_ = format != nullptr && std::string_view(format).ends_with("(uncompressed)");
    return header.path.value_or("(unreadable name)");
  }
  failed_ = true;
  report_failure();
  return std::nullopt;
}

// A zip that was written to a pipe marks the end of a stored member only with a signature. When
// the library skips, it stops at the first one, which can be that of a zip inside the member. When
// it reads, it compares the checksum too.
void Archive::read_past_member() {
  const void* block = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  int status = failed_ ? ARCHIVE_FATAL : ARCHIVE_OK;
  while (status == ARCHIVE_OK) status = archive_read_data_block(handle_, &block, &size, &offset);
  failed_ = status == ARCHIVE_FATAL;
}

// The checksum of a .tar.gz comes after the end of the tar, and is verified only if it is reached.
void Archive::read_past_end() {
  do {
    consume_buffered();
  } while (input_.fill());
}

void Archive::consume_buffered() {
  constexpr std::size_t kTailSize =
      1024;  // the end record of a zip, with a comment of usual length
  const std::string_view bytes = input_.buffered();
  tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), kTailSize));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kTailSize));
  input_.consume(bytes.size());
}

// The library passes in silence over a member of a zip whose signature is damaged. The record at
// the end of the file says how many there should be.
void Archive::check_zip_directory() {
  constexpr std::size_t kRecordSize = 22;
  constexpr std::size_t kCountAt = 10;
  constexpr std::size_t kCommentSizeAt = 20;
  constexpr std::size_t kCountIsElsewhere = 0xffff;  // Zip64
  if ((archive_format(handle_) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP) return;
  const std::size_t start = tail_.rfind("PK\5\6");
  if (start == std::string::npos || tail_.size() - start < kRecordSize) return;
  const auto number_at = [&](std::size_t offset) {
    const std::size_t low = static_cast<std::uint8_t>(tail_[start + offset]);
    const std::size_t high = static_cast<std::uint8_t>(tail_[start + offset + 1]);
    return low + (high << 8);
  };
  if (start + kRecordSize + number_at(kCommentSizeAt) != tail_.size()) return;
  const std::size_t listed = number_at(kCountAt);
  if (listed == kCountIsElsewhere || listed <= entries_) return;
  on_damage_(Problem::kCannotUnpack,
             fmt::format("cannot unpack all of it: only {} of its {} members were found", entries_,
                         listed));
}

std::size_t Archive::read(std::span<char> into) {
  // The library drops the whole of a read that fails, so small ones lose less of a cut file.
  constexpr std::size_t kMostAtOnce = std::size_t{32} * 1024;
  if (failed_) return 0;
  const la_ssize_t size =
      archive_read_data(handle_, into.data(), std::min(into.size(), kMostAtOnce));
  gave_data_ |= size > 0;
  if (size >= 0) return static_cast<std::size_t>(size);
  failed_ = size == ARCHIVE_FATAL;
  report_failure();
  return 0;
}

void Archive::report_failure() {
  if (input_error_) std::rethrow_exception(std::exchange(input_error_, nullptr));
  if (failed_ && input_ended_) return report_cut(on_damage_, "packed", gave_data_);
  const char* reason = archive_error_string(handle_);
  std::string_view why = reason != nullptr ? reason : "damaged data";
  if (why.ends_with('\n')) why.remove_suffix(1);
  on_damage_(Problem::kCannotUnpack, fmt::format("cannot unpack all of it: {}", why));
}

std::unique_ptr<ByteSource> decompress(BufferedInput& input, const OnDamage& on_damage) {
  auto stream = std::make_unique<Archive>(input, Archive::Kind::kCompressed, on_damage);
  if (stream->next()) return stream;
  return std::make_unique<MemorySource>("");
}

}  // namespace gcconv
