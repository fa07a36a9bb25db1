#include "cmd/record/record.h"

#include <algorithm>

#include "cmd/command.h"
#include "model/records/usage_error.h"

namespace gcconv {

void recorder::RecordSettings::add_options(Options& options) {
  options.push_back({"pid", "PID", "Record this running process", count_into(pid, "pid", 1)});
  options.push_back(
      {"duration", "DURATION",
       "With --pid, for how long, unless it ends or Ctrl+C comes first; 60s by default",
       into(duration)});
  options.push_back({"every", "DURATION",
                     "While it records, show a row for each interval, such as 10s", into(every)});
  options.push_back({"allocations", "", "Also record samples of allocations, in a JVM or .NET",
                     into(allocations)});
}

namespace {

Exit run_record(const recorder::RecordSettings& settings, const Context& context) {
  const bool has_command = !context.operands.empty();
  refuse(settings.pid && has_command, "pid", "a command");
  if (settings.duration && !settings.pid) throw UsageError("--duration needs --pid");
  if (settings.every && *settings.every < std::chrono::seconds(1))
    throw UsageError("--every takes a duration from 1s, as the process is sampled once a second");
  if (has_command) return recorder::record_command(settings, context);
  if (settings.pid) return recorder::record_process(settings, context);
  if (settings.every || settings.allocations || context.output.path())
    throw UsageError("name what to record, with --pid PID or -- COMMAND");
  return recorder::list_processes(context);
}

std::unique_ptr<Invocation> invoke_record() {
  std::unique_ptr<Invocation> invocation = invocation_of<recorder::RecordSettings, run_record>();
  Option& output = *std::ranges::find(invocation->options, "output", &Option::name);
  output.value = "DIR";
  output.help = "Record into DIR, which must be new or empty; by default gcconv-DATE-TIME";
  return invocation;
}

}  // namespace

Command record_command() {
  return {.name = "record",
          .purpose = "Record a program that has no GC log, and its process",
          .operands = "[-- COMMAND...]",
          .description =
              "It starts a JVM, .NET, Go or Node.js program, or attaches to a running JVM or .NET "
              "process. Of any other it samples only the memory and CPU time. Every command reads "
              "the folder that it writes. A command's input, output, signals and exit status stay "
              "its own, and the summary goes to standard error. With neither a command nor --pid, "
              "it lists the processes that have one of those runtimes.",
          .examples = {{"gcconv record -- java -jar app.jar", "From its start"},
                       {"gcconv record", "What is running here?"},
                       {"gcconv record --pid 4121", "A minute of a running service"},
                       {"gcconv record --pid 4121 --duration 1h --every 1m",
                        "An hour, with a row for each minute"},
                       {"gcconv record -o before --allocations -- ./bench.sh",
                        "For gcconv compare --base before --new after"}},
          .invoke = invoke_record};
}

}  // namespace gcconv
