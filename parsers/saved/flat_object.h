// A JSON object of scalars, and the visitor that fills a record's fields from it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/registry/fields.h"
#include "parsers/reading.h"

namespace gcconv::saved {

class FlatObject {
 public:
  // Numbers are kept as text, because a double cannot hold a long uptime to the nanosecond.
  struct Member {
    std::string_view key;
    std::string_view text;
    bool is_string = false;
    bool asked_for = false;
  };

  explicit FlatObject(Reading& reading);
  ~FlatObject();

  // False if `text` is not an object. BufferedInput::kPadding bytes after it must be readable.
  // Members that are null or not scalars are left out.
  bool parse(std::string_view text);
  const std::vector<Member>& members() const { return members_; }

  // Whether every member that was asked for since parse() could be read.
  bool intact() const { return intact_; }

  // Such as "the collector 'X'", if the object has a key that was not asked for, or a name that
  // this release does not know. The field is then unknown.
  std::string unknown_name() const;
  // Whether that name is the very kind of a sample, a marker or the like, which cannot do without.
  bool is_of_unknown_kind() const { return unknown_kind_; }

  // Leaves `field` alone if there is no such member.
  template <typename Field>
  void operator()(std::string_view key, Field& field) {
    if (const Member* member = find(key)) intact_ &= convert(*member, field);
  }
  // The table that symbols and stacks go into from now on.
  void use_table(StackTable& table) { table_ = &table; }
  void seconds(std::string_view key, std::optional<Nanos>& span);
  void date(std::string_view key, Stamp& stamp);
  void derived(std::string_view key, const Value& /*value*/) { find(key); }

  template <typename Group>
  void group(std::optional<Group>& fields, const auto& visit) {
    Group read;
    const std::size_t found_before = found_;
    visit(read);
    if (found_ != found_before) fields = read;
  }

 private:
  struct Parser;

  const Member* find(std::string_view key);

  bool convert(const Member& member, Name& name);
  bool convert(const Member& member, Symbol& symbol);
  bool convert(const Member& member, Stack& stack);
  // Valid until the next parse().
  static bool convert(const Member& member, std::string_view& text);
  static bool convert(const Member& member, std::string& text);
  static bool convert(const Member& member, std::int64_t& number);
  static bool convert(const Member& member, int& number);
  static bool convert(const Member& member, double& number);
  static bool convert(const Member& member, bool& flag);
  static bool convert(const Member& member, Nanos& span);
  static bool convert(const Member& member, Zone& zone);

  bool convert(const Member& member, SampleKind& kind);
  bool convert(const Member& member, Format& format);
  bool convert(const Member& member, Collector& collector);
  bool convert(const Member& member, const RuntimeProfile*& runtime);
  template <typename Enum>
    requires std::is_enum_v<Enum>
  bool convert(const Member& member, Enum& value) {
    const std::optional<Enum> known = enum_for<Enum>(member.text);
    const std::optional<Enum> usable = known ? known : enum_for<Enum>("");
    if (usable) value = *usable;
    unknown_kind_ |= !usable;
    return check_name(member, known.has_value());
  }
  // An unknown name is no damage.
  bool check_name(const Member& member, bool is_known);
  template <typename T>
  bool convert(const Member& member, std::optional<T>& maybe) {
    return convert(member, maybe.emplace());
  }

  Reading& reading_;
  StackTable* table_ = nullptr;
  std::unique_ptr<Parser> parser_;
  std::vector<Member> members_;
  std::size_t next_ = 0;  // members are mostly asked for in the order they were written
  std::size_t found_ = 0;
  bool intact_ = true;
  const Member* unknown_ = nullptr;
  bool unknown_kind_ = false;
};

}  // namespace gcconv::saved
