#include "parsers/text/log_reader.h"

#include <fmt/format.h>

#include <utility>

#include "parsers/hotspot/jdk8/parser.h"
#include "parsers/hotspot/unified/parser.h"

namespace gcconv::hotspot {

// The lines of one sender, and a parser of each log style for them.
class LogReader::Stream {
 public:
  Stream(Reading& reading, std::optional<Format> only)
      : unified_(reading, origin_),
        jdk8_(reading, origin_),
        allows_unified_(only != Format::kJdk8),
        allows_jdk8_(only != Format::kUnified) {}

  void set_sender(std::string_view label, std::optional<Count> pid) {
    label_ = label;
    origin_.label = label_;
    origin_.pid = pid;
  }
  void set_time(const LineTime& time) { origin_.time = time; }

  // The style that took the last line is asked first, since some lines are the same in both.
  bool read(const Line& line) {
    if (last_was_jdk8_) {
      return jdk8_.read(line) || (allows_unified_ && took(unified_.read(line), false));
    }
    return (allows_unified_ && unified_.read(line)) ||
           (allows_jdk8_ && took(jdk8_.read(line), true));
  }
  bool read_glued(const Line& line) {
    if (contains(line.text, "java.lang.OutOfMemoryError: ")) note_out_of_memory(line);
    return (allows_unified_ && took(unified_.read_glued(line), false)) ||
           (allows_jdk8_ && took(jdk8_.read_glued(line), true));
  }

  bool active() const { return unified_.active() || jdk8_.active(); }
  void release_lines() {
    unified_.release_lines();
    jdk8_.release_lines();
  }
  void next_file() {
    unified_.next_file();
    jdk8_.next_file();
  }
  void idle() {
    unified_.idle();
    jdk8_.idle();
  }
  void finish() {
    unified_.finish();
    jdk8_.finish();
  }

 private:
  // The same error is thrown for threads and direct buffers, which the collector has no say in.
  void note_out_of_memory(const Line& line) {
    LogRun* run = last_was_jdk8_ ? jdk8_.current_run() : unified_.current_run();
    if (run == nullptr ||
        !(contains(line.text, "Java heap space") || contains(line.text, "GC overhead limit")))
      return;
    release_lines();
    run->sink->on_marker({.start = run->info.last,
                          .kind = MarkerKind::kOutOfMemory,
                          .where = {run->reading.file(), line.number}});
  }

  bool took(bool accepted, bool by_jdk8) {
    if (accepted) last_was_jdk8_ = by_jdk8;
    return accepted;
  }

  std::string label_;
  Origin origin_;
  UnifiedParser unified_;
  Jdk8Parser jdk8_;
  bool allows_unified_;
  bool allows_jdk8_;
  bool last_was_jdk8_ = false;
};

LogReader::LogReader(Reading& reading, std::optional<Format> only)
    : reading_(reading), only_(only), plain_(std::make_unique<Stream>(reading, only)) {}

LogReader::~LogReader() = default;

template <typename Visit>
void LogReader::for_each_stream(const Visit& visit) {
  visit(*plain_);
  for (const std::unique_ptr<Stream>& stream : labelled_) visit(*stream);
}

void LogReader::read(BufferedInput& input) {
  if (!std::exchange(first_file_, false)) {
    for_each_stream([](Stream& stream) { stream.next_file(); });
  }
  Stream& plain = *plain_;
  for_each_line(
      input,
      [&](const Line& line) {
        if (!plain.read(line)) read_other(line);
      },
      [&] { plain.release_lines(); });
}

void LogReader::read_other(const Line& line) {
  if (line.text.empty()) return;
  // Rotation by copytruncate can leave NULs in front of a line, also after the start of another.
  if (const std::size_t nul = line.text.rfind('\0'); nul != std::string_view::npos) {
    if (reading_.runs() == 0) note_foreign(line.text);
    const Line start{line.text.substr(0, line.text.find('\0')), line.number, false};
    if (!start.text.empty() && plain_->active()) plain_->read(start);
    return read_again({line.text.substr(nul + 1), line.number, line.terminated});
  }

  const std::optional<Enveloped> found = envelopes_.open(line.text);
  if (found && !(found->doubtful && plain_->active())) return read_enveloped(*found, line);
  if (!plain_->read_glued(line) && reading_.runs() == 0) note_foreign(line.text);
}

void LogReader::read_again(const Line& line) {
  if (!plain_->read(line)) read_other(line);
}

void LogReader::read_enveloped(const Enveloped& found, Line line) {
  if (found.broken) {
    return reading_.report(line.terminated ? Problem::kDamaged : Problem::kCutOff,
                           "left out a Docker log entry that is not whole JSON", line.number);
  }
  if (found.pending) return;
  line.text = found.text;

  Stream* stream = plain_.get();
  if (!found.label.empty()) {
    sender_ = found.label;
    if (found.pid) sender_ += fmt::format("[{}]", *found.pid);
    if (const auto known = by_sender_.find(sender_); known != by_sender_.end()) {
      stream = known->second;
    } else {
      if (!spare_) spare_ = std::make_unique<Stream>(reading_, only_);
      stream = spare_.get();
      stream->set_sender(found.label, found.pid);
    }
  }

  stream->release_lines();
  stream->set_time(found.time);
  if (!stream->read(line) && !stream->read_glued(line) && reading_.runs() == 0) {
    note_foreign(line.text);
  }
  stream->release_lines();
  stream->set_time({});

  if (stream != spare_.get() || !stream->active()) return;
  by_sender_[sender_] = stream;
  labelled_.push_back(std::move(spare_));
  if (labelled_.size() > Reading::kMaxOpenRuns) {
    throw InputError(fmt::format("more than {} pods or processes in one log; the rest was not read",
                                 Reading::kMaxOpenRuns));
  }
}

void LogReader::note_foreign(std::string_view text) {
  Cursor in(text);
  in.blanks();
  if (in.at("<verbosegc") || in.at("<gc-start ") || in.at("<af type=")) {
    foreign_ = "this is an OpenJ9 or IBM J9 log, which gcconv does not read";
  } else if (foreign_.empty() && contains(text, std::string_view("G\0C\0", 4))) {
    foreign_ =
        "no GC data; it looks like UTF-16 without a byte order mark, so pass it through iconv";
  }
}

void LogReader::idle() {
  for_each_stream([](Stream& stream) { stream.idle(); });
}

void LogReader::finish() {
  if (const std::string rest = envelopes_.take_unfinished(); !rest.empty()) {
    const Line line{.text = rest, .terminated = false};
    if (!plain_->read(line)) plain_->read_glued(line);
    plain_->release_lines();
  }
  for_each_stream([](Stream& stream) { stream.finish(); });
  by_sender_.clear();
  labelled_.clear();
  first_file_ = true;
}

void LogReader::require_gc_data() const {
  if (reading_.runs() > 0) return;
  if (!foreign_.empty()) throw NotGcData(std::string(foreign_.view()));
  if (only_) {
    throw NotGcData(fmt::format("no {} lines; leave out --input-format", word_for(*only_)));
  }
  throw NotGcData(
      "no GC data; a JVM writes it with -Xlog:gc*,safepoint:file=gc.log (JDK 9 and later) or "
      "-Xloggc:gc.log -XX:+PrintGCDetails (JDK 8)");
}

void read_log(BufferedInput& input, Reading& reading, std::optional<Format> only) {
  LogReader reader(reading, only);
  read_then_finish([&] { reader.read(input); }, [&] { reader.finish(); });
  reader.require_gc_data();
}

}  // namespace gcconv::hotspot
