#include "parsers/sources/source.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "parsers/io/folder.h"
#include "parsers/text/cursor.h"

namespace gcconv {
namespace {

// The folder of a chunk such as "2026_03_14_03_11_58.jfr", with "_1" added within one second.
std::optional<std::string_view> repository_of(std::string_view path) {
  if (!path.ends_with(".jfr")) return std::nullopt;
  static const RE2 kChunk(R"((?s)(?:(.*)/)?\d{4}(?:_\d\d){5}(?:_\d+)?\.jfr)", RE2::Latin1);
  re2::StringPiece folder;
  if (!RE2::FullMatch({path.data(), path.size()}, kChunk, &folder)) return std::nullopt;
  return folder.empty() ? "." : path.substr(0, folder.size());
}

// Empty unless the file has `ending`.
std::optional<std::string_view> stem_of(const InputFile& file, std::string_view ending) {
  const std::string_view path = without_compression(file.path.view());
  if (!file.rereadable || !path.ends_with(ending)) return std::nullopt;
  return path.substr(0, path.size() - ending.size());
}

// Which of the `recorded` processes a file is of.
std::optional<std::string_view> process_of(const InputFile& file,
                                           const std::set<std::string_view>& recorded) {
  for (const std::string_view ending :
       {kProcessFileEnding, kLogFileEnding, kTraceFileEnding, kFlightFileEnding}) {
    if (const auto stem = stem_of(file, ending); stem && recorded.contains(*stem)) return stem;
  }
  return std::nullopt;
}

}  // namespace

std::string_view without_compression(std::string_view path) {
  for (const std::string_view ending : {".gz", ".zst", ".xz", ".bz2", ".lz4"}) {
    if (path.ends_with(ending)) return path.substr(0, path.size() - ending.size());
  }
  return path;
}

// The JVM writes "gc.log.0" and, on JDK 8, "gc.log.3.current". logrotate writes "gc.log.1.gz" and
// "gc.log-20260314", and the kubelet "0.log.20260314-031158". "gc-10.0.0.1" is named for an
// address.
bool skips_a_number(std::string_view earlier, std::string_view later) {
  const auto number_of = [](std::string_view path) -> std::optional<int> {
    // A longer number is a date.
    static const RE2 kNumber(R"(\.(\d{1,3})$)", RE2::Latin1);
    const std::string_view plain = without_compression(path);
    int number = 0;
    return RE2::PartialMatch({plain.data(), plain.size()}, kNumber, &number) ? std::optional(number)
                                                                             : std::nullopt;
  };
  const std::optional<int> before = number_of(earlier);
  return before && number_of(later) > *before + 1;
}

RotatedName rotated_name(std::string_view path) {
  const std::string_view plain = without_compression(path);
  // OpenJ9 can put the number before the extension: "verbosegc.001.log".
  static const RE2 kNumberInside(R"((?s)((?:.*/)?verbosegc[^/]*)\.\d{3}\.(?:log|txt|xml))",
                                 RE2::Latin1);
  if (re2::StringPiece base; contains(plain, "verbosegc") &&
                             RE2::FullMatch({plain.data(), plain.size()}, kNumberInside, &base))
    return {.base = plain.substr(0, base.size()), .numbered = true};
  if (plain.empty() || !(is_digit(plain.back()) || plain.ends_with(".current"))) {
    return {.base = plain, .live = true};
  }
  static const RE2 kRotated(
      R"((?s)(.*?[^/])(?:\.\d+|[.-]\d{4}-?\d\d-?\d\d(?:[-_.T]?\d[-_\d]*)?)(\.current)?)",
      RE2::Latin1);
  re2::StringPiece base;
  re2::StringPiece current;
  static const RE2 kEndsInAddress(R"((?:^|[^\d.])(?:\d{1,3}\.){3}\d{1,3}$)", RE2::Latin1);
  if (RE2::PartialMatch({plain.data(), plain.size()}, kEndsInAddress) ||
      !RE2::FullMatch({plain.data(), plain.size()}, kRotated, &base, &current)) {
    return {.base = plain, .live = true};
  }
  return {.base = plain.substr(0, base.size()), .numbered = true, .live = !current.empty()};
}

std::vector<Source> group_into_sources(std::vector<InputFile> files) {
  using Key = std::pair<Source::Kind, std::string_view>;
  struct Group {
    std::size_t size = 0;
    bool numbered = false;
    std::optional<std::size_t> source;
  };
  std::map<Key, Group> groups;
  std::vector<Key> keys;
  std::set<std::string_view> recorded;
  for (const InputFile& file : files) {
    if (const auto stem = stem_of(file, kProcessFileEnding)) recorded.insert(*stem);
  }
  for (const InputFile& file : files) {
    if (const std::optional<std::string_view> process = process_of(file, recorded)) {
      keys.emplace_back(Source::Kind::kRecordedProcess, *process);
      continue;
    }
    const std::optional<std::string_view> repository = repository_of(file.path.view());
    const RotatedName name = rotated_name(file.path.view());
    keys.push_back(repository ? Key(Source::Kind::kRepository, *repository)
                              : Key(Source::Kind::kRotatedSet, name.base));
    Group& group = groups[keys.back()];
    group.size += file.rereadable ? 1 : 0;
    // In a folder, "gc.log.gz" beside "gc.log" is most likely a copy of it.
    group.numbered |= repository || name.numbered || !file.named;
  }

  std::vector<Source> sources;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Group& group = groups[keys[i]];
    const bool stands_alone = group.size < 2 || !group.numbered || !files[i].rereadable;
    if (stands_alone && keys[i].first != Source::Kind::kRecordedProcess) {
      sources.push_back({.name = files[i].path, .files = {std::move(files[i])}});
      continue;
    }
    if (!group.source) {
      group.source = sources.size();
      sources.push_back({.name = Name::intern(keys[i].second), .kind = keys[i].first});
    }
    std::vector<InputFile>& members = sources[*group.source].files;
    if (std::ranges::find(members, files[i].path, &InputFile::path) == members.end()) {
      members.push_back(std::move(files[i]));
    }
  }
  return sources;
}

std::vector<std::string> rotated_siblings(const std::string& path) {
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  const std::string own_name = path.substr(folder.size());
  const RotatedName own = rotated_name(own_name);
  std::vector<std::string> siblings;
  std::error_code ignored;
  for (const std::string& found : paths_in(folder.empty() ? "." : folder, ignored)) {
    const std::string name = found.substr(found.rfind('/') + 1);
    if (name == own_name || !name.starts_with(own.base)) continue;
    const RotatedName other = rotated_name(name);
    if (other.base == own.base && (other.numbered || own.numbered))
      siblings.push_back(folder + name);
  }
  return siblings;
}

}  // namespace gcconv
