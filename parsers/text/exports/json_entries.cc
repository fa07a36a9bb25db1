#include "parsers/text/exports/json_entries.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>
#include <vector>

namespace gcconv {
namespace {

namespace dom = simdjson::dom;

std::string_view skip_json_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

// Calls `on_close` after each closing bracket, with its offset and the closers that are still due,
// for as long as that returns true. simdjson cannot tell where a document that it rejects ends.
template <typename OnClose>
void scan_brackets(std::string_view text, const OnClose& on_close) {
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
      if (!due.ends_with(c) || due.size() > simdjson::DEFAULT_MAX_DEPTH) return;
      due.pop_back();
      if (!on_close(at + 1, due)) return;
    }
  }
}

// {"field":"@message","value":"..."} is a field that is written as an item of an array.
bool is_named_value(dom::element item, std::string_view& name, dom::element& value) {
  dom::object pair;
  if (item.get(pair) != simdjson::SUCCESS || pair.size() != 2 ||
      pair["value"].get(value) != simdjson::SUCCESS)
    return false;
  return std::ranges::any_of(std::array{"field", "key", "name"}, [&](const char* key) {
    return pair[key].get(name) == simdjson::SUCCESS;
  });
}

// The journal writes text that has a control character as an array of its bytes.
bool is_byte_array(dom::array array, std::string& text) {
  for (const dom::element item : array) {
    std::uint64_t byte = 0;
    if (item.get(byte) != simdjson::SUCCESS || byte > 0xff) return false;
    text += static_cast<char>(byte);
  }
  return !text.empty();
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

class JsonEntries::Walker {
 public:
  explicit Walker(Take take) : take_(std::move(take)) {}

  bool read(std::string_view text) {
    dom::element root;
    const simdjson::error_code error = parser_.parse(text.data(), text.size()).get(root);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error != simdjson::SUCCESS) return false;
    fields_.pop_to(0);
    visit(root);
    return true;
  }

  bool flatten_into(FieldStack& fields, std::string_view name, std::string_view text) {
    fields_.pop_to(0);
    name_ = name;
    if (!flatten_embedded(text)) return false;
    for (const Field& field : fields_.all()) fields.push(field.name, field.value);
    return true;
  }

 private:
  // An entry has the fields of all that encloses it, as Loki's lines have their stream's labels.
  void visit(dom::element entry) {
    const std::size_t own = fields_.size();
    std::vector<dom::array> lists;
    name_.clear();
    flatten(entry, &lists);
    if (!take_(fields_.all(), own)) {
      for (const dom::array list : lists) {
        for (const dom::element item : list) visit(item);
      }
    }
    fields_.pop_to(own);
  }

  // Pushes each scalar under `value`. Arrays that may hold entries go to `lists`, if there is one.
  void flatten(dom::element value, std::vector<dom::array>* lists) {
    if (dom::object object; value.get(object) == simdjson::SUCCESS) {
      for (const auto member : object) flatten_as(member.key, member.value, lists);
    } else if (dom::array array; value.get(array) == simdjson::SUCCESS) {
      flatten_array(array, lists);
    } else if (std::string_view text; value.get(text) == simdjson::SUCCESS) {
      if (lists == nullptr || !flatten_embedded(text)) fields_.push(name_, text);
    } else if (std::int64_t whole = 0; value.get(whole) == simdjson::SUCCESS) {
      fields_.push(name_, std::to_string(whole));
    } else if (double real = 0; value.get(real) == simdjson::SUCCESS) {
      fields_.push(name_, fmt::format("{:.6f}", real));
    } else if (bool flag = false; value.get(flag) == simdjson::SUCCESS) {
      fields_.push(name_, flag ? "true" : "false");
    }
  }

  void flatten_as(std::string_view key, dom::element value, std::vector<dom::array>* lists) {
    const std::size_t outer = name_.size();
    name_.append(outer == 0 ? "" : ".").append(key);
    flatten(value, lists);
    name_.resize(outer);
  }

  void flatten_array(dom::array array, std::vector<dom::array>* lists) {
    if (std::string text; is_byte_array(array, text)) return fields_.push(name_, text);
    std::size_t index = 0;
    for (const dom::element item : array) {
      std::string_view name;
      if (dom::element value; is_named_value(item, name, value)) {
        flatten_as(name, value, lists);
      } else if (index == 0 && (item.is_object() || item.is_array())) {
        if (lists != nullptr) lists->push_back(array);
        return;
      } else {
        flatten_as(std::to_string(index), item, lists);
      }
      ++index;
    }
  }

  // A log shipper's whole entry is often the text of the store's own.
  bool flatten_embedded(std::string_view text) {
    dom::element inner;
    if (!text.starts_with("{\"") ||
        inner_parser_.parse(text.data(), text.size()).get(inner) != simdjson::SUCCESS)
      return false;
    flatten(inner, nullptr);
    return true;
  }

  Take take_;
  dom::parser parser_;
  dom::parser inner_parser_;
  FieldStack fields_;
  std::string name_;  // of the value being flattened
};

JsonEntries::JsonEntries(Take take) : walker_(std::make_unique<Walker>(std::move(take))) {}
JsonEntries::~JsonEntries() = default;

bool JsonEntries::read_value(std::string_view text) { return walker_->read(text); }

bool JsonEntries::flatten_into(FieldStack& fields, std::string_view name, std::string_view text) {
  return walker_->flatten_into(fields, name, text);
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
