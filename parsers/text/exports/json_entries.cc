#include "parsers/text/exports/json_entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "parsers/text/cursor.h"

namespace gcconv {
namespace {

std::string_view skip_json_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

// Calls `on_close` after each closing bracket, with its offset and the closers that are still due,
// for as long as that returns true. simdjson cannot tell where a document that it rejects ends.
template <typename OnClose>
void scan_brackets(std::string_view text, const OnClose& on_close) {
  constexpr std::size_t kDeepest = 1024;
  std::string due;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      in_string = c != '"';
      if (c == '\\') ++at;
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      due += c == '{' ? '}' : ']';
    } else if (c == '}' || c == ']') {
      if (!due.ends_with(c) || due.size() > kDeepest) return;
      due.pop_back();
      if (!on_close(at + 1, due)) return;
    }
  }
}

std::string joined_name(const std::string& outer, std::string_view name) {
  return outer + (outer.empty() ? "" : ".") + std::string(name);
}

// The journal writes text that has a control character as an array of its bytes. Empty for any
// other array.
std::string text_of_bytes(std::string_view array) {
  std::string text;
  Cursor in(array.substr(1));
  do {
    Count byte = 0;
    in = Cursor(skip_json_blanks(in.rest()));
    if (!in.integer(byte) || byte > 0xff) return {};
    text += static_cast<char>(byte);
    in = Cursor(skip_json_blanks(in.rest()));
  } while (in.skip(","));
  return in.at("]") ? text : std::string();
}

}  // namespace

bool starts_like_json(std::string_view text) {
  text = skip_json_blanks(text);
  if (text.starts_with('[')) text = skip_json_blanks(text.substr(1));
  if (text.starts_with('[')) text = skip_json_blanks(text.substr(1));
  return text.starts_with('{') && skip_json_blanks(text.substr(1)).starts_with('"');
}

std::string close_cut_json(std::string_view text) {
  std::size_t end = 0;
  std::string closers;
  scan_brackets(text, [&](std::size_t after, const std::string& due) {
    end = after;
    closers = due;
    return !due.empty();
  });
  return std::string(text.substr(0, end)).append(closers.rbegin(), closers.rend());
}

bool JsonEntries::read_value(std::string_view text) {
  stack_.pop_to(0);
  return visit(skip_json_blanks(text), 1);
}

// An entry has the fields of all that encloses it, as Loki's lines have their stream's labels.
bool JsonEntries::visit(std::string_view entry, int depth) {
  const std::size_t own = stack_.size();
  Lists lists;
  bool is_whole = flatten(entry, {}, &lists, depth);
  if (is_whole && !take_(stack_.all(), own)) {
    for (const std::vector<Nested>& list : lists) {
      for (const Nested& item : list) is_whole &= visit(item.text, depth + 1);
    }
  }
  stack_.pop_to(own);
  return is_whole;
}

// Pushes each scalar under `text`. Arrays that may hold entries go to `lists`, if there is one.
bool JsonEntries::flatten(std::string_view text, const std::string& name, Lists* lists, int depth) {
  if (depth > JsonFields::kMaxDepth) return true;
  if (text.starts_with('[')) return flatten_array(text, name, lists, depth);
  if (!json_.split(text, scalars_, &nested_)) return false;
  return std::ranges::all_of(push_scalars(name), [&](const Nested& array) {
    return flatten(array.text, array.name, lists, depth + 1);
  });
}

bool JsonEntries::flatten_array(std::string_view text, const std::string& name, Lists* lists,
                                int depth) {
  if (const std::string bytes = text_of_bytes(text); !bytes.empty()) {
    stack_.push(name, bytes);
    return true;
  }
  if (!json_.split(text, scalars_, &nested_)) return false;
  const bool starts_with_scalar = !scalars_.empty() && scalars_.front().name == "0";
  std::vector<Nested> items = push_scalars(name);
  if (items.empty()) return true;
  if (!starts_with_scalar && !push_named_value(items.front().text, name)) {
    if (lists != nullptr) lists->push_back(std::move(items));
    return true;
  }
  return std::all_of(
      items.begin() + (starts_with_scalar ? 0 : 1), items.end(), [&](const Nested& item) {
        return push_named_value(item.text, name) || flatten(item.text, item.name, lists, depth + 1);
      });
}

// {"field":"@message","value":"..."} is a field that is written as an item of an array.
bool JsonEntries::push_named_value(std::string_view item, const std::string& outer) {
  constexpr std::string_view kValue = "value";
  if (!item.starts_with('{') || !contains(item, "\"value\"") ||
      !json_.split(item, scalars_, &nested_))
    return false;
  const auto is_value = [&](const Field& part) {
    return part.name.substr(0, part.name.find('.')) == kValue;
  };
  const auto key = std::ranges::find_if_not(scalars_, is_value);
  if (key == scalars_.end() ||
      (key->name != "field" && key->name != "key" && key->name != "name") ||
      !std::all_of(key + 1, scalars_.end(), is_value) || !std::ranges::all_of(nested_, is_value))
    return false;
  const std::string name = joined_name(outer, key->value);
  for (const Field& part : scalars_) {
    if (is_value(part)) push(name + std::string(part.name.substr(kValue.size())), part.value);
  }
  return true;
}

std::vector<JsonEntries::Nested> JsonEntries::push_scalars(const std::string& outer) {
  for (const Field& field : scalars_)
    outer.empty() ? push(field.name, field.value)
                  : push(joined_name(outer, field.name), field.value);
  std::vector<Nested> nested;
  nested.reserve(nested_.size());
  for (const Field& field : nested_)
    nested.push_back({joined_name(outer, field.name), field.value});
  return nested;
}

void JsonEntries::push(std::string_view name, std::string_view value) {
  push_unpacked(stack_, name, value);
}

// A log shipper's whole entry is often the text of the store's own.
void JsonEntries::push_unpacked(FieldStack& fields, std::string_view name, std::string_view value) {
  if (!value.starts_with('{') || !embedded_json_.split(value, embedded_) || embedded_.empty())
    return fields.push(name, value);
  const std::string outer(name);
  for (const Field& field : embedded_) fields.push(joined_name(outer, field.name), field.value);
}

std::string_view JsonEntries::read_values(std::string_view text) {
  for (text = skip_json_blanks(text); starts_like_json(text);) {
    std::size_t end = 0;
    scan_brackets(text, [&](std::size_t after, const std::string& due) {
      if (due.empty()) end = after;
      return !due.empty();
    });
    if (end == 0 || !read_value(text.substr(0, end))) break;
    text = skip_json_blanks(text.substr(end));
  }
  return text;
}

}  // namespace gcconv
