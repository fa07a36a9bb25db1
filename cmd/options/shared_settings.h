// The settings that several commands have. Each adds the options that fill it to a list.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cmd/options/option.h"
#include "emitters/table/table_shape.h"
#include "model/analysis/compare/gate.h"
#include "model/analysis/core/goal.h"
#include "model/time/time_bound.h"
#include "parsers/text/text_settings.h"

namespace gcconv {

// "a, b" gives "a" and "b".
std::vector<std::string> split_at_commas(std::string list);

enum class ColourWhen : std::uint8_t { kAuto, kAlways, kNever };
template <>
inline constexpr auto kWords<ColourWhen> = words("auto", "always", "never");

// Throws UsageError if `is_given`: "--OPTION does not go with WITH".
void refuse(bool is_given, std::string_view option, std::string_view with);

// For an option whose choices are the words of an enum.
template <typename Enum>
std::vector<std::string_view> choices_of() {
  return {kWords<Enum>.begin(), kWords<Enum>.end()};
}
template <typename Enum>
Store choice_into(Enum& choice) {
  return [&choice](const std::string& value) { choice = enum_for<Enum>(value).value(); };
}

// Every command has these.
struct OutputSettings {
  void add_options(Options& options);

  std::optional<std::string> path;
  bool quiet = false;
  ColourWhen colour = ColourWhen::kAuto;
  bool help = false;
};

struct SortOrder {
  // "pause_max_ms" or "start_s:asc". Throws UsageError.
  static SortOrder parse(const std::string& text);

  std::string column;
  bool ascending = false;
};

struct TableSettings {
  void add_format_option(Options& options);
  void add_column_options(Options& options);
  void add_ranking_options(Options& options);
  // All three.
  void add_options(Options& options);

  // Throws UsageError for --columns, --sort and --limit.
  void refuse_choice_of_rows(std::string_view with) const;

  bool for_people() const { return is_for_people(format); }
  bool ranks() const { return sort || limit; }
  std::size_t limit_or(std::size_t otherwise) const {
    return limit ? static_cast<std::size_t>(std::min<std::uint64_t>(*limit, SIZE_MAX)) : otherwise;
  }
  // Whether a command's own layout for people gives way to a plain table.
  bool wants_table() const { return !for_people() || !columns.empty() || ranks(); }

  OutputFormat format = OutputFormat::kText;
  std::vector<std::string> columns;
  bool no_header = false;
  std::optional<SortOrder> sort;
  std::optional<Count> limit;
};

// What to read, and which part of it.
struct InputSettings {
  void add_options(Options& options);
  void add_follow_option(Options& options);

  std::optional<TimeBound> since;
  std::optional<TimeBound> until;
  std::optional<TimeBound> around;
  std::optional<Nanos> window;
  std::vector<Count> pids;
  std::vector<std::string> processes;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::optional<std::string> files_from;
  Format format;  // in place of detection, where it is known
  FieldNames fields;
  Zone zone = Zone::unknown();
  std::optional<Count> jobs;
  bool strict = false;
  bool follow = false;
};

// Adds --goal and --pause-goal.
void add_goal_options(Options& options, Goal& goal);

// The inputs from before a change, those from after it, and the conditions that it must pass.
struct SideSettings {
  void add_options(Options& options);
  bool is_given() const { return !base.empty() || !candidate.empty(); }
  // Throws UsageError.
  void require_both(std::string_view command, const InputSettings& inputs) const;
  ChangeConditions all_conditions() const;

  std::vector<std::string> base;
  std::vector<std::string> candidate;
  std::vector<Condition> conditions;
};

// For a command that has no options of its own.
struct TableOfInputs {
  void add_options(Options& options) {
    table.add_options(options);
    inputs.add_options(options);
  }

  TableSettings table;
  InputSettings inputs;
};

}  // namespace gcconv
