// Reads a source of any kind and format into a destination.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "model/records/sink.h"
#include "parsers/io/decoded.h"
#include "parsers/reading.h"
#include "parsers/sources/rotation.h"
#include "parsers/sources/source.h"

namespace gcconv {

namespace hotspot {
class LogReader;
}

struct ReadSettings {
  std::optional<Format> format;  // in place of detection
  bool follow = false;
  // Whether to read a member of an archive.
  std::function<bool(std::string_view archive, std::string_view member)> admits = [](auto, auto) {
    return true;
  };
};

// Never throws InputError: what went wrong is in the diagnostics, and the rest is still read.
class SourceReader final : private Waiter {
 public:
  static constexpr int kMaxArchiveDepth = 4;

  SourceReader(const ReadSettings& settings, Destination& destination, Diagnostics& diagnostics,
               Waiter& waiter)
      : settings_(settings),
        destination_(destination),
        diagnostics_(diagnostics),
        waiter_(waiter) {}

  void read(const Source& source);

  // How many files held GC data, or were empty.
  Count files_read() const { return files_read_; }

 private:
  // What is learnt of an archive from its members.
  struct OpenArchive {
    int depth = 1;
    std::vector<Diagnostic> skipped;
    std::size_t most_telling = 0;  // of `skipped`: a member in a known format, if there is one
    bool holds_etl = false;

    void note(Format format) {
      most_telling = skipped.size();
      holds_etl |= format == Format::kEtl;
    }
  };

  void on_read(std::size_t size) override { waiter_.on_read(size); }
  void before_wait() override { waiter_.before_wait(); }
  bool on_idle() override;

  std::unique_ptr<Decoded> open(const InputFile& file, bool quietly = false);
  OnDamage damage_in(Name file, bool quietly);
  void guarded(const InputFile& file, const std::function<void()>& read);

  void read_file(const InputFile& file);
  void read_decoded(const InputFile& file, Decoded& content);
  void follow(InputFile file, hotspot::LogReader& log, Reading& reading);
  void read_rotated_set(const Source& set);
  std::optional<hotspot::Extent> extent_of(const InputFile& file, bool whole);
  void read_repository(const Source& repository);

  // In source_reader_archives.cc.
  void read_archive(const InputFile& file, Decoded& content);
  void read_members_in_any_order(const InputFile& file, Decoded& content);
  void read_members_as_they_come(const InputFile& file, Decoded& content);

  const ReadSettings& settings_;
  Destination& destination_;
  Diagnostics& diagnostics_;
  Waiter& waiter_;
  hotspot::LogReader* live_log_ = nullptr;  // the one that a wait would be for
  bool stopped_ = false;
  OpenArchive* archive_ = nullptr;  // the innermost
  Count files_read_ = 0;
};

// Where the first part of a log lies, without consuming it. Empty if it holds no GC output.
std::optional<hotspot::Extent> peek_extent(Decoded& content);

}  // namespace gcconv
