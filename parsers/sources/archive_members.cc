#include "parsers/sources/archive_members.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "model/records/sorting.h"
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

// Gives the members of an archive in any order. An archive can only be read forwards, so going back
// means starting over, and doing that for each of many rotated files would take quadratic time. So
// once it has had to start over several times, it uses a pass to keep in memory the members that
// are likely to be wanted next.
class MemberStore {
 public:
  MemberStore(const InputFile& archive, const Opener& opener)
      : archive_(archive), opener_(opener) {}

  // `index` is the member's place in the archive. Returns the number by which to open it.
  std::size_t add(Name path, std::size_t index) {
    members_.push_back({.path = path, .index = index});
    return members_.size() - 1;
  }

  // The source is valid until the next call.
  std::unique_ptr<ByteSource> open(std::size_t number) {
    Member& member = members_[number];
    being_read_ = nullptr;
    if (!member.content && member.can_be_kept && must_start_over_for(member) &&
        restarts_before_keeping_ == 0) {
      keep_members_near(member);
      // Members that were not kept may be wanted in the archive's order, which takes one pass.
      restarts_before_keeping_ = 1;
    }
    ++member.times_opened;
    if (member.content) return std::make_unique<MemorySource>(*member.content);

    if (must_start_over_for(member)) {
      start_over();
      if (restarts_before_keeping_ > 0) --restarts_before_keeping_;
    }
    if (!advance_to(member)) throw InputError("the archive changed while it was being read");
    being_read_ = &member;
    return std::make_unique<Borrowed>(*reader_);
  }

 private:
  static constexpr std::size_t kMaxKeptBytes = 128 * kMiB;
  static constexpr std::size_t kMaxKeptMember = 32 * kMiB;
  // The JVM's default set of six files is read without keeping any.
  static constexpr int kFreeRestarts = 8;

  struct Member {
    Name path;
    std::size_t index = 0;
    std::size_t set = 0;   // the index of the first member of its rotated set
    std::size_t rank = 0;  // its place when sorted by set, and then by the number in its name
    int times_opened = 0;
    bool can_be_kept = true;  // false once it proved too large, or damaged
    bool damage_reported = false;
    std::optional<std::string> content;
  };
  // The lower, the sooner a member is expected to be opened. No two members have the same.
  using Wait = std::tuple<bool, std::size_t, std::size_t>;

  bool must_start_over_for(const Member& member) const {
    return !reader_ || reader_->failed() || member.index < next_index_;
  }

  void start_over() {
    reader_.reset();
    content_.reset();
    content_ = opener_.open_quietly(archive_);
    reader_ = std::make_unique<Archive>(
        content_->input(), Archive::Kind::kMembers,
        [this](Problem problem, std::string message) { on_damage(problem, std::move(message)); });
    next_index_ = 0;
  }

  bool advance_to(const Member& member) {
    for (; next_index_ <= member.index; ++next_index_) {
      if (!reader_->next()) return false;
    }
    return true;
  }

  // Damage between members was reported when the archive was listed.
  void on_damage(Problem problem, std::string message) {
    met_damage_ = true;
    if (being_read_ == nullptr || std::exchange(being_read_->damage_reported, true)) return;
    opener_.damage_in(being_read_->path)(problem, std::move(message));
  }

  // Sets are read in the order of their first members, and the files of one by age, which follows
  // their numbers up or down.
  void rank_members() {
    std::map<std::string_view, std::size_t> sets;
    std::vector<Member*> sorted;
    for (Member& member : members_) {
      const std::string_view base = rotated_name(member.path.view()).base;
      member.set = sets.try_emplace(base, member.index).first->second;
      sorted.push_back(&member);
    }
    sort_stably(sorted, {}, [](const Member* member) {
      // "gc.log.2" comes before "gc.log.10".
      return std::tuple(member->set, member->path.view().size(), member->path.view());
    });
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) sorted[rank]->rank = rank;
  }

  // The files of a set are opened in rounds: first to put them in order, and then to read them.
  static Wait wait_for(const Member& member, const Member& wanted) {
    const bool had_its_turn = member.set < wanted.set || member.times_opened > wanted.times_opened;
    const std::size_t distance =
        std::max(member.rank, wanted.rank) - std::min(member.rank, wanted.rank);
    return {had_its_turn, distance, member.rank};
  }

  // Sizes are not always known in advance, so it keeps what comes, and drops the furthest as it
  // goes.
  void keep_members_near(const Member& wanted) {
    if (!std::exchange(ranked_, true)) rank_members();
    for (Member& member : members_) member.content.reset();
    start_over();
    std::map<Wait, Member*> kept;
    std::size_t kept_bytes = 0;
    std::optional<Wait> last_dropped;
    for (Member& member : members_) {
      const Wait wait = wait_for(member, wanted);
      if (!member.can_be_kept || (last_dropped && wait > *last_dropped)) continue;
      if (!advance_to(member)) return;
      member.content = read_whole_member();
      member.can_be_kept = member.content.has_value();
      if (!member.content) continue;
      kept.emplace(wait, &member);
      kept_bytes += member.content->size();
      while (kept_bytes > kMaxKeptBytes) {
        const auto furthest = kept.extract(std::prev(kept.end()));
        kept_bytes -= furthest.mapped()->content->size();
        furthest.mapped()->content.reset();
        last_dropped = furthest.key();
      }
    }
  }

  // Nothing if it is too large, or damaged. Its damage is then reported when it is opened.
  std::optional<std::string> read_whole_member() {
    met_damage_ = false;
    constexpr std::size_t kBlock = 32 * kKiB;
    std::size_t size = 0;
    for (std::size_t added = 1; added > 0; size += added) {
      if (size > kMaxKeptMember) return std::nullopt;
      if (scratch_.size() < size + kBlock) scratch_.resize(size + kBlock);
      added = reader_->read({scratch_.data() + size, kBlock});
    }
    if (met_damage_) return std::nullopt;
    return scratch_.substr(0, size);
  }

  const InputFile& archive_;
  const Opener& opener_;
  std::vector<Member> members_;  // those that are to be read, in the archive's order
  std::unique_ptr<Decoded> content_;
  std::unique_ptr<Archive> reader_;
  std::size_t next_index_ = 0;    // of the member that `reader_` comes to next
  Member* being_read_ = nullptr;  // straight from `reader_`
  int restarts_before_keeping_ = kFreeRestarts;
  bool ranked_ = false;
  bool met_damage_ = false;
  std::string scratch_;  // so that what is kept takes no more than its size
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
  MemberStore store(archive, opener);
  std::vector<InputFile> members;
  Archive listing(content.input(), Archive::Kind::kMembers, opener.damage_in(archive.path));
  list_members(archive, listing, admits, [&](Name path, std::size_t index) {
    const std::size_t number = store.add(path, index);
    members.push_back({.path = path,
                       .open_member = [&store, number] { return store.open(number); },
                       .named = false});
  });
  take(std::move(members));
}

void for_each_member(const InputFile& archive, Decoded& content, const Opener& opener,
                     const AdmitsMember& admits,
                     const std::function<void(const InputFile&)>& take) {
  Name being_read = archive.path;
  Archive listing(content.input(), Archive::Kind::kMembers,
                  [&](Problem problem, std::string message) {
                    opener.damage_in(being_read)(problem, std::move(message));
                  });
  list_members(archive, listing, admits, [&](Name path, std::size_t /*index*/) {
    being_read = path;
    take({.path = path,
          .open_member = [&] { return std::make_unique<Borrowed>(listing); },
          .rereadable = false,
          .named = false});
    being_read = archive.path;
  });
}

}  // namespace gcconv
