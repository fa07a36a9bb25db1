// Diagnoses. A rule is one row of a table, in the file of its subject.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/rules/evidence.h"
#include "model/rules/flags.h"

namespace gcconv {

enum class Severity : std::uint8_t { kNote, kWarning, kCritical };
template <>
inline constexpr auto kWords<Severity> = words("note", "warning", "critical");

struct Finding {
  Severity severity = Severity::kWarning;
  std::string message;
  std::string advice;
  Event worst;  // the event to look at
  Count count = 1;
  std::string_view rule;
};

struct Undecided {
  std::string reason;  // what the input lacks, and how to get it
  std::string_view rule;
};

// All is well, or the rule is not about this runtime or collector.
struct NoFinding {};

using Judgement = std::variant<NoFinding, Finding, Undecided>;

struct Rule {
  std::string_view name;
  Judgement (*judge)(const Evidence&);
};

std::span<const Rule> stop_rules();     // how long the program stood still
std::span<const Rule> memory_rules();   // how full the heap is
std::span<const Rule> trigger_rules();  // what set collections off, and how they failed

struct Diagnosis {
  std::vector<Finding> findings;  // the most severe first
  std::vector<Undecided> undecided;
};

Diagnosis diagnose(const Evidence& evidence);
std::vector<std::string_view> rule_names();

// For the rules' own use.
Undecided lacking(std::string_view what, Detail detail, const Run& run);
// 8 for "1.8.0_472". Where the version is not logged, the least that the format allows.
int java_version(const Run& run);

template <typename Record>
Finding finding_on(const Occurrences<Record>& seen, Severity severity, std::string message,
                   std::string_view advice) {
  return {severity,
          std::move(message),
          std::string(advice),
          {seen.worst.start, seen.worst.duration, seen.worst.where},
          seen.count};
}

template <typename Record>
Nanos total_of(const Occurrences<Record>& seen) {
  return seen.total.value_or_zero().value_or(kMaxElapsed);
}

}  // namespace gcconv
