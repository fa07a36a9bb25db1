// `record --pid`, and the list of processes that it could take.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cmd/record/display.h"
#include "cmd/record/kernel_text.h"
#include "cmd/record/record.h"
#include "cmd/record/runtimes.h"
#include "cmd/system/system.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

void require_linux() {
  if (!can_see_processes()) {
    throw RecordError(
        "running processes are recorded only on Linux, with /proc mounted; start the program with "
        "`gcconv record -- COMMAND`");
  }
}

void record_until_done(Subject& subject, const RecordSettings& settings, const Context& context) {
  constexpr int kStandardOutput = 1;
  // A reader that has gone must not end the recorder before it has turned things off.
  std::atomic<bool> has_lost_reader = false;
  std::optional<LiveRows> rows;
  if (settings.every) {
    rows.emplace(*settings.every, context.style(OutputFormat::kText), [&](std::string_view text) {
      has_lost_reader = !write_all(kStandardOutput, text);
    });
    rows->follow(subject);
  }
  const Nanos duration = settings.duration.value_or(60s);
  const std::string hint = fmt::format("; it ends at {}, or on Ctrl+C", span_text(duration));
  const auto started = std::chrono::steady_clock::now();
  while (!stop_requested() && !has_lost_reader && !subject.ending() &&
         !subject.recording.failure() && !(subject.tap && subject.tap->has_run_dry())) {
    const Nanos elapsed = std::chrono::steady_clock::now() - started;
    const Nanos left = duration - elapsed;
    if (left <= Nanos{}) break;
    if (!rows)
      context.console.show_status(progress_text(subject.recording, elapsed, &subject, hint));
    std::vector<int> descriptors;
    subject.add_descriptors(descriptors);
    wait_for_any(descriptors,
                 std::min({left, subject.until_next_sample(), Subject::kBetweenLooks}));
    subject.attend();
  }
  subject.close();
  context.console.clear_progress(true);
}

}  // namespace

Exit record_process(const RecordSettings& settings, const Context& context) {
  require_linux();
  std::optional<Process> process = Process::find(*settings.pid);
  if (!process)
    throw RecordError(
        fmt::format("no process has the pid {}; `gcconv record` lists some", *settings.pid));
  const Runtime runtime = runtime_of(*process);
  Recording recording(context.output.path());
  Output output(std::nullopt, context.console);
  const Context on_output{context.console, output, {}, context.colour};
  stop_gently_on_interrupt();

  Subject subject(recording, settings.pid, std::move(process), profile_of(runtime), "");
  context.console.show_status(fmt::format("gcconv: attaching to {}", subject.stem()));
  attach_to(subject, runtime, settings.allocations);
  subject.begin(false);
  tell_notes(recording, context.console);
  record_until_done(subject, settings, on_output);
  tell_notes(recording, context.console);
  if (recording.failure()) context.console.error(*recording.failure());
  write_closing(recording, settings.allocations, on_output);
  return recording.failure() ? Exit::kError : Exit::kDone;
}

Exit list_processes(const Context& context) {
  require_linux();
  TextTable table;
  table.add_column("PID", TextTable::Align::kRight);
  table.add_column("Runtime");
  table.add_column("Name");
  table.add_column("Resident", TextTable::Align::kRight);
  table.add_column("Age", TextTable::Align::kRight);
  Count hidden = 0;
  std::vector<Pid> pids = all_pids();
  sort_stably(pids);
  for (const Pid pid : pids) {
    const std::optional<Process> process = Process::find(pid);
    const std::optional<ProcessState> state = process ? process->state() : std::nullopt;
    // The kernel's own threads have no memory.
    const std::optional<Bytes> resident =
        state ? kibibytes_after("VmRSS:", process->text_of("status")) : std::nullopt;
    if (!resident) continue;
    hidden += process->program().empty() ? 1 : 0;
    if (const Runtime runtime = runtime_of(*process); runtime != Runtime::kOther) {
      table.add_row({{std::to_string(pid)},
                     {std::string(profile_of(runtime).name)},
                     {state->name},
                     {size_text(*resident)},
                     {span_text(state->age)}});
    }
  }
  if (table.empty()) {
    context.console.warn(
        "no JVM, .NET, Go or Node.js process runs here; `gcconv record -- COMMAND` starts one");
  } else {
    table.write(context.output.buffer(), context.style(OutputFormat::kText));
  }
  context.output.commit();
  if (hidden > 0) {
    context.console.warn(fmt::format(
        "there is no permission to look into {} more; run gcconv as their user, or as root",
        hidden));
  }
  return Exit::kDone;
}

}  // namespace gcconv::recorder
