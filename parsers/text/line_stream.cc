#include "parsers/text/line_stream.h"

#include <algorithm>
#include <utility>

#include "parsers/formats.h"
#include "parsers/text/probe.h"

namespace gcconv {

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

LineStream::~LineStream() = default;

bool LineStream::read(const Line& line) {
  // Before the first record, a doubled header would start a second run.
  const bool was_sure = doubled_.sure();
  const bool had_log = has_log();
  if (had_log && !line.text.empty() && doubled_.is_copy(line.text, memory_.added() == 0)) {
    if (doubled_.sure() && !was_sure) {
      reading_.report(Problem::kRepeated,
                      "the log has its lines twice, as from two outputs; each counts once",
                      line.number);
    }
    return true;
  }
  if (doubt_) {
    read_in_doubt(line);
    return true;
  }
  const bool is_gc_output = offer(line);
  if (!had_log && has_log()) doubled_.is_copy(line.text, false);
  return is_gc_output || start_doubt_if_held_back(line);
}

bool LineStream::read_block(LineBlock& lines) {
  while (true) {
    if (doubt_ || memory_.saw_repeat) {
      if (!lines.advance()) return false;
      if (!read(lines.current())) return true;
    } else {
      if (!claimant_->read_block(lines)) return false;
      if (!offer_to_others(lines.current()) && !start_doubt_if_held_back(lines.current()))
        return true;
    }
  }
}

bool LineStream::read_glued(const Line& line) {
  return offer_glued(line) || start_doubt_if_held_back(line);
}

bool LineStream::offer_to_others(const Line& line) {
  if (offered_.size() > logs_.size() && has_log()) pass_over_fragments();
  for (const std::unique_ptr<LineParser>& parser : offered_) {
    if (memory_.has_held_back_line()) break;
    if (parser.get() == claimant_ || !parser->read(line)) continue;
    claimant_ = parser.get();
    return true;
  }
  return false;
}

bool LineStream::offer_glued(const Line& line) {
  claimant_->note_other_output(line);
  for (const std::unique_ptr<LineParser>& parser : offered_) {
    if (memory_.has_held_back_line()) break;
    if (!parser->read_glued(line)) continue;
    claimant_ = parser.get();
    return true;
  }
  return false;
}

bool LineStream::start_doubt_if_held_back(const Line& line) {
  if (!memory_.take_held_back_line()) return false;
  doubt_ = {.probe = std::make_unique<Probe>(only_)};
  doubt_->probe->memory().trusting = true;
  doubt_->probe->set_pid(origin_.pid);
  read_in_doubt(line);
  return true;
}

void LineStream::read_in_doubt(const Line& line) {
  constexpr std::size_t kMaxHeldLines = 4096;
  Probe& probe = *doubt_->probe;
  const Count records_before = probe.memory().added();
  doubt_->lines.push_back({std::string(line.text), line.number, line.terminated, origin_.time});
  probe.read(line, origin_.time);

  if (probe.runs() > 1) return end_doubt(LastLine::kStartsOtherRun);
  if (probe.memory().added() == records_before) {
    if (doubt_->lines.size() == kMaxHeldLines) end_doubt(LastLine::kOrdinary);
    return;
  }
  if (!memory_.has(probe.memory().latest())) return end_doubt(LastLine::kEndsNewRecord);
  if (!std::exchange(doubt_->is_repeat, true)) {
    reading_.report(Problem::kRepeated, "a stretch of the log stands twice; it counts once",
                    doubt_->lines.front().number);
  }
  doubt_->lines.clear();
}

// Gives the held lines to the parsers. After a repeat, those that still go back are the end of it.
void LineStream::end_doubt(LastLine last) {
  if (!doubt_) return;
  const Doubt ended = *std::exchange(doubt_, std::nullopt);
  const LineTime current_time = origin_.time;
  for (const HeldLine& held : ended.lines) {
    const bool is_last = &held == &ended.lines.back();
    const Line line{held.text, held.number, held.terminated};
    release_lines();
    origin_.time = held.time;
    memory_.trusting = !ended.is_repeat || (is_last && last == LastLine::kEndsNewRecord);
    if (!offer(line)) offer_glued(line);
    memory_.trusting = false;
    if (is_last && last == LastLine::kStartsOtherRun) start_doubt_if_held_back(line);
    memory_.take_held_back_line();
  }
  release_lines();
  origin_.time = current_time;
}

bool LineStream::active() const {
  return claimant_->active() || std::ranges::any_of(offered_, &LineParser::active);
}

bool LineStream::has_log() const { return std::ranges::any_of(logs_, &LineParser::active); }

void LineStream::release_lines() { std::ranges::for_each(logs_, &LineParser::release_lines); }

void LineStream::end_file() { end_doubt(LastLine::kOrdinary); }

void LineStream::next_file() { std::ranges::for_each(parsers_, &LineParser::next_file); }

void LineStream::idle() {
  end_doubt(LastLine::kOrdinary);
  std::ranges::for_each(parsers_, &LineParser::idle);
}

void LineStream::finish() {
  end_doubt(LastLine::kOrdinary);
  // Fragments go first, while it can still be seen whether there was a log.
  std::ranges::for_each(std::span(parsers_).subspan(logs_.size()), &LineParser::finish);
  std::ranges::for_each(logs_, &LineParser::finish);
  offered_ = parsers_;
  memory_.clear();
}

}  // namespace gcconv
