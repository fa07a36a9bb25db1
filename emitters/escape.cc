#include "emitters/escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "model/records/unicode.h"

namespace gcconv {
namespace {

constexpr std::string_view kReplacement = "\xef\xbf\xbd";

// Which bytes need a closer look: those in `special`, control characters and all that is not ASCII.
using ByteSet = std::array<bool, 256>;
constexpr ByteSet bytes_to_check(std::string_view special) {
  ByteSet set{};
  for (std::size_t byte = 0; byte < set.size(); ++byte) set[byte] = byte < 0x20 || byte >= 0x7f;
  for (const char c : special) set[static_cast<unsigned char>(c)] = true;
  return set;
}

// Copies `text`, but hands control characters and those in `check` to `escape`.
template <typename Escape>
void write_escaped(Buffer& out, std::string_view text, const ByteSet& check, const Escape& escape) {
  while (true) {
    std::size_t plain = 0;
    while (plain < text.size() && !check[static_cast<unsigned char>(text[plain])]) ++plain;
    out << text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;

    const std::optional<Utf8Character> next = first_character(text);
    if (!next) {
      out << kReplacement;
    } else if (next->length == 1 || is_control_character(next->code)) {
      escape(next->code);
    } else {
      out << text.substr(0, next->length);
    }
    text.remove_prefix(next ? next->length : 1);
  }
}

void write_visibly(Buffer& out, std::uint32_t control) {
  out << (control <= 0xff ? fmt::format("\\x{:02x}", control) : fmt::format("\\u{:04x}", control));
}

// A lone "-" is standard input's name, and no formula.
bool is_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos || text == "-") return false;
  const char c = text[first];
  return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

}  // namespace

void write_json_text(Buffer& out, std::string_view text) {
  static constexpr ByteSet kCheck = bytes_to_check("\"\\<");
  out << '"';
  write_escaped(out, text, kCheck, [&](char32_t c) {
    if (c == '"' || c == '\\') {
      out << '\\' << static_cast<char>(c);
    } else {
      out << fmt::format("\\u{:04x}", std::uint32_t{c});
    }
  });
  out << '"';
}

void write_csv_text(Buffer& out, std::string_view text) {
  static constexpr ByteSet kCheck = bytes_to_check("\"");
  // Nearly all text needs nothing. Testing every byte without a branch lets that be vectorised.
  unsigned char special = 0;
  for (const char c : text) {
    special |= static_cast<unsigned char>((static_cast<signed char>(c) < 0x20) | (c == 0x7f) |
                                          (c == ',') | (c == '"'));
  }
  if (special == 0 && !is_formula(text)) {
    out << text;
    return;
  }
  const bool quoted = std::ranges::any_of(
      text, [](char c) { return c == ',' || c == '"' || c == '\n' || c == '\r'; });
  if (quoted) out << '"';
  if (is_formula(text)) out << '\'';
  write_escaped(out, text, kCheck, [&](char32_t c) {
    if (c == '"') {
      out << "\"\"";
    } else if (c == '\n' || c == '\r' || c == '\t') {
      out << static_cast<char>(c);
    } else {
      write_visibly(out, c);
    }
  });
  if (quoted) out << '"';
}

void write_tsv_text(Buffer& out, std::string_view text) {
  static constexpr ByteSet kCheck = bytes_to_check("\\");
  if (is_formula(text)) out << '\'';
  write_escaped(out, text, kCheck, [&](char32_t c) {
    switch (c) {
      case '\\':
        out << "\\\\";
        break;
      case '\t':
        out << "\\t";
        break;
      case '\n':
        out << "\\n";
        break;
      case '\r':
        out << "\\r";
        break;
      default:
        write_visibly(out, c);
    }
  });
}

void write_label_text(Buffer& out, std::string_view text) {
  static constexpr ByteSet kCheck = bytes_to_check("\"\\");
  out << '"';
  write_escaped(out, text, kCheck, [&](char32_t c) {
    out << '\\';
    if (c == '\n') {
      out << 'n';
    } else if (is_control_character(c)) {
      write_visibly(out, c);
    } else {
      out << static_cast<char>(c);
    }
  });
  out << '"';
}

void write_markdown_text(Buffer& out, std::string_view text) {
  static constexpr ByteSet kCheck = bytes_to_check("\\`*[]|~$<>&");
  const auto is_word = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  };
  const auto write_part = [&](std::string_view part) {
    write_escaped(out, part, kCheck, [&](char32_t c) {
      if (is_control_character(c)) {
        write_visibly(out, c);
      } else if (c == '<' || c == '>' || c == '&') {
        out << (c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
      } else {
        out << '\\' << static_cast<char>(c);
      }
    });
  };
  // An underscore inside a word is not emphasis, and metric names are easier to read without
  // escapes.
  for (std::size_t at = text.find('_'); at != std::string_view::npos; at = text.find('_')) {
    const bool inside =
        at > 0 && at + 1 < text.size() && is_word(text[at - 1]) && is_word(text[at + 1]);
    write_part(text.substr(0, at));
    out << (inside ? "_" : "\\_");
    text.remove_prefix(at + 1);
  }
  write_part(text);
}

std::string terminal_text(std::string_view text) {
  static constexpr ByteSet kCheck = bytes_to_check("");
  Buffer out;
  write_escaped(out, text, kCheck, [&](char32_t c) { write_visibly(out, c); });
  return std::string(out.view());
}

}  // namespace gcconv
