#include "parsers/sources/archive_members.h"

#include <fmt/format.h>

#include <utility>

#include "parsers/io/archive.h"

namespace gcconv {
namespace {

constexpr std::size_t kMaxArchiveMembers = 1'000'000;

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

// Calls `take` with the path and the index of each member that is to be read, while `listing` is at
// it.
void list_members(const InputFile& archive, Archive& listing, const AdmitsMember& admits,
                  const std::function<void(Name, std::size_t)>& take) {
  for (std::size_t index = 0; const std::optional<std::string> name = listing.next(); ++index) {
    if (index == kMaxArchiveMembers)
      throw InputError(fmt::format("the archive has more than {} members", kMaxArchiveMembers));
    if (admits(archive.path.view(), *name)) take(member_path(archive, *name), index);
  }
}

}  // namespace

void with_all_members(const InputFile& archive, Decoded& content, const Opener& opener,
                      const AdmitsMember& admits,
                      const std::function<void(std::vector<InputFile>)>& take) {
  MemberCursor cursor([&] { return opener.open_quietly(archive); }, opener.damage_in(archive.path));
  std::vector<InputFile> members;
  Archive listing(content.input(), Archive::Kind::kMembers, opener.damage_in(archive.path));
  list_members(archive, listing, admits, [&](Name path, std::size_t index) {
    members.push_back({.path = path,
                       .open_member = [&cursor, index] { return cursor.member(index); },
                       .named = false});
  });
  take(std::move(members));
}

void for_each_member(const InputFile& archive, Decoded& content, const Opener& opener,
                     const AdmitsMember& admits,
                     const std::function<void(const InputFile&)>& take) {
  Archive listing(content.input(), Archive::Kind::kMembers, opener.damage_in(archive.path));
  list_members(archive, listing, admits, [&](Name path, std::size_t /*index*/) {
    take({.path = path,
          .open_member = [&] { return std::make_unique<Borrowed>(listing); },
          .rereadable = false,
          .named = false});
  });
}

}  // namespace gcconv
