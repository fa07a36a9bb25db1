#include "parsers/sources/rotated_set.h"

#include "parsers/formats.h"

namespace gcconv {
namespace {

bool is_text(Decoded& content, Format forced) {
  return !content.is_archive() && find_file_format(content.head(), forced) == nullptr;
}

// Where the first part of a log lies, without consuming it. Empty if that holds no GC output.
std::optional<Extent> peek_extent(Decoded& content) {
  constexpr std::size_t kPeekSize = std::size_t{64} * 1024;
  MemorySource start(content.input().peek(kPeekSize));
  BufferedInput input(start);
  return measure_extent(input);
}

// Unless it is asked for the `whole` file, the result's last point may be too early.
std::optional<Extent> extent_of(const InputFile& file, const Opener& opener, Format forced,
                                bool whole) {
  std::optional<Extent> extent;
  try {
    const std::unique_ptr<Decoded> content = opener.open_quietly(file);
    if (!is_text(*content, forced)) return std::nullopt;
    if (!whole) extent = peek_extent(*content);
    if (!extent) extent = measure_extent(content->input());
  } catch (const InputError&) {
    return std::nullopt;  // it is then read by itself, which reports the error
  }
  if (extent) extent->live = rotated_name(file.path.view()).live;
  return extent;
}

}  // namespace

OrderedSet order_rotated_set(const Source& set, const Opener& opener, Format forced) {
  OrderedSet ordered;
  std::vector<const InputFile*> logs;
  std::vector<Extent> extents;
  for (const InputFile& file : set.files) {
    const std::optional<Extent> extent = extent_of(file, opener, forced, false);
    (extent ? logs : ordered.others).push_back(&file);
    if (extent) extents.push_back(*extent);
  }
  if (logs.size() > 1 && !ordered_by_start(extents)) {
    for (std::size_t i = 0; i < logs.size(); ++i) {
      extents[i] = extent_of(*logs[i], opener, forced, true).value_or(extents[i]);
    }
  }
  for (const std::size_t i : oldest_first(extents)) ordered.logs.push_back(logs[i]);
  return ordered;
}

bool PipedSets::read(const InputFile& member, Decoded& content) {
  std::optional<Extent> extent = is_text(content, forced_) ? peek_extent(content) : std::nullopt;
  if (!extent) return false;
  const RotatedName name = rotated_name(member.path.view());
  extent->live = name.live;

  const auto [entry, is_first] = sets_.try_emplace(name.base);
  std::unique_ptr<Set>& set = entry->second;
  if (is_first && !name.numbered) return false;
  if (is_first) {
    set = std::make_unique<Set>(Name::intern(name.base), *this);
  } else if (!set || !set->in_order || !starts_after(*extent, set->latest)) {
    if (set) set->in_order = false;
    diagnostics_.report(Problem::kNotice, {.file = archive_},
                        "a rotated set in this piped archive is out of order, so its files are "
                        "reported separately; name the archive as a file to join them");
    return false;
  }
  set->latest = *extent;
  set->reading.set_file(member.path);
  set->log.read(content.input());
  return true;
}

void PipedSets::finish() {
  for (const auto& [base, set] : sets_) {
    if (set) set->log.finish();
  }
}

}  // namespace gcconv
