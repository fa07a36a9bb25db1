#include "parsers/text/stream/line_stream.h"

#include <algorithm>
#include <utility>

#include "parsers/formats.h"
#include "parsers/shortages.h"
#include "parsers/text/cursor.h"
#include "parsers/text/runs/text_run.h"

namespace gcconv {
namespace {

// Tries `parser` at each place where one of its records could start, from left to right.
bool read_from_each_opening(LineParser& parser, const Line& line, const StreamLink& link) {
  constexpr std::size_t kLongestRecord = 8 * kKiB;
  const auto& [first_bytes, mark] = parser.opening();
  if (mark.empty()) return false;
  const std::string_view text = trim_end(line.text);
  std::size_t at = std::max(text.size(), kLongestRecord + 1) - kLongestRecord;
  const auto next_opening = [&] {
    return first_bytes.size() == 1 ? text.find(first_bytes[0], at)
                                   : text.find_first_of(first_bytes, at);
  };
  for (std::size_t marked = text.find(mark, at); marked != std::string_view::npos;
       marked = text.find(mark, marked + 1)) {
    for (; (at = next_opening()) <= marked; ++at) {
      if (parser.read({text.substr(at), line.number, line.terminated}) || link.has_news())
        return true;
    }
  }
  return false;
}

}  // namespace

LineStream::LineStream(Reading& reading, Format only) : reading_(reading), only_(only) {
  for (const LineFormat& known : line_formats()) {
    if (!only.known() || only == known.format)
      parsers_.push_back(known.make_parser(reading, origin_));
  }
  claimant_ = parsers_.at(0).get();
  offered_ = parsers_;
  logs_ = {parsers_.begin(), std::ranges::find_if(parsers_, &LineParser::reads_fragments)};
  origin_.has_log = [this] { return has_log(); };
}

bool LineStream::read(const Line& line) {
  if (doubled_.is_watching() && is_copy(line)) return true;
  const bool steps_back = envelope_steps_back();
  const bool starts_again = link_.is_first_line(line.text);
  if (!check_ && (steps_back || starts_again) &&
      link_.holds_back(starts_again ? Suspicion::kHeader : Suspicion::kStepsBack))
    start_check(link_.take_news().first);
  if (check_) return read_in_check(line, &RepeatCheck::read);
  const Count sightings = link_.sightings;
  if (!offer(line)) return false;
  follow_up(line, sightings);
  return true;
}

bool LineStream::read_block(LineBlock& lines) {
  while (true) {
    if (check_ || doubled_.is_watching()) {
      if (!lines.advance()) return false;
      if (!read(lines.current())) return true;
      continue;
    }
    const Count last_number = lines.current().number;
    const bool has_stopped = claimant_->read_block(lines);
    if (lines.current().number - last_number > (has_stopped ? 1 : 0))
      last_gc_line_ = fingerprint_of(has_stopped ? lines.previous() : lines.current().text);
    if (!has_stopped) return false;
    if (!link_.has_news() && !offer_to_others(lines.current())) return true;
    follow_up(lines.current(), link_.sightings);
  }
}

bool LineStream::read_glued(const Line& line) {
  if (check_) return read_in_check(line, &RepeatCheck::read_glued);
  const Count sightings = link_.sightings;
  if (!offer_glued(line)) return false;
  follow_up(line, sightings);
  return true;
}

bool LineStream::is_copy(const Line& line) {
  const std::optional<DoubledLines::Kind> kind =
      has_log() ? doubled_.take_original_of(fingerprint_of(line.text)) : std::nullopt;
  if (kind == DoubledLines::Kind::kRecord) act_on(Suspicion::kCopy, line);
  return kind.has_value();
}

bool LineStream::envelope_steps_back() {
  const std::optional<Nanos> time = origin_.time.reading();
  return time && std::exchange(last_envelope_, time) > *time + kJitter;
}

void LineStream::note_gc_line(const Line& line, const StreamLink& link, Count sightings_before) {
  using enum DoubledLines::Kind;
  if (claimant_->reads_fragments()) return;
  const Fingerprint text = fingerprint_of(line.text);
  if (last_gc_line_ == 0) link_.set_first_line(line.text);
  if (!check_) last_gc_line_ = text;
  if (!doubled_.is_watching() || line.text.empty() || is_replaying_) return;
  doubled_.add(text, link.sightings == sightings_before ? kDetail
                     : link.latest.can_be_equal         ? kMayBeEqual
                                                        : kRecord);
}

bool LineStream::offer_each(const auto& read) {
  for (const std::unique_ptr<LineParser>& parser : offered_) {
    if (!read(*parser) && !link_.has_news()) continue;
    if (parser.get() != claimant_) {
      std::erase(earlier_claimants_, parser.get());
      earlier_claimants_.insert(earlier_claimants_.begin(), std::exchange(claimant_, parser.get()));
    }
    return true;
  }
  return false;
}

bool LineStream::offer_to_others(const Line& line) {
  if (offered_.size() > logs_.size() && has_log()) pass_over_fragments();
  return offer_each([&](LineParser& parser) { return &parser != claimant_ && parser.read(line); });
}

bool LineStream::offer_glued(const Line& line) {
  note_shortage(line);
  return offer_each([&](LineParser& parser) { return parser.read_broken(line); }) ||
         offer_each(
             [&](LineParser& parser) { return read_from_each_opening(parser, line, link_); }) ||
         offer_each([&](LineParser& parser) { return parser.read_pieces(line); });
}

// Of the runs whose runtime says such a thing, it tells of the one that wrote last.
void LineStream::note_shortage(const Line& line) {
  const auto tells_of = [&](LineParser* parser) {
    TextRun* const run = parser->latest_run();
    const Shortage* const shortage =
        run == nullptr ? nullptr : shortage_in(line.text, run->info.runtime);
    if (shortage == nullptr) return false;
    parser->release_lines();  // which brings the run's clock up to date
    run->note(*shortage, line);
    return true;
  };
  if (tells_of(claimant_)) return;
  for (LineParser* parser : earlier_claimants_) {
    if (tells_of(parser)) return;
  }
}

// After a parser has taken `line`, or left news about it.
void LineStream::follow_up(const Line& line, Count sightings_before) {
  for (Line part = line; link_.has_news();) {
    const auto [suspicion, rest] = link_.take_news();
    part.text.remove_suffix(rest.empty() ? 0 : part.text.data() + part.text.size() - rest.data());
    act_on(suspicion, part);
    part.text = rest;
    if (rest.empty() && suspicion != Suspicion::kNone) return;
    if (check_) {
      if (!read(part)) read_glued(part);
      return;
    }
    if (!offer(part)) offer_glued(part);
  }
  note_gc_line(line, link_, sightings_before);
}

void LineStream::act_on(Suspicion suspicion, const Line& line) {
  if (suspicion == Suspicion::kNone || is_replaying_) return;
  if (suspicion == Suspicion::kCopy ||
      (suspicion == Suspicion::kRepeat && fingerprint_of(line.text) == last_gc_line_)) {
    reading_.report(Problem::kRepeated, std::string(kRepeatWarning), line.number);
    link_.memory.expect_copies();
    return doubled_.watch();
  }
  start_check(suspicion);
  if (!read_in_check(line, &RepeatCheck::read)) read_in_check(line, &RepeatCheck::read_glued);
}

void LineStream::start_check(Suspicion why) {
  release_lines();
  doubled_.forget();
  check_.emplace(origin_, only_, why, last_gc_line_);
}

bool LineStream::read_in_check(const Line& line, bool (RepeatCheck::*read_line)(const Line&)) {
  const Count sightings = check_->link().sightings;
  const bool is_gc_output = (*check_.*read_line)(line);
  if (is_gc_output) note_gc_line(line, check_->link(), sightings);
  if (check_->is_over()) end_check();
  return is_gc_output;
}

// Of the lines that may be the end of a repeat, the parsers hold back those that step back. So they
// are dropped.
void LineStream::end_check() {
  if (!check_) return;
  if (const std::optional<Count> start = check_->start_of_repeat()) {
    reading_.report(Problem::kRepeated, std::string(kRepeatWarning), start);
  }
  const std::vector<RepeatCheck::HeldLine> lines = check_->take_held_lines();
  check_.reset();
  // A line that comes again without being a repeat is a common one, and would start many checks.
  if (!lines.empty() && lines.front().is_new && link_.is_first_line(lines.front().text))
    link_.set_first_line({});

  const LineTime current_time = origin_.time;

  is_replaying_ = true;
  for (const RepeatCheck::HeldLine& held : lines) {
    const Line line{held.text, held.number, held.terminated};
    release_lines();
    origin_.time = held.time;
    link_.is_trusting = held.is_new;
    if (offer(line) || offer_glued(line)) follow_up(line, link_.sightings);
  }
  release_lines();
  is_replaying_ = false;
  link_.is_trusting = false;
  origin_.time = current_time;
}

bool LineStream::active() const {
  return claimant_->active() || std::ranges::any_of(offered_, &LineParser::active);
}

bool LineStream::has_log() const { return std::ranges::any_of(logs_, &LineParser::active); }

void LineStream::release_lines() { std::ranges::for_each(logs_, &LineParser::release_lines); }

void LineStream::next_file() { std::ranges::for_each(parsers_, &LineParser::next_file); }

void LineStream::idle() {
  // In the middle of a repeat, nothing new is waiting.
  if (!link_.memory.is_in_repeat()) end_check();
  std::ranges::for_each(parsers_, &LineParser::idle);
}

void LineStream::finish() {
  end_check();
  // Fragments go first, while it can still be seen whether there was a log.
  std::ranges::for_each(std::span(parsers_).subspan(logs_.size()), &LineParser::finish);
  std::ranges::for_each(logs_, &LineParser::finish);
  offered_ = parsers_;
  link_ = {};
  doubled_ = {};
  last_gc_line_ = 0;
  last_envelope_.reset();
}

}  // namespace gcconv
