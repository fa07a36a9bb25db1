#include "cmd/context.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace gcconv {
namespace {

bool colour_wanted(const std::string& when, bool to_terminal) {
  if (when != "auto") return when == "always";
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return to_terminal && (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
  return lower;
}

// As on Windows, where most traces come from, case and ".exe" do not matter.
bool matches_process(const std::vector<std::string>& globs, std::string_view process) {
  const std::string name = lowered(process);
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    const std::string pattern = lowered(glob);
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(pattern.c_str(), (name + ".exe").c_str(), 0) == 0;
  });
}

void read_window(const Arguments& arguments, Selection& selection) {
  if (const auto since = arguments.one("since")) selection.since = TimeBound::parse(*since);
  if (const auto until = arguments.one("until")) selection.until = TimeBound::parse(*until);
  if (const auto around = arguments.one("around")) {
    if (selection.has_window()) throw UsageError("--around takes the place of --since and --until");
    selection.since = selection.until = TimeBound::parse(*around);
    selection.until->shift = parse_duration(arguments.one("window").value_or("1m"));
    selection.since->shift = -selection.until->shift;
  } else if (arguments.has("window")) {
    throw UsageError("--window needs --around");
  } else if (selection.since && selection.until &&
             selection.since->is_not_before(*selection.until)) {
    throw UsageError(fmt::format("--since {} is not before --until {}", selection.since->text,
                                 selection.until->text));
  }
}

}  // namespace

OutputFormat Context::format() const {
  const std::string word = arguments.one("format").value_or(arguments.one("to").value_or("text"));
  return enum_for<OutputFormat>(word).value_or(OutputFormat::kJson);
}

TextStyle Context::style() const {
  const bool markdown = format() == OutputFormat::kMarkdown;
  return {.colour = !markdown &&
                    colour_wanted(arguments.one("color").value_or("auto"), output.is_terminal()),
          .markdown = markdown};
}

TableShape Context::shape(std::vector<std::string_view> names,
                          const std::vector<std::string_view>& usual) const {
  TableShape table{
      .format = format(), .names = std::move(names), .header = !arguments.has("no-header")};
  if (const std::optional<std::string> list = arguments.one("columns")) {
    for (std::size_t from = 0; from <= list->size();) {
      const std::size_t comma = std::min(list->find(',', from), list->size());
      std::string name = list->substr(from, comma - from);
      std::erase(name, ' ');
      table.shown.push_back(column_index(name, table.names));
      from = comma + 1;
    }
  } else if (usual.empty()) {
    table.shown.resize(table.names.size());
    std::iota(table.shown.begin(), table.shown.end(), 0);
  } else {
    for (const std::string_view name : usual) {
      table.shown.push_back(column_index(name, table.names));
    }
  }
  return table;
}

RankedTable Context::table(std::string_view key, const std::vector<std::string_view>& names,
                           const std::vector<std::string_view>& usual,
                           std::string_view preamble) const {
  const TableShape chosen = shape(names, for_people() ? usual : std::vector<std::string_view>());
  return {arguments, TableWriter(output.buffer(), chosen, style(), key, preamble), names};
}

Selection Context::selection() const {
  Selection chosen;
  read_window(arguments, chosen);
  for (const std::string& pid : arguments.all("pid")) {
    chosen.pids.push_back(parse_count("pid", pid, 0));
  }
  if (arguments.has("process")) {
    chosen.process = [globs = arguments.all("process")](std::string_view name) {
      return matches_process(globs, name);
    };
  }
  return chosen;
}

}  // namespace gcconv
