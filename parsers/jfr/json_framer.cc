#include "parsers/jfr/json_framer.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace gcconv::jfr {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::size_t kMaxEnvelopeLength = 256;

// Where these tokens end, if `text` begins with them.
std::optional<std::size_t> match(std::string_view text,
                                 std::initializer_list<std::string_view> tokens) {
  std::size_t at = 0;
  for (const std::string_view token : tokens) {
    at = std::min(text.find_first_not_of(kBlanks, at), text.size());
    if (!text.substr(at).starts_with(token)) return std::nullopt;
    at += token.size();
  }
  return at;
}

}  // namespace

std::optional<std::size_t> envelope_length(std::string_view text) {
  return match(text, {"{", "\"recording\"", ":", "{", "\"events\"", ":", "["});
}

std::optional<std::string_view> leading_type(std::string_view text) {
  const auto begin = match(text, {"{", "\"type\"", ":", "\""});
  const std::size_t end = begin ? text.find('"', *begin) : std::string_view::npos;
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(*begin, end - *begin);
}

std::optional<std::string_view> JsonFramer::next() {
  input_.consume(std::exchange(returned_, 0));
  if (!skip_to_event()) {
    if (open_ > 0) report_cut();
    return std::nullopt;
  }
  const std::optional<std::size_t> length = object_length();
  if (!length) {
    report_cut();
    return std::nullopt;
  }
  returned_ = *length;
  return input_.buffered().substr(0, returned_);
}

bool JsonFramer::skip_to_event() {
  bool in_stray_text = false;
  while (!input_.peek(1).empty()) {
    const char c = input_.buffered().front();
    std::size_t length = 1;
    if (c == '{') {
      const auto envelope = envelope_length(input_.peek(kMaxEnvelopeLength));
      if (!envelope) return true;
      length = *envelope;
      open_ += 3;
    } else if (c == '[') {
      ++open_;
    } else if (c == ']' || c == '}') {
      --open_;
    } else if (c != ',' && kBlanks.find(c) == std::string_view::npos &&
               !std::exchange(in_stray_text, true)) {
      reading_.report(Problem::kDamaged,
                      fmt::format("byte {}: text that is no event was skipped", input_.offset()));
    }
    input_.consume(length);
  }
  return false;
}

// Nothing if the input ends first.
std::optional<std::size_t> JsonFramer::object_length() {
  std::size_t at = 0;
  std::size_t depth = 0;
  bool in_string = false;
  do {
    const std::string_view text = input_.buffered();
    for (; at < text.size(); ++at) {
      const char c = text[at];
      if (in_string) {
        // No string spans lines, so a lost quote does not turn the rest of the file inside out.
        if (c == '\\') ++at;
        in_string = c != '"' && c != '\n';
      } else if (c == '"') {
        in_string = true;
      } else if (c == '{') {
        ++depth;
      } else if (c == '}' && --depth == 0) {
        return at + 1;
      }
    }
    if (at > kMaxEventSize) {
      throw InputError(fmt::format("the event at byte {} is larger than {} MiB", input_.offset(),
                                   kMaxEventSize / kMiB));
    }
  } while (input_.fill());
  return std::nullopt;
}

void JsonFramer::report_cut() {
  cut_off_ = true;
  reading_.report(
      Problem::kCutOff,
      fmt::format("the JSON is cut off; the events before byte {} were read", input_.offset()));
}

}  // namespace gcconv::jfr
