#include "cmd/record/output_filter.h"

#include <algorithm>
#include <utility>

#include "cmd/record/kernel_text.h"
#include "cmd/record/runtimes.h"
#include "parsers/shortages.h"

namespace gcconv::recorder {
namespace {

constexpr std::size_t kMostHeld = 256 * kKiB;

re2::StringPiece as_piece(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

std::size_t rest_of_line(std::string_view /*line*/, std::string_view more) {
  return std::min(more.find('\n'), more.size() - 1) + 1;
}

OutputFilter::OutputFilter(std::vector<LineKind> kinds, bool keeps_writes_apart, TakeLine take)
    : kinds_(std::move(kinds)), keeps_writes_apart_(keeps_writes_apart), take_(std::move(take)) {
  std::string any;
  for (const LineKind& kind : kinds_) {
    openings_.push_back(std::make_unique<RE2>(kind.opening, RE2::Latin1));
    any += (any.empty() ? "" : "|") + kind.opening;
  }
  any_opening_ = std::make_unique<RE2>(any, RE2::Latin1);
}

void OutputFilter::add(std::string_view written) {
  for (std::string_view rest = written; !rest.empty();)
    rest = held_ ? continue_line(rest, rest.size() == written.size()) : open_line(rest);
}

// These two return what they have left of `text`.
std::string_view OutputFilter::open_line(std::string_view text) {
  re2::StringPiece found;
  if (!any_opening_->Match(as_piece(text), 0, text.size(), RE2::UNANCHORED, &found, 1)) {
    output_ += text;
    return {};
  }
  const auto from = static_cast<std::size_t>(found.data() - text.data());
  const auto own = std::ranges::find_if(openings_, [&](const std::unique_ptr<RE2>& opening) {
    return opening->Match(as_piece(text), from, text.size(), RE2::ANCHOR_START, nullptr, 0);
  });
  output_ += text.substr(0, from);
  const LineKind& kind = kinds_[own - openings_.begin()];
  const std::size_t size = std::min(found.size(), kind.longest_opening);
  held_ = {.kind = &kind, .line = std::string(text.substr(from, size)), .opening_size = size};
  if (held_->line.ends_with('\n')) end_line();
  return text.substr(from + size);
}

std::string_view OutputFilter::continue_line(std::string_view text, bool is_whole_write) {
  Held& held = *held_;
  std::size_t length = held.kind->length_of_piece(held.line, text);
  const bool is_all_or_nothing = keeps_writes_apart_ && is_whole_write;
  const bool is_piece =
      length > 0 && (!is_all_or_nothing || length == text.size() || text[length - 1] == '\n');
  if (!is_piece) length = keeps_writes_apart_ ? text.size() : rest_of_line({}, text);
  const std::string_view taken = text.substr(0, length);
  held.since.emplace_back(taken);
  held.size += length;
  if (is_piece) {
    held.line += taken;
  } else {
    held.aside.emplace_back(taken);
  }
  if (is_piece && taken.ends_with('\n')) {
    end_line();
  } else if (held.size > kMostHeld) {
    give_up_line();
  }
  return text.substr(length);
}

void OutputFilter::end_line() {
  const std::optional<std::string> instead = held_->kind->resolve(held_->line, take_);
  if (!instead) return give_up_line();
  output_ += *instead;
  const Held held = *std::exchange(held_, std::nullopt);
  for (const std::string& text : held.aside) add(text);
}

void OutputFilter::give_up_line() {
  const Held held = *std::exchange(held_, std::nullopt);
  output_ += held.line.substr(0, held.opening_size);
  for (const std::string& text : held.since) add(text);
}

void OutputFilter::release() {
  while (held_) give_up_line();
}

std::string OutputFilter::take_output() {
  note_shortages(output_);
  return std::exchange(output_, {});
}

// The recorder gets only the table's own words, as the rest of the line is the program's.
void OutputFilter::note_shortages(std::string_view passed) {
  constexpr std::size_t kLongestLine = 1024;
  static const RE2 kAnyPhrase(pattern_of_shortages(), RE2::Latin1);
  last_line_ += passed;
  const std::string_view lines(last_line_.data(), last_line_.rfind('\n') + 1);
  if (RE2::PartialMatch(as_piece(lines), kAnyPhrase)) {
    for (const std::string_view line : parts_of(lines, "\n")) {
      for (const Runtime runtime : kKnownRuntimes) {
        if (const Shortage* shortage = shortage_in(line, &profile_of(runtime)))
          take_(std::string(shortage->phrase).append(shortage->then));
      }
    }
  }
  last_line_.erase(
      0, std::max(lines.size(), last_line_.size() - std::min(last_line_.size(), kLongestLine)));
}

}  // namespace gcconv::recorder
