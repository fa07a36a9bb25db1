// Reads a source of any kind and format into a destination.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "model/records/sink.h"
#include "parsers/reading.h"
#include "parsers/sources/archive_members.h"
#include "parsers/sources/opener.h"
#include "parsers/text/text_settings.h"

namespace gcconv {

class FollowedLog;
class LogReader;
struct OrderedSet;

struct ReadSettings {
  TextSettings text;  // its `only` takes the place of detection for every format
  bool follow = false;
  bool has_spare_thread = false;
  AdmitsMember admits = [](auto, auto) { return true; };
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
        waiter_(waiter),
        opener_(diagnostics, *this, settings.has_spare_thread && !settings.follow) {}

  void read(const Source& source);

  // How many files held GC data, or were empty.
  Count files_read() const { return files_read_; }

 private:
  // What is learnt of an archive from its members.
  struct OpenArchive {
    int depth = 1;
    std::vector<Diagnostic> skipped;
    std::size_t most_telling = 0;  // of `skipped`: a member in a known format, if there is one
    bool has_companions = false;   // see FileFormat
  };

  void on_read(std::size_t size) override { waiter_.on_read(size); }
  void before_wait() override { waiter_.before_wait(); }
  bool on_idle() override;
  bool wants_more() override { return !(stopped_ = stopped_ || !waiter_.wants_more()); }

  // Turns an InputError that `read` throws into a diagnostic.
  void guarded(const InputFile& file, const std::function<void()>& read);

  void read_file(const InputFile& file);
  // With `followed`, `content` is its first file.
  void read_decoded(const InputFile& file, Decoded& content, FollowedLog* followed = nullptr);
  void read_rotated_set(const Source& set);
  void read_logs_of_set(Name name, const OrderedSet& files);
  void read_repository(const Source& repository);
  void read_archive(const InputFile& file, Decoded& content);
  void read_members(const InputFile& file, Decoded& content);

  const ReadSettings& settings_;
  Destination& destination_;
  Diagnostics& diagnostics_;
  Waiter& waiter_;
  Opener opener_;
  LogReader* live_log_ = nullptr;  // the one that a wait would be for
  bool stopped_ = false;
  OpenArchive* archive_ = nullptr;  // the innermost
  Count files_read_ = 0;
};

}  // namespace gcconv
