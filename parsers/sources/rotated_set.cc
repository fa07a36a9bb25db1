#include "parsers/sources/rotated_set.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/records/sorting.h"
#include "parsers/formats.h"

namespace gcconv {
namespace {

bool is_text(Decoded& content, Format forced) {
  return !content.is_archive() && find_file_format(content.head(), forced) == nullptr;
}

constexpr std::size_t kPeekSize = std::size_t{64} * 1024;

// Where the first part of a log lies, without consuming it. Empty if that holds no GC output.
std::optional<Extent> peek_extent(Decoded& content, const TextSettings& settings) {
  MemorySource start(content.input().peek(kPeekSize));
  BufferedInput input(start);
  return measure_extent(input, settings);
}

// A file of a set that holds a GC log.
struct Member {
  const InputFile* file;
  Extent extent;        // its last point may be too early, until `size` is known
  std::size_t opening;  // a hash of its first lines
  std::optional<std::uint64_t> size;
};

class SetSurvey {
 public:
  SetSurvey(const Opener& opener, const TextSettings& settings)
      : opener_(opener), settings_(settings) {}

  // Empty for a file that is no GC log. One that cannot be read is none, so that it is read by
  // itself, which reports the error.
  std::optional<Member> look_at(const InputFile& file) const {
    try {
      const std::unique_ptr<Decoded> content = opener_.open_quietly(file);
      if (!is_text(*content, settings_.only)) return std::nullopt;
      constexpr std::size_t kOpeningSize = 4096;
      Member member{.file = &file,
                    .opening = std::hash<std::string_view>()(content->input().peek(kOpeningSize))};
      const std::size_t size_seen = content->input().peek(kPeekSize).size();
      std::optional<Extent> extent = peek_extent(*content, settings_);
      if (size_seen < kPeekSize) {
        member.size = size_seen;
      } else if (!extent) {
        extent = measure_extent(content->input(), settings_);
        member.size = content->input().offset();
      }
      if (!extent) return std::nullopt;
      member.extent = *extent;
      member.extent.live = rotated_name(file.path.view()).live;
      return member;
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void read_through(Member& member) const {
    if (member.size) return;
    try {
      const std::unique_ptr<Decoded> content = opener_.open_quietly(*member.file);
      if (const std::optional<Extent> whole = measure_extent(content->input(), settings_))
        member.extent.last = whole->last;
      member.size = content->input().offset();
    } catch (const InputError&) {
      member.size = 0;
    }
  }

  // Whether `longer` starts with all of `shorter`.
  bool starts_with_all_of(const Member& longer, const Member& shorter) const {
    try {
      return hash_of_start(longer, *shorter.size) == hash_of_start(shorter, *shorter.size);
    } catch (const InputError&) {
      return false;
    }
  }

 private:
  // Only one member of an archive can be open at a time, so two files are compared by their hashes.
  std::size_t hash_of_start(const Member& member, std::uint64_t size) const {
    const std::unique_ptr<Decoded> content = opener_.open_quietly(*member.file);
    std::size_t hash = 0;
    while (size > 0) {
      const std::string_view block =
          content->input().peek(static_cast<std::size_t>(std::min<std::uint64_t>(size, kPeekSize)));
      if (block.empty()) break;
      hash = hash * 31 + std::hash<std::string_view>()(block);
      content->input().consume(block.size());
      size -= block.size();
    }
    return hash;
  }

  const Opener& opener_;
  const TextSettings& settings_;
};

// A copy may be shorter, as when it is still being compressed. Names tell of it, or equal openings.
void take_out_copies(std::vector<Member>& members, const SetSurvey& survey, OrderedSet& ordered) {
  std::vector<Member> kept;
  std::map<std::size_t, std::size_t> by_opening;
  std::map<std::string_view, std::size_t> by_name;
  for (Member& member : members) {
    const std::size_t like_named =
        by_name.try_emplace(without_compression(member.file->path.view()), kept.size())
            .first->second;
    const std::size_t twin =
        std::min(like_named, by_opening.try_emplace(member.opening, kept.size()).first->second);
    if (twin < kept.size()) {
      Member& first = kept[twin];
      survey.read_through(first);
      survey.read_through(member);
      const bool is_longer = member.size > first.size;
      if (is_longer ? survey.starts_with_all_of(member, first)
                    : survey.starts_with_all_of(first, member)) {
        if (is_longer) std::swap(first, member);
        first.extent.live |= member.extent.live;
        ordered.copies.push_back({member.file, first.file});
        // What was entered for it must not point at the next file to be kept.
        std::erase_if(by_name, [&](const auto& entry) { return entry.second == kept.size(); });
        std::erase_if(by_opening, [&](const auto& entry) { return entry.second == kept.size(); });
        continue;
      }
    }
    kept.push_back(member);
  }
  members = std::move(kept);
}

std::vector<Extent> extents_of(const std::vector<Member>& members) {
  std::vector<Extent> extents;
  extents.reserve(members.size());
  for (const Member& member : members) extents.push_back(member.extent);
  return extents;
}

}  // namespace

OrderedSet order_rotated_set(const Source& set, const Opener& opener,
                             const TextSettings& settings) {
  const SetSurvey survey(opener, settings);
  OrderedSet ordered;
  std::vector<Member> members;
  for (const InputFile& file : set.files) {
    const std::optional<Member> member = survey.look_at(file);
    member ? members.push_back(*member) : ordered.others.push_back(&file);
  }
  take_out_copies(members, survey, ordered);
  if (members.size() > 1 && !ordered_by_start(extents_of(members))) {
    for (Member& member : members) survey.read_through(member);
  }

  // Names alone made this a set only if some file has a number.
  bool is_set = std::ranges::any_of(members, [](const Member& member) {
    return rotated_name(member.file->path.view()).numbered;
  });
  Member* previous = nullptr;
  for (const std::size_t index : oldest_first(extents_of(members))) {
    Member& member = members[index];
    const Extent::Point& start = member.extent.first;
    bool is_other_process =
        previous != nullptr && are_of_different_processes(previous->extent.last, start);
    if (is_other_process) {
      survey.read_through(*previous);
      const Extent::Point& end = previous->extent.last;
      is_other_process = are_of_different_processes(end, start);
      is_set &= !(is_other_process && end.wall && start.wall &&
                  *start.wall + std::chrono::seconds(1) < *end.wall);
    }
    ordered.logs.push_back({member.file, is_other_process});
    previous = &member;
  }
  if (!is_set) {
    ordered.logs.clear();
    for (const Member& member : members) ordered.others.push_back(member.file);
    sort_stably(ordered.others);  // they point into one vector, so this is the order of the set
  }
  return ordered;
}

bool PipedSets::read(const InputFile& member, Decoded& content) {
  std::optional<Extent> extent =
      is_text(content, settings_.only) ? peek_extent(content, settings_) : std::nullopt;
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
  if (!is_first && are_of_different_processes(set->latest.last, extent->first)) set->log.finish();
  set->latest = *extent;
  set->reading.set_file(
      member.path, !is_first && skips_a_number(set->reading.file().view(), member.path.view()));
  set->log.read(content.input());
  return true;
}

void PipedSets::finish() {
  for (const auto& [base, set] : sets_) {
    if (set) set->log.finish();
  }
}

}  // namespace gcconv
