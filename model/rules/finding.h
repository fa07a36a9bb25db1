// What a rule comes to: found, cleared or not decided, each with its measurements.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/analysis/pauses/blame.h"
#include "model/records/flag.h"
#include "model/records/profile.h"
#include "model/rules/rule_id.h"

namespace gcconv {

enum class Severity : std::uint8_t { kNote, kWarning, kCritical };
template <>
inline constexpr auto kWords<Severity> = words("note", "warning", "critical");

struct Measurement {
  std::string_view name;  // ends in its unit
  double value = 0;
  // The gravest threshold that it passed, or else the first that it did not.
  std::optional<Threshold> limit;
};
using Measurements = std::vector<Measurement>;

struct Advice {
  std::string text;
  Flags flags;  // to be added after those that the run had
};

struct Finding {
  Severity severity = Severity::kWarning;
  std::string message;
  Occasion worst;  // the event to look at
  Count count = 1;

  // What decides its causes and effects.
  std::optional<Period> period;    // empty for a state, which holds all through the run
  std::optional<Occasion> extent;  // what a cause must account for, if that is more than `worst`
  bool can_be_a_cause = true;      // false for a remark on something that did no harm
  bool will_run_out = false;       // of memory, if it goes on
  Blame blame = Blame::kOwnWork;   // of most of the pauses that it is about
  std::optional<LongPause> pause;  // the one that it is about, if any
  // Other findings that account for a part of it, with how severe that part is.
  std::vector<std::pair<RuleId, Severity>> partly_due_to;

  // Set by diagnose().
  RuleId rule{};
  Measurements evidence;
  std::optional<Period> rise;  // of the memory that it is about, if any
  Advice advice;
  std::optional<RuleId> direct_cause;
  std::optional<RuleId> caused_by;  // the finding at the root of its causes, which has none itself
};

struct Cleared {
  RuleId rule{};
  Measurements evidence;
};

struct Undecided {
  Lack lack = Lack::kPauses;
  std::optional<std::string_view> remedy;  // in place of the profile's for that lack
  RuleId rule{};
  Measurements evidence;
};

using Judgement = std::variant<Cleared, Finding, Undecided>;

struct Diagnosis {
  // Causes, the most severe first, each followed by what it explains. A cause is as severe as the
  // worst of those.
  std::vector<Finding> findings;
  std::vector<Cleared> cleared;
  std::vector<Undecided> undecided;
  // Whether the input lacks records that could have held a finding, or a graver one.
  bool may_hide_findings = false;

  // What it costs the program, as far as is known, for ranking runs; see need.h.
  double time_lost_pct = 0;
  Nanos longest_pause{};

  // Whether having no finding is good news.
  bool rules_some_out() const { return !may_hide_findings && !cleared.empty(); }
};

template <typename Record>
Finding finding_on(const Occurrences<Record>& seen, Severity severity, std::string message) {
  return {severity, std::move(message), occasion_of(seen.worst), seen.count, seen.period};
}

}  // namespace gcconv
