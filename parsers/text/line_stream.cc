#include "parsers/text/line_stream.h"

#include <algorithm>

#include "parsers/formats.h"

namespace gcconv {

LineStream::LineStream(Reading& reading, Format only) {
  for (const LineFormat& known : line_formats()) {
    if (!only.known() || only == known.format)
      parsers_.push_back(known.make_parser(reading, origin_));
  }
  claimant_ = parsers_.at(0).get();
}

bool LineStream::read_block(LineBlock& lines) {
  while (claimant_->read_block(lines)) {
    if (!read_in_other_format(lines.current())) return true;
  }
  return false;
}

bool LineStream::read_in_other_format(const Line& line) {
  for (const std::unique_ptr<LineParser>& parser : parsers_) {
    if (parser.get() == claimant_ || !parser->read(line)) continue;
    claimant_ = parser.get();
    return true;
  }
  return false;
}

bool LineStream::read_glued(const Line& line) {
  claimant_->note_other_output(line);
  for (const std::unique_ptr<LineParser>& parser : parsers_) {
    if (!parser->read_glued(line)) continue;
    claimant_ = parser.get();
    return true;
  }
  return false;
}

bool LineStream::active() const { return std::ranges::any_of(parsers_, &LineParser::active); }

void LineStream::release_lines() { std::ranges::for_each(parsers_, &LineParser::release_lines); }

void LineStream::next_file() { std::ranges::for_each(parsers_, &LineParser::next_file); }

void LineStream::idle() { std::ranges::for_each(parsers_, &LineParser::idle); }

void LineStream::finish() { std::ranges::for_each(parsers_, &LineParser::finish); }

}  // namespace gcconv
