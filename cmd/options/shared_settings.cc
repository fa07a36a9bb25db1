#include "cmd/options/shared_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/options/typed_conditions.h"
#include "cmd/options/typed_times.h"
#include "model/records/usage_error.h"
#include "parsers/formats.h"

namespace gcconv {
namespace {

constexpr auto kRepeated = Option::Takes::kRepeated;

Store time_into(std::optional<TimeBound>& bound) {
  return [&bound](const std::string& value) { bound = parse_time_bound(value); };
}

// "message", "text=message", "sender=kubernetes.pod.name" or "time=@timestamp"
void name_field(const std::string& choice, FieldNames& fields) {
  const std::size_t sign = choice.find('=');
  const std::string role = sign == std::string::npos ? "text" : choice.substr(0, sign);
  const std::string name = choice.substr(sign + 1);
  if (name.empty() || (role != "text" && role != "sender" && role != "time")) {
    throw UsageError(fmt::format("--field takes NAME, sender=NAME or time=NAME, not '{}'", choice));
  }
  if (role == "sender") return fields.sender.push_back(name);
  (role == "text" ? fields.text : fields.time) = name;
}

}  // namespace

std::vector<std::string> split_at_commas(std::string list) {
  std::erase(list, ' ');
  std::vector<std::string> names;
  for (std::size_t from = 0; from <= list.size();) {
    const std::size_t comma = std::min(list.find(',', from), list.size());
    names.push_back(list.substr(from, comma - from));
    from = comma + 1;
  }
  return names;
}

void refuse(bool is_given, std::string_view option, std::string_view with) {
  if (is_given) throw UsageError(fmt::format("--{} does not go with {}", option, with));
}

void OutputSettings::add_options(Options& options) {
  options.push_back({.name = "output",
                     .value = "FILE",
                     .help = "Write to FILE, which appears only once it is whole",
                     .store = into(path),
                     .letter = 'o'});
  options.push_back({.name = "quiet",
                     .help = "Print errors, but no warnings or progress",
                     .store = into(quiet),
                     .letter = 'q'});
  options.push_back({"color", "WHEN", "Colour text; auto by default, which honours NO_COLOR",
                     choice_into(colour), choices_of<ColourWhen>()});
  options.push_back({.name = "help", .help = "Show this help", .store = into(help), .letter = 'h'});
}

SortOrder SortOrder::parse(const std::string& text) {
  const std::string column = text.substr(0, text.find(':'));
  const std::string direction = text.substr(column.size());
  if (!direction.empty() && direction != ":asc" && direction != ":desc") {
    throw UsageError(fmt::format("--sort takes :asc or :desc after the name, not '{}'", direction));
  }
  return {.column = column, .ascending = direction == ":asc"};
}

void TableSettings::add_format_option(Options& options) {
  options.push_back({"format", "FORMAT", "How to write the result; text by default",
                     choice_into(format), choices_of<OutputFormat>()});
}

void TableSettings::add_column_options(Options& options) {
  options.push_back({"columns", "A,B", "Pick and order the columns",
                     [this](const std::string& list) { columns = split_at_commas(list); }});
  options.push_back({"no-header", "", "Leave out the header line", into(no_header)});
}

void TableSettings::add_ranking_options(Options& options) {
  options.push_back({"sort", "COLUMN[:asc]",
                     "Order the rows, largest first unless :asc; unknown last",
                     [this](const std::string& order) { sort = SortOrder::parse(order); }});
  options.push_back({"limit", "N", "Write only the first N rows", count_into(limit, "limit", 0)});
}

void TableSettings::add_options(Options& options) {
  add_format_option(options);
  add_column_options(options);
  add_ranking_options(options);
}

void TableSettings::refuse_choice_of_rows(std::string_view with) const {
  refuse(!columns.empty(), "columns", with);
  refuse(sort.has_value(), "sort", with);
  refuse(limit.has_value(), "limit", with);
}

void InputSettings::add_follow_option(Options& options) {
  options.push_back({.name = "follow",
                     .help = "Keep reading a growing log, across rotation, until interrupted",
                     .store = into(follow),
                     .letter = 'f'});
}

void InputSettings::add_options(Options& options) {
  const auto add_pid = [this](const std::string& pid) {
    pids.push_back(parse_count("pid", pid, 0));
  };
  const auto set_format = [this](const std::string& name) { format = readable_format_named(name); };
  options.insert(
      options.end(),
      {
          {"since", "TIME",
           "Start at 2026-03-14T03:12:00Z, at 03:12 in the log's zone, +5m from the run's start or "
           "-5m from its end",
           time_into(since)},
          {"until", "TIME", "Stop before this time", time_into(until)},
          {"around", "TIME", "Take the window that has this time in its middle", time_into(around)},
          {"window", "DURATION", "How far --around reaches to each side; 1m by default",
           into(window)},
          {"pid", "N", "Take only this process; can be repeated", add_pid, {}, kRepeated},
          {"process",
           "NAME",
           "Take only processes of this name or glob; can be repeated",
           into(processes),
           {},
           kRepeated},
          {"include",
           "GLOB",
           "In folders and archives, read only these files; can be repeated",
           into(include),
           {},
           kRepeated},
          {"exclude",
           "GLOB",
           "In folders and archives, skip these files and folders; can be repeated",
           into(exclude),
           {},
           kRepeated},
          {"files-from", "FILE",
           "Also read the inputs listed in FILE, one a line; - is standard input",
           into(files_from)},
          {"input-format", "FORMAT", "Do not tell the format from the content", set_format,
           readable_format_names()},
          {"field",
           "NAME",
           "In a log store's export, take the lines from this field; also sender=NAME and "
           "time=NAME; can be repeated",
           [this](const std::string& choice) { name_field(choice, fields); },
           {},
           kRepeated},
          {"zone", "OFFSET", "The zone of times that were logged without one, such as +02:00",
           [this](const std::string& offset) { zone = parse_zone(offset); }},
          {.name = "jobs",
           .value = "N",
           .help = "Use N threads: one a file, or two for a large one; one for "
                   "each processor by default",
           .store = count_into(jobs, "jobs", 1),
           .letter = 'j'},
          {"strict", "", "Exit with 2 on damaged or unrecognised GC data", into(strict)},
      });
}

void add_goal_options(Options& options, Goal& goal) {
  options.push_back({"goal", "GOAL",
                     "What matters most; latency by default, and throughput for a batch job",
                     choice_into(goal.aim), choices_of<Aim>()});
  options.push_back({"pause-goal", "DURATION", "The longest pause that does no harm, such as 50ms",
                     [&goal](const std::string& length) {
                       into(goal.pause)(length);
                       if (goal.pause == Nanos{})
                         throw UsageError("--pause-goal must be more than 0");
                     }});
}

void SideSettings::add_options(Options& options) {
  options.push_back(
      {"base", "INPUT", "The runs before the change", into(base), {}, Option::Takes::kSeveral});
  options.push_back(
      {"new", "INPUT", "The runs after it", into(candidate), {}, Option::Takes::kSeveral});
  options.push_back(
      {.name = "fail-if",
       .value = "EXPR",
       .help = "A condition on the new value or, with a sign, on the change; can be repeated",
       .store =
           [this](const std::string& text) { conditions.push_back(parse_condition(text, true)); },
       .takes = Option::Takes::kRepeated});
}

// Between identical runs on a busy machine, only allocation stays steady enough to gate on.
ChangeConditions SideSettings::all_conditions() const {
  return {conditions, parse_condition("allocated_bytes>+10%", true)};
}

void SideSettings::require_both(std::string_view command, const InputSettings& inputs) const {
  if (base.empty() || candidate.empty())
    throw UsageError(fmt::format("{} needs --base INPUT... and --new INPUT...", command));
  if (inputs.files_from) throw UsageError("--files-from does not say which side its files are on");
}

}  // namespace gcconv
