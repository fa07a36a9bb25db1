#include "parsers/text/exports/field_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "model/time/dates.h"
#include "parsers/sources/source.h"
#include "parsers/text/cursor.h"
#include "parsers/text/repair/paste.h"
#include "parsers/text/stream/senders.h"

namespace gcconv {
namespace {

// What senders are called, the most telling first.
constexpr auto kSenderWords =
    words("pod", "container", "logstream", "task", "instance", "host", "hostname", "node",
          "computer", "service", "app", "application", "job", "unit", "identifier", "program",
          "namespace", "source", "file", "filename");
// These only say which property of the word before them a field has: "pod.name", "container_id".
constexpr auto kPropertyWords = words("name", "id", "uid", "ip", "path", "full", "keyword", "0");
constexpr auto kTimeWords = words("time", "timestamp", "date", "datetime", "ts");
// Times other than that at which the line was written.
constexpr auto kOtherTimeWords = words("ingestion", "ingested", "indextime", "received", "receive",
                                       "observed", "created", "creation", "start", "monotonic");

// "kubernetes.podName" gives "kubernetes", "pod" and "name".
std::vector<std::string> words_in_name(std::string_view name) {
  std::vector<std::string> found(1);
  char previous = '\0';
  for (const char c : name) {
    const bool is_part = is_letter(c) || is_digit(c);
    if ((!is_part || (is_upper(c) && is_lower(previous))) && !found.back().empty())
      found.emplace_back();
    if (is_part) found.back() += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    previous = c;
  }
  if (found.size() > 1 && found.back().empty()) found.pop_back();
  return found;
}

bool is_among(std::string_view word, std::span<const std::string_view> list) {
  return std::find(list.begin(), list.end(), word) != list.end();
}

bool has_any_word(const std::vector<std::string>& name, std::span<const std::string_view> list) {
  return std::ranges::any_of(name, [&](const std::string& word) { return is_among(word, list); });
}

bool may_hold_secret(std::string_view name) {
  constexpr auto kParts = words("arg", "auth", "cmd", "command", "cookie", "cred", "env", "key",
                                "pass", "pwd", "secret", "session", "token", "uri", "url");
  return std::ranges::any_of(words_in_name(name), [&](const std::string& word) {
    return std::ranges::any_of(kParts, [&](std::string_view part) {
      return word.starts_with(part) || word.ends_with(part);
    });
  });
}

// The user may leave out the names of the objects around a field.
bool is_named(std::string_view name, const std::string& wanted) {
  return !wanted.empty() && (name == wanted || name.ends_with("." + wanted));
}

// Nothing is known of such a field but that it differs between senders, so it may well be a secret.
void add_found_sender(ExportEntry& entry, const HeldField& field) {
  constexpr std::size_t kLongestShown = 24;  // which is shorter than most keys and tokens
  entry.sender += field.value + "\n";
  if (field.value.size() <= kLongestShown && is_fit_for_label(field.value) &&
      !may_hold_secret(field.name)) {
    entry.label = field.value;
  }
}

}  // namespace

LineTime time_in_field(std::string_view value) {
  std::optional<WrittenDate> date = scan_epoch_time(value);

  if (!date) date = scan_written_date(value);
  const bool is_time = date && date->parts == WrittenDate::Parts::kAll &&
                       date->resolution <= std::chrono::seconds(1) &&
                       (date->length == value.size() || value[date->length] == ' ');
  return is_time ? LineTime{.wall = date->time, .zone = date->zone} : LineTime();
}

FieldRoles::Meaning FieldRoles::judge_name(const std::string& name) const {
  const auto is_this = [&](const std::string& wanted) { return is_named(name, wanted); };
  if (is_this(named_.text)) return {Role::kText};
  if (is_this(named_.time)) return {Role::kTime};
  if (std::ranges::any_of(named_.sender, is_this)) return {Role::kSender, 0, may_hold_secret(name)};

  std::vector<std::string> parts = words_in_name(name);
  if (name == "_p" || parts.back() == "logtag") return {Role::kPartMark};
  if (has_any_word(parts, words("partial"))) {
    return {parts.back() == "last"      ? Role::kLastPartMark
            : parts.back() == "message" ? Role::kPartMark
                                        : Role::kNone};
  }
  if (parts.back() == "log" || parts.back() == "message") return {Role::kUsualText};
  if (!named_.sender.empty()) return {};
  if (parts.back() == "pid" || parts.back() == "procid") return {Role::kPid};

  const bool is_opaque = parts.back() == "id" || parts.back() == "uid" || parts.back() == "full";
  while (parts.size() > 1 && is_among(parts.back(), kPropertyWords)) parts.pop_back();
  if (parts.size() > 1 && parts.back() == "stream" && parts[parts.size() - 2] == "log")
    parts.back() = "logstream";
  const auto word = std::find(kSenderWords.begin(), kSenderWords.end(), parts.back());
  if (word == kSenderWords.end()) return {};
  return {Role::kSender, static_cast<int>(word - kSenderWords.begin()) * 2 + (is_opaque ? 1 : 0)};
}

FieldRoles::Meaning& FieldRoles::meaning_of(const std::string& name) {
  constexpr std::size_t kMaxNames = 20000;
  if (const auto known = meanings_.find(name); known != meanings_.end()) return known->second;
  return (meanings_.size() < kMaxNames ? meanings_[name] : unlisted_) = judge_name(name);
}

const HeldField* FieldRoles::find_text(std::span<const HeldField> own, bool guess) {
  const HeldField* usual = nullptr;
  for (const HeldField& field : own) {
    const Role role = meaning_of(field.name).role;
    found_text_ |= role == Role::kText;
    if (role == Role::kText) return &field;
    if (role == Role::kUsualText && usual == nullptr) usual = &field;
  }
  if (!named_.text.empty()) return nullptr;
  for (const HeldField& field : own) {
    std::string store;
    const std::string_view value =
        looks_pasted(field.value) ? undo_paste(field.value, store) : field.value;
    // A log may open with the runtime's flags, but so does a setting in many a configuration file.
    if (!contains(value, " ") || value.starts_with('-') || !probe_.recognises(value)) continue;
    found_text_ = true;
    guessed_text_ = meaning_of(field.name).role != Role::kUsualText;
    meaning_of(field.name) = {Role::kText};
    return &field;
  }
  return guess && !found_text_ ? usual : nullptr;
}

// One that is named for a time is best, and then a date. A store stamps an entry again when it
// takes it in, so among equals the earliest is the line's.
void FieldRoles::choose_time_field(std::span<const HeldField> fields) {
  const HeldField* best = nullptr;
  std::tuple<bool, bool, std::ptrdiff_t, bool, Nanos> least;
  for (const HeldField& field : fields) {
    const LineTime time = time_in_field(field.value);
    if (!time.known() || meaning_of(field.name).role == Role::kText) continue;
    const std::vector<std::string> parts = words_in_name(field.name);
    const std::tuple rank(has_any_word(parts, kOtherTimeWords), !has_any_word(parts, kTimeWords),
                          std::ranges::count(field.name, '.'), !time.zone.known(), *time.reading());
    if (best != nullptr && rank >= least) continue;
    best = &field;
    least = rank;
  }
  found_time_ = best != nullptr;
  if (found_time_) meaning_of(best->name) = {Role::kTime};
}

bool FieldRoles::fill(ExportEntry& entry, std::span<const HeldField> fields, std::size_t own,
                      bool guess, bool keep_unexplained) {
  const HeldField* text = find_text(fields.subspan(own), guess);
  if (text == nullptr) return false;
  if (!found_time_ && named_.time.empty()) choose_time_field(fields);

  entry = {.text = text->value};
  int label_rank = std::numeric_limits<int>::max();
  bool is_last_part = false;
  const HeldField* found_sender = nullptr;
  for (const HeldField& field : fields) {
    const auto [role, rank, is_secret] = meaning_of(field.name);
    if (field.value == "stdout" || field.value == "stderr") {
      entry.names_stream = true;
      entry.from_stderr = field.value == "stderr";
    } else if (role == Role::kTime) {
      entry.time = time_in_field(field.value);
    } else if (Count pid = 0; role == Role::kPid && Cursor(field.value).integer(pid)) {
      entry.pid = pid;
    } else if (role == Role::kSender && !field.value.empty()) {
      // The files of one rotated set are one sender's.
      const std::string_view value =
          field.value.starts_with('/') ? rotated_name(field.value).base : field.value;
      entry.sender.append(value).append("\n");
      // Docker's names start with a slash.
      const std::string_view label = value.substr(value.rfind('/') == 0 ? 1 : 0);
      if (!is_secret && is_fit_for_label(label) &&
          rank < std::exchange(label_rank, std::min(rank, label_rank)))
        entry.label = label;
    } else if (role == Role::kFoundSender) {
      found_sender = &field;
    } else if (role == Role::kPartMark) {
      entry.is_part = field.value == "P" || field.value == "true";
    } else if (role == Role::kLastPartMark) {
      is_last_part = field.value == "true";
    } else if (keep_unexplained && &field != text) {
      entry.unexplained.push_back(field);
    }
  }
  if (found_sender != nullptr) add_found_sender(entry, *found_sender);
  if (is_last_part) entry.is_part = false;
  // Beside a pod or a container, the pid is that of the daemon which logs for it.
  constexpr int kRanksOfContainers = 4;
  if (label_rank < kRanksOfContainers) entry.pid.reset();
  return true;
}

void FieldRoles::add_sender_field(const std::string& name) {
  meaning_of(name) = {Role::kFoundSender};
}

void FieldRoles::name_sender(ExportEntry& entry, const std::string& name) {
  const auto field = std::ranges::find(entry.unexplained, name, &HeldField::name);
  if (field != entry.unexplained.end()) add_found_sender(entry, *field);
}

std::string FieldRoles::complaint() const {
  std::vector<std::string> wanted = named_.sender;
  wanted.insert(wanted.end(), {named_.time, named_.text});
  for (const std::string& name : wanted) {
    if (name.empty() || meanings_.empty() || std::ranges::any_of(meanings_, [&](const auto& known) {
          return is_named(known.first, name);
        }))
      continue;
    constexpr std::size_t kMostListed = 20;
    std::set<std::string_view> sorted;
    for (const auto& [known, meaning] : meanings_) sorted.insert(known);
    std::string list;
    std::size_t listed = 0;
    for (const std::string_view known : sorted) {
      if (listed++ < kMostListed) list.append(list.empty() ? "" : ", ").append(known);
    }
    return fmt::format("no entry has the field '{}'; there are {}", name, list);
  }
  return {};
}

}  // namespace gcconv
