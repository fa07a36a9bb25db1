#include "parsers/io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <utility>

#include "parsers/io/utf8_locale.h"

namespace gcconv {

Archive::Archive(BufferedInput& input, Kind kind, OnDamage on_damage)
    : input_(input), on_damage_(std::move(on_damage)), handle_(archive_read_new()) {
  // Only these: with every format on, the library takes plain text for an mtree file.
  if (kind == Kind::kMembers) {
    archive_read_support_format_zip_streamable(handle_);
    archive_read_support_format_tar(handle_);
  } else {
    archive_read_support_filter_zstd(handle_);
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
    self.input_.consume(bytes.size());
    *block = bytes.data();
    return static_cast<la_ssize_t>(bytes.size());
  };
  failed_ = archive_read_open(handle_, this, nullptr, supply, nullptr) != ARCHIVE_OK;
}

Archive::~Archive() { archive_read_free(handle_); }

std::optional<std::string> Archive::next() {
  while (!failed_) {
    archive_entry* entry = nullptr;
    int status = ARCHIVE_FATAL;
    const char* path = nullptr;
    with_utf8_locale([&] {
      status = archive_read_next_header(handle_, &entry);
      if (status == ARCHIVE_OK || status == ARCHIVE_WARN) path = archive_entry_pathname(entry);
    });
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) break;
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
      continue;
    }
    return path != nullptr ? path : "(unreadable name)";
  }
  failed_ = true;
  report_failure();
  return std::nullopt;
}

std::size_t Archive::read(std::span<char> into) {
  // The library drops the whole of a read that fails, so small ones lose less of a cut file.
  constexpr std::size_t kMostAtOnce = std::size_t{32} * 1024;
  if (failed_) return 0;
  const la_ssize_t size =
      archive_read_data(handle_, into.data(), std::min(into.size(), kMostAtOnce));
  if (size >= 0) return static_cast<std::size_t>(size);
  failed_ = size == ARCHIVE_FATAL;
  report_failure();
  return 0;
}

void Archive::report_failure() {
  if (input_error_) std::rethrow_exception(std::exchange(input_error_, nullptr));
  if (input_ended_) {
    return on_damage_(Problem::kCutOff,
                      "the packed data is cut off; all that was whole is reported");
  }
  const char* reason = archive_error_string(handle_);
  on_damage_(Problem::kDamaged, fmt::format("cannot unpack all of it: {}",
                                            reason != nullptr ? reason : "damaged data"));
}

std::unique_ptr<ByteSource> decompress(BufferedInput& input, const OnDamage& on_damage) {
  auto stream = std::make_unique<Archive>(input, Archive::Kind::kCompressed, on_damage);
  if (stream->next()) return stream;
  return std::make_unique<MemorySource>("");
}

}  // namespace gcconv
