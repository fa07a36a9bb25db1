#include "parsers/text/exports/export_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parsers/text/exports/export_order.h"
#include "parsers/text/repair/line_order.h"
#include "parsers/text/stream/probe.h"

namespace gcconv {
namespace {

// Entries are held from the first that has GC output. Past this much, they are held no longer if
// they are in order.
constexpr Bytes kLargestSample = 16 * kMiB;

Bytes size_of(const ExportEntry& entry) {
  std::size_t size = sizeof entry + entry.text.size() + entry.sender.size();
  for (const HeldField& field : entry.unexplained)
    size += sizeof field + field.name.size() + field.value.size();
  return static_cast<Bytes>(size);
}

bool has_time(std::span<const Field> cells) {
  return std::ranges::any_of(cells,
                             [](const Field& cell) { return time_in_field(cell.value).known(); });
}

// As a dashboard's or an alert's description may: one line of GC output, and no times.
bool only_quotes_a_log(const std::vector<ExportEntry>& entries, Format only) {
  Probe probe(only);
  int lines = 0;
  for (const ExportEntry& entry : entries) {
    if (entry.time.known()) return false;
    for_each_line_in(entry.text, [&](std::string_view line) {
      lines += lines < 2 && probe.recognises(line) ? 1 : 0;
    });
    if (lines > 1) return false;
  }
  return true;
}

}  // namespace

ExportReader::ExportReader(Reading& reading, const TextSettings& settings, Deliver deliver)
    : reading_(reading),
      settings_(settings),
      deliver_(std::move(deliver)),
      roles_(settings),
      json_([this](std::span<const HeldField> fields, std::size_t own) {
        return take(fields, own);
      }) {}

bool ExportReader::read_json_line(const Line& line, bool guess) {
  line_ = line.number;
  guess_ = guess;
  const Count before = entries_;
  if (json_.read_value(line.text))
    return entries_ > before || has_found_text() || !settings_.fields.text.empty();
  if (!has_found_text()) return false;
  // An entry is held to be cut only at the very end of the input.
  reading_.report(line.terminated ? Problem::kUnreadLine : Problem::kCutOff,
                  "left out a log entry that is not whole JSON", line.number);
  return true;
}

// `aws logs get-log-events --output text`: "EVENTS<tab>1773457870000<tab>LINE<tab>1773457860010"
bool ExportReader::read_tabbed_line(const Line& line) {
  std::vector<Field> cells;
  Cursor in(line.text);
  for (std::string_view cell; in.until('\t', cell);) cells.push_back({{}, cell});
  cells.push_back({{}, in.rest()});
  if (!has_time(cells)) return false;
  row_.pop_to(0);
  for (const Field& cell : cells) row_.push(std::to_string(row_.size() + 1), cell.value);
  line_ = line.number;
  guess_ = false;
  return take(row_.all(), 0);
}

bool ExportReader::read_json_documents(BufferedInput& input, std::size_t offset,
                                       const Other& other) {
  const std::string_view text = input.peek(kMaxReorderedSize + 1);
  const bool too_large = std::ssize(text) > kMaxReorderedSize;
  line_ = 0;
  guess_ = counts_entries_ = true;
  state_ = State::kHoldingAll;
  std::string_view rest = json_.read_values(text.substr(offset));
  const std::string closed = starts_like_json(rest) ? close_cut_json(rest) : "";
  const bool is_cut = !rest.starts_with(closed);
  if (is_cut && json_.read_value(closed) && has_found_text() && !too_large) {
    reading_.report(Problem::kCutOff, "the JSON is cut off; all that was whole is reported");
    rest = {};
  }
  counts_entries_ = false;
  end_file();

  if (has_found_text() && too_large) {
    throw InputError(
        fmt::format("a JSON document is larger than the limit of {} MiB; the rest was not read. "
                    "Export JSON Lines instead",
                    kMaxReorderedSize / kMiB));
  }
  if (has_found_text() && rest.find_first_of("{[") != std::string_view::npos) {
    reading_.report(Problem::kUnreadData, "the JSON is damaged, and the rest was not read");
  } else if (!has_found_text()) {
    // It may be a program's own output, with a plain log after it.
    const bool is_valid = !starts_like_json(rest);
    for_each_line(input, other);
    return is_valid;
  }
  return true;
}

void ExportReader::read_csv(BufferedInput& input, CsvShape shape, const Other& other) {
  CsvRows rows(shape.delimiter);
  std::vector<std::string> names;
  std::optional<bool> rows_have_times;
  guess_ = true;
  for_each_line(input, [&](const Line& line) {
    if (line.number <= shape.title_lines) return other(line);
    if (!rows.is_inside_row()) line_ = line.number;
    if (!rows.add_line(line.text)) return;
    const std::span<const Field> cells = rows.cells();
    // Exports that were joined each have the header.
    const auto title_of = [](const Field& cell) { return trim_end(cell.value); };
    if (std::ranges::equal(cells, names, {}, title_of)) return;
    if (names.empty()) {
      for (const Field& cell : cells) names.emplace_back(title_of(cell));
      return;
    }
    if (!rows_have_times) rows_have_times = has_time(cells);
    if (cells.size() == names.size() && (has_found_text() || has_time(cells) == *rows_have_times)) {
      row_.pop_to(0);
      for (std::size_t i = 0; i < cells.size(); ++i)
        json_.push_unpacked(row_, names[i], cells[i].value);
      take(row_.all(), 0);
    } else if (has_found_text()) {
      reading_.report(line.terminated ? Problem::kUnreadLine : Problem::kCutOff,
                      fmt::format("left out a row that has {} cells, where the header has {}",
                                  cells.size(), names.size()),
                      line_);
    } else {
      // A program that prints CSV, with a plain log among its rows.
      other(line);
    }
  });
  if (rows.is_inside_row() && has_found_text()) {
    reading_.report(rows.has_swallowed_lines() ? Problem::kUnreadData : Problem::kCutOff,
                    "left out the last row, whose quotes do not close", line_);
  }
}

// An export that is newest first begins with what a program printed last, such as the heap at exit
// or an OutOfMemoryError. So the last few entries before the first GC output wait for it.
bool ExportReader::take(std::span<const HeldField> fields, std::size_t own) {
  constexpr std::size_t kMostEarly = 64;
  bool has_text = !has_found_text() && roles_.fill(entry_, fields, own, guess_, false);
  if (has_found_text()) {
    place_early_entries(0);
    has_text = place(fields, own, guess_, line_);
  } else {
    early_.push_back({{fields.begin(), fields.end()}, own, guess_, line_});
    place_early_entries(kMostEarly);
  }
  entries_ += has_text ? 1 : 0;
  return has_text;
}

void ExportReader::place_early_entries(std::size_t leaving) {
  for (; early_.size() > leaving; early_.pop_front()) {
    const EarlyEntry& early = early_.front();
    place(early.fields, early.own, early.guess, early.line);
  }
}

bool ExportReader::place(std::span<const HeldField> fields, std::size_t own, bool guess,
                         Count line) {
  if (!roles_.fill(entry_, fields, own, guess, state_ != State::kStreaming)) return false;
  entry_.line = counts_entries_ ? ++line_ : line;
  // What comes before any GC output can matter only as the first part of its line.
  if (state_ == State::kStreaming || (state_ == State::kSampling && !has_found_text())) {
    deliver(entry_);
    return true;
  }
  held_size_ += size_of(entry_);
  held_.push_back(std::move(entry_));
  if (state_ == State::kSampling && held_size_ > kLargestSample) judge_sample();
  if (held_size_ > 4 * kMaxReorderedSize) {
    held_.clear();
    throw InputError(
        fmt::format("the export is not oldest first, and its entries take more than the limit of "
                    "{} MiB; export it oldest first",
                    4 * kMaxReorderedSize / kMiB));
  }
  return true;
}

void ExportReader::judge_sample() {
  state_ = is_in_order(held_) ? State::kStreaming : State::kHoldingAll;
  if (state_ == State::kStreaming) release_held();
}

void ExportReader::release_held() {
  std::vector<ExportEntry> entries = std::exchange(held_, {});
  held_size_ = 0;
  put_in_order(entries, settings_.only);
  const std::optional<std::string> sender_field =
      settings_.fields.sender.empty() ? find_sender_field(entries, settings_.only) : std::nullopt;
  if (sender_field) {
    roles_.add_sender_field(*sender_field);
    reading_.report(Problem::kNotice,
                    fmt::format("the field '{}' was taken for the sender, as it sorts the lines "
                                "into the soundest runs; --field sender=NAME chooses another",
                                sender_field->substr(0, NameTable::kMaxLength)));
  }
  for (ExportEntry& entry : entries) {
    if (sender_field) FieldRoles::name_sender(entry, *sender_field);
    if (entry.names_stream && entry.text.ends_with('\n')) channel_of(entry).keeps_newlines = true;
  }
  for (const ExportEntry& entry : entries) deliver(entry);
}

void ExportReader::idle() {
  if (state_ != State::kSampling || held_.empty()) return;
  // A live stream is not held to its end for the sake of a few late entries.
  state_ = is_newest_first(held_) ? State::kHoldingAll : State::kStreaming;
  if (state_ == State::kStreaming) release_held();
}

void ExportReader::end_file() {
  place_early_entries(0);
  if (state_ != State::kStreaming && roles_.has_guessed_text() &&
      only_quotes_a_log(held_, settings_.only))
    held_.clear();
  release_held();
  state_ = State::kSampling;
}

void ExportReader::finish() {
  end_file();
  for (auto& [key, channel] : std::exchange(channels_, {})) {
    deliver_lines(channel.latest, channel.parts.take_unfinished(), false);
  }
}

ExportReader::Channel& ExportReader::channel_of(const ExportEntry& entry) {
  constexpr std::size_t kMaxChannels = 4 * Reading::kMaxOpenRuns;
  const std::string key = entry.sender + (entry.from_stderr ? '2' : '1');
  if (channels_.size() == kMaxChannels && !channels_.contains(key)) {
    throw InputError(
        fmt::format("more than {} senders in one log; the rest was not read", kMaxChannels));
  }
  return channels_[key];
}

// Docker ends each whole line with its newline. Shippers take that off, and may mark parts instead.
void ExportReader::deliver(const ExportEntry& entry) {
  std::string_view text = entry.text;
  if (entry.names_stream || entry.is_part || !channels_.empty()) {
    Channel& channel = channel_of(entry);
    const bool has_newline = text.ends_with('\n');
    channel.keeps_newlines |= has_newline && entry.names_stream;
    if (!channel.parts.add(text, !entry.is_part.value_or(channel.keeps_newlines && !has_newline))) {
      channel.latest = entry;
      return;
    }
  }
  deliver_lines(entry, text, true);
}

void ExportReader::deliver_lines(const ExportEntry& entry, std::string_view text, bool terminated) {
  for_each_line_in(text, [&](std::string_view line) {
    deliver_({.text = line,
              .label = entry.label,
              .program = entry.sender,
              .pid = entry.pid,
              .time = entry.time},
             {line, entry.line, terminated});
  });
}

}  // namespace gcconv
