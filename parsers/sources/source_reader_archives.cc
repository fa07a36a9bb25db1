// The part of SourceReader that reads zip and tar files like folders, without unpacking them.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "parsers/io/archive.h"
#include "parsers/sources/source_reader.h"
#include "parsers/text/log_reader.h"

namespace gcconv {
namespace {

constexpr std::size_t kMaxMembers = 1'000'000;

// Lends out a source that someone else owns.
class Borrowed final : public ByteSource {
 public:
  explicit Borrowed(ByteSource& source) : source_(source) {}
  std::size_t read(std::span<char> into) override { return source_.read(into); }

 private:
  ByteSource& source_;
};

// Gives the members of an archive in any order, by starting over when it must go back.
class MemberCursor {
 public:
  using Open = std::function<std::unique_ptr<Decoded>()>;
  MemberCursor(Open open, OnDamage on_damage)
      : open_(std::move(open)), on_damage_(std::move(on_damage)) {}

  // The source is valid until the next call.
  std::unique_ptr<ByteSource> member(std::size_t index) {
    if (!archive_ || index < next_) {
      archive_.reset();
      content_.reset();
      content_ = open_();
      archive_ = std::make_unique<Archive>(content_->input(), Archive::Kind::kMembers, on_damage_);
      next_ = 0;
    }
    for (; next_ <= index; ++next_) {
      if (!archive_->next()) throw InputError("the archive changed while it was being read");
    }
    return std::make_unique<Borrowed>(*archive_);
  }

 private:
  Open open_;
  OnDamage on_damage_;
  std::unique_ptr<Decoded> content_;
  std::unique_ptr<Archive> archive_;
  std::size_t next_ = 0;
};

Name member_path(const InputFile& archive, std::string_view name) {
  if (name.starts_with("./")) name.remove_prefix(2);
  if (name.starts_with('/')) name.remove_prefix(1);
  return Name::intern(fmt::format("{}/{}", archive.path.view(), name));
}

void check_member_count(std::size_t count) {
  if (count == kMaxMembers) {
    throw InputError(fmt::format("the archive has more than {} members", kMaxMembers));
  }
}

}  // namespace

void SourceReader::read_archive(const InputFile& file, Decoded& content) {
  OpenArchive archive{.depth = archive_ == nullptr ? 1 : archive_->depth + 1};
  if (archive.depth > kMaxArchiveDepth) {
    throw InputError(fmt::format("archives are nested more than {} deep; unpack the outer ones",
                                 kMaxArchiveDepth));
  }
  const Count read_before = files_read_;
  OpenArchive* const outer = std::exchange(archive_, &archive);
  read_then_finish(
      [&] {
        file.rereadable ? read_members_in_any_order(file, content)
                        : read_members_as_they_come(file, content);
      },
      [&] { archive_ = outer; });
  if (files_read_ == read_before && archive.most_telling < archive.skipped.size()) {
    const Diagnostic& reason = archive.skipped[archive.most_telling];
    throw NotGcData(fmt::format(
        "{}: {}", reason.where.file.view().substr(file.path.view().size() + 1), reason.message));
  }
  if (files_read_ == read_before) throw NotGcData("no member of the archive holds GC data");
  // PerfView packs symbols and its own log beside a trace.
  if (archive.holds_etl) return;
  for (Diagnostic& member : archive.skipped) {
    diagnostics_.report(Problem::kSkipped, member.where, std::move(member.message));
  }
}

void SourceReader::read_members_in_any_order(const InputFile& file, Decoded& content) {
  MemberCursor cursor([&] { return open(file, true); }, damage_in(file.path, false));
  std::vector<InputFile> members;
  {
    Archive listing(content.input(), Archive::Kind::kMembers, damage_in(file.path, false));
    for (std::size_t index = 0; const std::optional<std::string> name = listing.next(); ++index) {
      check_member_count(index);
      if (!settings_.admits(file.path.view(), *name)) continue;
      members.push_back({.path = member_path(file, *name),
                         .open_member = [&cursor, index] { return cursor.member(index); },
                         .named = false});
    }
  }
  for (const Source& source : group_into_sources(std::move(members))) read(source);
}

// A pipe cannot be read twice, so the files of a rotated set are joined only if they come in order.
void SourceReader::read_members_as_they_come(const InputFile& file, Decoded& content) {
  struct Set {
    Set(Name name, Destination& destination, Diagnostics& diagnostics, std::optional<Format> format)
        : reading(name, destination, diagnostics), log(reading, format) {}
    Reading reading;
    hotspot::LogReader log;
    hotspot::Extent latest;
    bool in_order = true;
  };
  std::map<std::string_view, std::unique_ptr<Set>> sets;  // null once a file of it was read alone

  const auto read_member = [&](const InputFile& member) {
    const std::unique_ptr<Decoded> data = open(member);
    const RotatedName name = rotated_name(member.path.view());
    std::optional<hotspot::Extent> extent = peek_extent(*data);
    if (!extent) return read_decoded(member, *data);
    extent->live = name.live;

    const auto [entry, is_first] = sets.try_emplace(name.base);
    std::unique_ptr<Set>& set = entry->second;
    if (is_first && name.numbered) {
      set = std::make_unique<Set>(Name::intern(name.base), destination_, diagnostics_,
                                  settings_.format);
    } else if (!set || !set->in_order || !hotspot::starts_after(*extent, set->latest)) {
      if (set) set->in_order = false;
      if (!is_first) {
        diagnostics_.report(
            Problem::kNotice, {.file = file.path},
            "a rotated set in this piped archive is out of order, so its files are reported "
            "separately; name the archive as a file to join them");
      }
      return read_decoded(member, *data);
    }
    set->latest = *extent;
    set->reading.set_file(member.path);
    set->log.read(data->input());
    ++files_read_;
  };

  Archive archive(content.input(), Archive::Kind::kMembers, damage_in(file.path, false));
  const auto read_all = [&] {
    for (std::size_t index = 0; const std::optional<std::string> name = archive.next(); ++index) {
      check_member_count(index);
      if (!settings_.admits(file.path.view(), *name)) continue;
      const InputFile member{.path = member_path(file, *name),
                             .open_member = [&] { return std::make_unique<Borrowed>(archive); },
                             .rereadable = false,
                             .named = false};
      guarded(member, [&] { read_member(member); });
    }
  };
  read_then_finish(read_all, [&] {
    for (const auto& [base, set] : sets) {
      if (set) set->log.finish();
    }
  });
}

}  // namespace gcconv
