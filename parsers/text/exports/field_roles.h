// Works out which fields of an export hold the program's line, its sender and its time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/text/exports/entry_fields.h"
#include "parsers/text/stream/probe.h"
#include "parsers/text/text_settings.h"

namespace gcconv {

struct ExportEntry {
  std::string text;    // one line or several
  std::string sender;  // all that tells who wrote it; empty if nothing does
  std::string label;   // the part of that which people know the sender by
  std::optional<Count> pid;
  LineTime time;
  Count line = 0;
  bool names_stream = false;  // it says that it is from standard output or standard error
  bool from_stderr = false;
  std::optional<bool> is_part;         // where it says whether more of its line follows
  std::vector<HeldField> unexplained;  // the fields with no role, if they were asked for
};

// A date, or seconds, milliseconds, microseconds or nanoseconds since 1970. Otherwise unknown.
LineTime time_in_field(std::string_view value);

// The text is in the field that a line parser first takes for GC output. The time is in the field
// that has one. The sender is in the fields that are named for a pod, a host and the like, and in
// any that find_sender_field() finds to keep processes apart.
class FieldRoles {
 public:
  explicit FieldRoles(const TextSettings& settings)
      : named_(settings.fields), probe_(settings.only) {}

  // False if no field from `own` on holds a program's output. With `guess`, one named "log" or
  // "message" is taken for that until GC output has shown in some field.
  bool fill(ExportEntry& entry, std::span<const HeldField> fields, std::size_t own, bool guess,
            bool keep_unexplained);

  bool has_found_text() const { return found_text_; }
  // Whether only its content, and not its name, showed which field that is.
  bool has_guessed_text() const { return guessed_text_; }
  // From now on the field `name` names the sender too. name_sender() applies that to an entry that
  // was filled before.
  void add_sender_field(const std::string& name);
  static void name_sender(ExportEntry& entry, const std::string& name);
  // Says what is wrong, if --field named one that no entry had. Otherwise empty.
  std::string complaint() const;

 private:
  enum class Role : std::uint8_t {
    kNone,
    kText,
    kUsualText,
    kTime,
    kSender,
    kFoundSender,
    kPid,
    kPartMark,
    kLastPartMark
  };
  struct Meaning {
    Role role = Role::kNone;
    int rank = 0;            // of a sender field as a label; the least is best
    bool is_secret = false;  // so it is never a label
  };

  Meaning& meaning_of(const std::string& name);
  Meaning judge_name(const std::string& name) const;
  const HeldField* find_text(std::span<const HeldField> own, bool guess);
  void choose_time_field(std::span<const HeldField> fields);

  const FieldNames& named_;
  Probe probe_;
  std::unordered_map<std::string, Meaning> meanings_;
  Meaning unlisted_;  // for names past the limit of that map
  bool found_text_ = false;
  bool guessed_text_ = false;
  bool found_time_ = false;
};

}  // namespace gcconv
