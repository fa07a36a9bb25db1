#include "parsers/text/log_reader.h"

#include <fmt/format.h>

#include <utility>

#include "parsers/formats.h"
#include "parsers/text/cursor.h"

namespace gcconv {

LogReader::LogReader(Reading& reading, Format only)
    : reading_(reading), only_(only), plain_(std::make_unique<LineStream>(reading, only)) {}

template <typename Visit>
void LogReader::for_each_stream(const Visit& visit) {
  visit(*plain_);
  for (const std::unique_ptr<LineStream>& stream : labelled_) visit(*stream);
}

void LogReader::read(BufferedInput& input) {
  if (!std::exchange(first_file_, false)) {
    for_each_stream([](LineStream& stream) { stream.next_file(); });
  }
  const auto on_block = [&](LineBlock& lines) {
    while (plain_->read_block(lines)) read_other(lines.current());
  };
  split_lines(
      input, on_block, [&](const Line& line) { read_line(line); },
      [&] { plain_->release_lines(); });
}

void LogReader::read_other(const Line& line) {
  if (line.text.empty()) return;
  // Rotation by copytruncate can leave NULs in front of a line, also after the start of another.
  if (const std::size_t nul = line.text.rfind('\0'); nul != std::string_view::npos) {
    if (reading_.runs() == 0) note_foreign(line.text);
    const Line start{line.text.substr(0, line.text.find('\0')), line.number, false};
    if (!start.text.empty() && plain_->active()) plain_->read(start);
    return read_line({line.text.substr(nul + 1), line.number, line.terminated});
  }

  const std::optional<Enveloped> found = envelopes_.open(line.text);
  if (found && !(found->doubtful && plain_->active())) return read_enveloped(*found, line);
  if (!plain_->read_glued(line) && reading_.runs() == 0) note_foreign(line.text);
}

void LogReader::read_line(const Line& line) {
  if (!plain_->read(line)) read_other(line);
}

void LogReader::read_enveloped(const Enveloped& found, Line line) {
  if (found.broken) {
    return reading_.report(line.terminated ? Problem::kDamaged : Problem::kCutOff,
                           "left out a Docker log entry that is not whole JSON", line.number);
  }
  if (found.pending) return;
  line.text = found.text;

  LineStream* stream = plain_.get();
  if (!found.label.empty()) {
    sender_ = found.label;
    if (found.pid) sender_ += fmt::format("[{}]", *found.pid);
    if (const auto known = by_sender_.find(sender_); known != by_sender_.end()) {
      stream = known->second;
    } else {
      if (!spare_) spare_ = std::make_unique<LineStream>(reading_, only_);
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
  if (const std::string_view refusal = refusal_for(text); !refusal.empty()) {
    foreign_ = refusal;
  } else if (foreign_.empty() && contains(text, std::string_view("G\0C\0", 4))) {
    foreign_ =
        "no GC data; it looks like UTF-16 without a byte order mark, so pass it through iconv";
  }
}

void LogReader::idle() {
  for_each_stream([](LineStream& stream) { stream.idle(); });
}

void LogReader::finish() {
  if (const std::string rest = envelopes_.take_unfinished(); !rest.empty()) {
    const Line line{.text = rest, .terminated = false};
    if (!plain_->read(line)) plain_->read_glued(line);
    plain_->release_lines();
  }
  for_each_stream([](LineStream& stream) { stream.finish(); });
  by_sender_.clear();
  labelled_.clear();
  first_file_ = true;
}

void LogReader::require_gc_data() const {
  if (reading_.runs() > 0) return;
  if (!foreign_.empty()) throw NotGcData(std::string(foreign_));
  if (only_.known()) {
    throw NotGcData(fmt::format("no {} lines; leave out --input-format", only_->name));
  }
  throw NotGcData(fmt::format("no GC data; {}", how_to_log()));
}

void read_log(BufferedInput& input, Reading& reading, Format only) {
  LogReader reader(reading, only);
  read_then_finish([&] { reader.read(input); }, [&] { reader.finish(); });
  reader.require_gc_data();
}

}  // namespace gcconv
