#include "parsers/fields/line_fields.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "parsers/text/cursor.h"

namespace gcconv {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

// Takes the quoted text that `rest` starts with. Servers write a quote inside it as \".
std::string_view take_escaped(std::string_view& rest) {
  std::size_t end = rest.find('"', 1);
  const auto is_escaped = [&] { return (end - rest.find_last_not_of('\\', end - 1)) % 2 == 0; };
  while (end != kNowhere && rest[end - 1] == '\\' && is_escaped()) end = rest.find('"', end + 1);
  const std::string_view text = rest.substr(1, end == kNowhere ? kNowhere : end - 1);
  rest.remove_prefix(std::min(text.size() + 2, rest.size()));
  return text;
}

// "2026-12-25 23:45"
bool starts_with_date_and_time(std::string_view text) {
  return text.size() > 15 && is_blank(text[10]) && text[13] == ':' && is_digit(text[0]) &&
         (text[4] == '-' || text[4] == '/') && text[7] == text[4];
}

std::string_view take_value(std::string_view& rest) {
  if (rest.starts_with('"')) return take_escaped(rest);
  if (const std::size_t close = rest.starts_with('[') ? rest.find(']') : kNowhere;
      close != kNowhere) {
    return std::exchange(rest, rest.substr(close + 1)).substr(1, close - 1);
  }
  std::size_t end = starts_with_date_and_time(rest) ? 11 : 0;
  while (end < rest.size() && !is_blank(rest[end])) ++end;
  return std::exchange(rest, rest.substr(end)).substr(0, end);
}

// "rt=" gives "rt".
std::string_view take_key(std::string_view& rest) {
  if (!is_letter(rest.front())) return {};
  Cursor in(rest);
  const std::string_view key = in.take_while(
      [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-'; });
  if (!in.skip("=")) return {};
  rest = in.rest();
  return key;
}

}  // namespace

FieldSplitter::FieldSplitter(LineLayout layout)
    : layout_(layout),
      cells_(layout == LineLayout::kSemicolons ? ';'
             : layout == LineLayout::kTabs     ? '\t'
                                               : ','),
      json_(layout == LineLayout::kJson ? std::make_unique<JsonFields>() : nullptr) {}

void FieldSplitter::take_titles(std::string_view line) {
  std::vector<std::string> titles;
  const bool is_w3c = line.starts_with(kW3cTitles);
  for (const Field& field : split(line.substr(is_w3c ? kW3cTitles.size() : 0))) {
    // A date and its time of day are one field.
    if (is_w3c && field.value == "time" && !titles.empty() && titles.back() == "date")
      titles.pop_back();
    titles.emplace_back(field.value);
  }
  titles_ = std::move(titles);
}

std::span<const Field> FieldSplitter::split(std::string_view line) {
  fields_.clear();
  if (layout_ == LineLayout::kWords) {
    split_words(line);
  } else if (layout_ == LineLayout::kJson) {
    if (trimmed(line).starts_with('{')) json_->split(line, fields_);
  } else {
    // A quote that is left open ends with its line, so that one cut line cannot swallow the next.
    cells_.split(line, fields_);
    for (Field& cell : fields_) cell.value = trimmed(cell.value);
  }
  for (std::size_t i = 0; i < std::min(titles_.size(), fields_.size()); ++i)
    fields_[i].name = titles_[i];
  return fields_;
}

// 127.0.0.1 - - [25/Dec/2026:18:15:12 +0000] "GET /item/391 HTTP/1.1" 200 rt=0.202 urt="0.202"
void FieldSplitter::split_words(std::string_view line) {
  while (fields_.size() < kMaxFields) {
    while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
    if (line.empty()) return;
    const std::string_view key = take_key(line);
    fields_.push_back({key, take_value(line)});
  }
}

FieldChoice::FieldChoice(std::string text) : text_(std::move(text)) {
  const char* const end = text_.data() + text_.size();
  if (std::from_chars(text_.data(), end, position_).ptr != end) position_ = 0;
}

}  // namespace gcconv
