#include "cmd/record/go.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "cmd/record/kernel_text.h"
#include "parsers/go/trace_line.h"

namespace gcconv::recorder {
namespace {

template <typename Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

bool is_ready_for_end(std::string_view line) { return line.ends_with(" P") || line.ends_with(')'); }

// "gc 12 @0.512s 2%: 0.18+104+0.040 ms clock, 0.37+0/46/148+0.080 ms cpu, 9->11->5 MB, 10 MB goal,
//  0 MB stacks, 0 MB globals, 2 P (forced)". Each number, and the text between two, is one write.
std::size_t length_of_go_pieces(std::string_view line, std::string_view more) {
  static const RE2 kPieces(
      R"((?:[\d.+/]|->| ?@|s |%|: | \(checking for goroutine leaks\)| ms (?:clock|cpu), )"
      R"(| MB(?: goal| stacks| globals)?, | P| \(forced\))*)",
      RE2::Latin1);
  // A program's own line often starts with one, which has the look of pieces.
  static const RE2 kDateOrTime(R"(\d{4}[/-]\d\d[/-]\d\d|\d\d:\d\d:\d\d)", RE2::Latin1);
  constexpr std::size_t kLongestLine = 400;
  const std::string_view start = more.substr(0, kLongestLine);
  const re2::StringPiece text(start.data(), start.size());
  re2::StringPiece found;
  const std::size_t end = kDateOrTime.Match(text, 0, text.size(), RE2::UNANCHORED, &found, 1)
                              ? static_cast<std::size_t>(found.data() - text.data())
                              : text.size();
  kPieces.Match(text, 0, end, RE2::ANCHOR_START, &found, 1);
  const bool ends = more.substr(found.size()).starts_with('\n') &&
                    is_ready_for_end(found.empty() ? line : more.substr(0, found.size()));
  return found.size() + (ends ? 1 : 0);
}

}  // namespace

// Go's linker gives a 64-bit ELF file a section of one of these names, also when it is stripped.
bool is_go_program(const Descriptor& executable) {
  constexpr std::size_t kHeaderSize = 64;  // of the file, and of a section
  constexpr std::size_t kMostNames = 8192;
  const std::string header = executable.read_at(0, kHeaderSize);
  if (!header.starts_with("\177ELF\2")) return false;
  const auto sections = number_at<std::int64_t>(header, 0x28);
  const auto of_names = number_at<std::uint16_t>(header, 0x3e);
  if (!plausible_size(sections)) return false;
  const std::string section =
      executable.read_at(sections + of_names * Bytes{kHeaderSize}, kHeaderSize);
  const std::string names = executable.read_at(
      number_at<std::int64_t>(section, 0x18),
      std::min<std::size_t>(number_at<std::uint64_t>(section, 0x20), kMostNames));
  return contains(names, ".go.buildinfo") || contains(names, ".gopclntab");
}

std::vector<LineKind> prepare_go(Launch& launch) {
  const std::string settings = variable_of_user("GODEBUG").value_or("");
  const bool is_users_trace =
      std::ranges::any_of(parts_of(settings, ","), [](std::string_view setting) {
        return setting.starts_with("gctrace=") && setting != "gctrace=0";
      });
  if (!is_users_trace) launch.put_after("GODEBUG", "gctrace=1", ',');

  const auto resolve = [is_users_trace](std::string_view line,
                                        const TakeLine& take) -> std::optional<std::string> {
    const std::string_view text = line.substr(0, line.size() - 1);
    if (text != kGoForcedLine && !scan_go_cycle(text)) return std::nullopt;
    take(text);
    return std::string(is_users_trace ? line : "");
  };
  const auto only_newline = [](std::string_view /*line*/, std::string_view more) -> std::size_t {
    return more.starts_with('\n') ? 1 : 0;
  };
  // Other text can come even before its "@".
  constexpr const char* kOpening = R"(gc \d+ @|gc \d*$|(?m:^)gc (?:\d+[^\d ]|[\[{]))";
  return {{kOpening, length_of_go_pieces, resolve, std::string_view("gc ").size()},
          {R"((?m:^)GC forced(?:\n|$))", only_newline, resolve}};
}

std::optional<GoCycle> scan_go_cycle(std::string_view line) {
  Cursor in(line);
  go::TraceLine gc;
  if (!go::scan_number(in, gc) || !go::scan_figures(in, gc) || !in.done()) return std::nullopt;
  return GoCycle{gc.number, gc.start + gc.duration()};
}

}  // namespace gcconv::recorder
