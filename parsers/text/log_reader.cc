#include "parsers/text/log_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "parsers/formats.h"
#include "parsers/text/cursor.h"
#include "parsers/text/exports/export_reader.h"
#include "parsers/text/repair/line_order.h"
#include "parsers/text/repair/paste.h"
#include "parsers/unread_formats.h"

namespace gcconv {
namespace {

// How much of a file its layout is judged by.
constexpr std::size_t kStartSize = std::size_t{64} * 1024;

// As opposed to JSON Lines, whose first line is a whole value.
bool is_json_document(std::string_view start) {
  if (!starts_like_json(start)) return false;
  const std::size_t newline = start.find('\n');
  if (newline == std::string_view::npos)
    return start.size() >= kStartSize || close_cut_json(start).size() != start.size();
  const std::string_view line =
      start.substr(0, start.find_last_not_of(" \t\r", newline == 0 ? 0 : newline - 1) + 1);
  // A first line that was cut is followed by whole ones.
  const std::string_view next = start.substr(newline + 1);
  const bool next_is_whole =
      next.starts_with("{\"") && !line.ends_with(',') && !line.ends_with('[');
  return close_cut_json(line) != line && !next_is_whole;
}

// JSON Lines that were cut at their start can begin with what looks like a line of the log.
std::size_t length_of_cut_entry(std::string_view start) {
  const std::string_view first = start.substr(0, start.find('\n'));
  const bool is_cut = first.starts_with('[') && !starts_like_json(first) && contains(first, "\"") &&
                      start.substr(first.size()).starts_with("\n{\"") &&
                      (first.ends_with('}') || first.ends_with("}\r"));
  return is_cut ? first.size() : 0;
}

}  // namespace

LogReader::LogReader(Reading& reading, TextSettings settings)
    : reading_(reading), settings_(std::move(settings)), senders_(reading, settings_.only) {
  reading.set_zone(settings_.zone);
}

LogReader::~LogReader() = default;

ExportReader& LogReader::exports() {
  if (!exports_) {
    exports_ = std::make_unique<ExportReader>(
        reading_, settings_,
        [this](const Enveloped& entry, const Line& line) { read_exported(entry, line); });
  }
  return *exports_;
}

void LogReader::read(BufferedInput& input) {
  if (!std::exchange(first_file_, false)) senders_.for_each(&LineStream::next_file);
  read_in_its_layout(input);
  if (exports_) exports_->end_file();
  senders_.for_each(&LineStream::end_file);
}

void LogReader::read_in_its_layout(BufferedInput& input) {
  input.peek(settings_.prompt ? 1 : kStartSize);
  input.consume(length_of_cut_entry(input.buffered()));
  const std::string_view start = input.buffered().substr(0, kStartSize);
  note_foreign(start.substr(0, start.find('\n')));  // JSON may be of a kind that is not read
  const auto read_alone = [&](const Line& line) {
    read_line(line);
    senders_.plain().release_lines();
  };
  Cursor below(start);
  for (Count above = 0; above <= kMostTitleLines; ++above) {
    if (is_json_document(below.rest())) {
      if (!exports().read_json_documents(input, start.size() - below.left(), read_alone) &&
          senders_.any_active())
        reading_.report(Problem::kNotice, "it is not valid JSON, so it was read as plain lines");
      return;
    }

    std::string_view line;
    if (!below.until('\n', line) || line.find_first_of("[{") != std::string_view::npos) break;
  }
  if (const std::optional<CsvShape> shape = find_csv_shape(with_newlines(start)))
    return exports().read_csv(input, *shape, read_alone);
  starts_newest_first(start) ? read_newest_first(input) : read_oldest_first(input);
}

void LogReader::read_oldest_first(BufferedInput& input) {
  LineStream& plain = senders_.plain();
  // Looking at every byte of a large log would slow it, and a paste shows from its start.
  constexpr std::uint64_t kSearchedForPaste = 4 * kStartSize;
  bool line_by_line = false;
  const auto on_block = [&](LineBlock& lines) {
    line_by_line =
        line_by_line || (input.offset() < kSearchedForPaste && looks_pasted(lines.rest()));
    if (line_by_line) {
      while (lines.advance()) read_line(lines.current());
    } else {
      while (plain.read_block(lines)) read_other(lines.current());
    }
  };
  split_lines(
      input, on_block, [&](const Line& line) { read_line(line); }, [&] { plain.release_lines(); });
}

void LogReader::read_newest_first(BufferedInput& input) {
  const std::string_view text = input.peek(kMaxReorderedSize + 1);
  if (std::ssize(text) > kMaxReorderedSize) {
    throw InputError(fmt::format(
        "the lines are newest first, and more than the limit of {} MiB; pass them through `tac`",
        kMaxReorderedSize / kMiB));
  }
  std::vector<std::string_view> lines;
  for_each_line_in(text, [&](std::string_view line) { lines.push_back(line); });
  for (std::size_t number = lines.size(); number > 0; --number)
    read_line({lines[number - 1], static_cast<Count>(number)});
  senders_.plain().release_lines();
  input.consume(text.size());
}

void LogReader::read_line(const Line& line) {
  LineStream& plain = senders_.plain();
  // JSON has escapes of its own, so its text is seen to once it is unpacked.
  if (!looks_pasted(line.text) || starts_like_json(line.text)) {
    if (!plain.read(line)) read_other(line);
    return;
  }
  plain.release_lines();
  const std::string pasted(line.text);  // it may lie in `unpasted_`
  const Line unpasted{undo_paste(pasted, unpasted_), line.number, line.terminated};
  if (!plain.read(unpasted)) read_other(unpasted);
  plain.release_lines();
}

// A line that no parser could read from its start.
void LogReader::read_other(const Line& line) {
  LineStream& plain = senders_.plain();
  if (line.text.empty()) return;
  // Rotation by copytruncate can leave NULs in front of a line, also after the start of another.
  if (line.text.find('\0') != std::string_view::npos) {
    const std::size_t nul = line.text.rfind('\0');
    note_foreign(line.text);
    const Line start{line.text.substr(0, line.text.find('\0')), line.number, false};
    if (!start.text.empty() && plain.active()) plain.read(start);
    return read_line({line.text.substr(nul + 1), line.number, line.terminated});
  }

  const bool is_export = exports_ && exports_->has_found_text();
  if (starts_like_json(line.text)) {
    if (exports().read_json_line(line, !plain.active())) return;
  } else if ((is_export || !plain.active()) && contains(line.text, "\t") &&
             exports().read_tabbed_line(line)) {
    return;
  }
  const std::optional<Enveloped> found = envelopes_.open(line.text);
  if (found && !(found->doubtful && plain.active())) return read_enveloped(*found, line);
  // The end of an entry that was cut is not to be read as if it were a line.
  const bool ends_entry = line.text.ends_with('}') && contains(line.text, "\"");
  if (ends_entry && line.number == 1) return;
  if (ends_entry && is_export) {
    return reading_.report(Problem::kUnreadLine, "left out a log entry that is not whole JSON",
                           line.number);
  }
  if (!plain.read_glued(line)) note_foreign(line.text);
}

void LogReader::read_enveloped(const Enveloped& found, Line line) {
  if (found.pending) return;
  line.text = found.text;
  LineStream& stream = senders_.stream_for(found);
  stream.release_lines();
  stream.set_time(found.time);
  if (!stream.read(line) && !stream.read_glued(line)) note_foreign(line.text);
  stream.release_lines();
  stream.set_time({});
  senders_.keep_if_active(stream);
}

// A store may have kept the envelope that the line came in.
void LogReader::read_exported(Enveloped entry, Line line) {
  if (looks_pasted(entry.text)) entry.text = undo_paste(entry.text, unpasted_entry_);
  remove_colours(entry.text, uncoloured_entry_);
  std::optional<Enveloped> inner =
      entry.text.starts_with('[') ? std::nullopt : envelopes_.open(entry.text);
  const bool is_programs_own =
      inner && (inner->doubtful || !inner->label.empty()) && senders_.stream_for(entry).active();
  if (!inner || is_programs_own) return read_enveloped(entry, line);
  if (!(inner->time.wall && inner->time.zone.known()) && entry.time.known())
    inner->time = entry.time;
  const std::string program = fmt::format("{}{}", entry.program, inner->program);
  inner->program = program;
  if (inner->label.empty()) inner->label = entry.label;
  if (!inner->pid) inner->pid = entry.pid;
  read_enveloped(*inner, line);
}

void LogReader::note_foreign(std::string_view text) {
  if (foreign_.empty() && reading_.runs() == 0) foreign_ = explain_unread_format(text);
}

void LogReader::idle() {
  if (exports_) exports_->idle();
  senders_.for_each(&LineStream::idle);
}

void LogReader::finish() {
  const auto deliver_rest = [&] {
    if (exports_) exports_->finish();
    if (const std::string rest = envelopes_.take_unfinished(); !rest.empty())
      read_enveloped({.text = rest}, {.terminated = false});
  };
  read_then_finish(deliver_rest, [&] { senders_.finish(); });
  first_file_ = true;
}

void LogReader::require_gc_data() const {
  if (const std::string complaint = exports_ ? exports_->complaint() : ""; !complaint.empty()) {
    if (reading_.runs() == 0) throw NotGcData(complaint);
    if (exports_->has_found_text()) throw InputError(complaint);
  }
  // A fragment is active before it opens its run.
  if (reading_.runs() > 0 || senders_.any_active()) return;
  if (!foreign_.empty()) throw NotGcData(std::string(foreign_));
  const auto is_its_own = [&](const Diagnostics::Unread& unread) {
    return unread.damage.problem == Problem::kUnreadLine &&
           unread.damage.where.file == reading_.file();
  };
  if (std::ranges::any_of(reading_.diagnostics().unread(), is_its_own)) {
    throw InputError(
        "none of its collections is whole; if its lines were wrapped, as by mail or pidcat, use "
        "the original output");
  }
  if (settings_.only.known())
    throw NotGcData(fmt::format("no {} lines; leave out --input-format", settings_.only->name));
  throw NotGcData(fmt::format("no GC data; {}", how_to_log()));
}

void read_log(BufferedInput& input, Reading& reading, const TextSettings& settings) {
  LogReader reader(reading, settings);
  read_then_finish([&] { reader.read(input); }, [&] { reader.finish(); });
  reader.require_gc_data();
}

}  // namespace gcconv
