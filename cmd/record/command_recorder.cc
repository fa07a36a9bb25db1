// `record -- COMMAND`. The command's environment has every runtime log, whichever it turns out to
// start. A process becomes a subject when its log, its lines or its call arrive, or else when it is
// seen among the command's descendants.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "cmd/record/child.h"
#include "cmd/record/descendants.h"
#include "cmd/record/display.h"
#include "cmd/record/dotnet.h"
#include "cmd/record/go_writers.h"
#include "cmd/record/hotspot.h"
#include "cmd/record/node.h"
#include "cmd/record/record.h"
#include "model/records/shell_word.h"
#include "model/records/sorting.h"

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// By then a runtime that was told to log has said so.
constexpr Nanos kTimeToReport = 2s;

class CommandRecorder {
 public:
  CommandRecorder(const RecordSettings& settings, Recording& recording, Console& console,
                  const std::vector<std::string>& words)
      : settings_(settings),
        recording_(recording),
        console_(console),
        launch_{words},
        launcher_(runtime_of_launcher(words.front())),
        relay_(launcher_ != Runtime::kHotspot && launcher_ != Runtime::kDotnet) {}

  // Until the command has ended.
  Ending run(const TextStyle& style);

 private:
  void start();
  void attend();
  void finish();

  void take_lines(std::span<const DatedLine> lines);
  void take_go_line(std::span<const DatedLine> from_it_on);
  void take_node_line(const DatedLine& line, const NodeLine& node);
  void answer_calls();
  void take_new_logs();
  void look_for_processes();
  bool writes_to_relay(Pid pid, StandardStream stream) const;
  bool is_due(const Process& process, Runtime runtime);
  void consider(Process process);
  void begin(Subject& subject, bool from_its_start);

  const RecordSettings& settings_;
  Recording& recording_;
  Console& console_;
  Launch launch_;
  Runtime launcher_;
  Inbox inbox_ = Inbox::for_command();
  Relay relay_;
  Descriptor dotnet_listener_;
  std::optional<Descendants> descendants_;
  std::optional<Child> child_;
  Clock::time_point started_;
  std::optional<Ending> ending_;  // the command's

  Subjects subjects_{recording_};
  GoWriters go_writers_{subjects_};
  std::optional<LiveRows> rows_;
  bool follows_forced_line_ = false;
  std::set<std::string> logs_;                   // in the inbox, that are being followed
  std::map<Pid, Descriptor> idle_calls_;         // a runtime would call again if one were closed
  std::map<Pid, Clock::time_point> next_looks_;  // at each descendant
  Clock::time_point next_look_;
  Count others_sampled_ = 0;
};

// Go's trace cannot be kept from a program whose output another one reads, so it is not asked for
// where the command is surely something else.
void CommandRecorder::start() {
  std::vector<LineKind> kinds = prepare_node(launch_, inbox_, relay_.id_of(StandardStream::kOutput),
                                             relay_.id_of(StandardStream::kError));
  for (LineKind& kind : prepare_hotspot(launch_, inbox_)) kinds.push_back(std::move(kind));
  if (launcher_ == Runtime::kOther) {
    for (LineKind& kind : prepare_go(launch_)) kinds.push_back(std::move(kind));
  }
  relay_.start(kinds, {[this] { empty_large_jdk8_logs(inbox_); },
                       [this] { return is_jdk8_logging(inbox_); }});
  dotnet_listener_ = prepare_dotnet(launch_, inbox_);
  descendants_.emplace();
  child_.emplace(launch_, relay_);
  started_ = Clock::now();
}

Ending CommandRecorder::run(const TextStyle& style) {
  start();
  if (const std::optional<std::string>& why = child_->failure())
    console_.error(fmt::format("cannot run {}: {}", shell_word(launch_.words.front()), *why));
  if (settings_.every) rows_.emplace(*settings_.every, style, write_to_standard_error);
  const bool shows_progress =
      !rows_ && !console_.is_quiet() && takes_escapes(StandardStream::kError);
  Clock::time_point next_progress = started_ + 1s;
  while (!ending_) {
    std::vector<int> descriptors{child_->descriptor(), dotnet_listener_.number()};
    relay_.add_descriptors(descriptors);
    Nanos rest = std::min<Nanos>(Subject::kBetweenLooks, next_look_ - Clock::now());
    for (const Subject* subject : subjects_.open()) {
      subject->add_descriptors(descriptors);
      rest = std::min(rest, subject->until_next_sample());
    }
    wait_for_any(descriptors, rest);
    attend();
    if (shows_progress && Clock::now() >= next_progress) {
      relay_.show_progress(progress_text(recording_, Clock::now() - started_, subjects_.largest()));
      next_progress = Clock::now() + 1s;
    }
  }
  finish();
  return *ending_;
}

void CommandRecorder::attend() {
  answer_calls();
  take_lines(relay_.take_lines());
  const std::vector<std::pair<Pid, Ending>> ended = child_->reap();
  if (Clock::now() >= next_look_ || !ended.empty()) look_for_processes();
  for (const auto& [pid, how] : ended) {
    if (Subject* subject = subjects_.find(pid)) subject->set_ending(how);
    if (pid == child_->pid()) ending_ = how;
  }
  if (!ending_) subjects_.attend();
}

void CommandRecorder::finish() {
  // After Ctrl+C, a script can end a moment before its program does.
  const Clock::time_point deadline = Clock::now() + 1s;
  while (Clock::now() < deadline && !descendants_->look().empty()) {
    wait_for_any(std::array{child_->descriptor()}, 20ms);
    attend();
  }
  // So that those which have ended do not seem to run on while the output is waited for.
  for (Subject* subject : subjects_.open()) subject->attend();
  take_lines(relay_.finish());
  if (Subject* subject = subjects_.find(child_->pid())) subject->set_ending(*ending_);
  subjects_.finish();
  rows_.reset();
  child_->reap();
  const std::vector<Pid> left = descendants_->look();
  if (left.empty() && can_see_processes()) return;
  inbox_.keep();
  if (left.empty()) return;
  recording_.note(
      fmt::format("the command left the process {} running, which is no longer recorded, and needs "
                  "{} for as long as it starts "
                  "other programs; `gcconv record --pid {}` goes on with it",
                  left.front(), inbox_.path(), left.front()));
}

void CommandRecorder::begin(Subject& subject, bool from_its_start) {
  subject.begin(from_its_start);
  // Go's log is there only from its first cycle.
  if (rows_ && subject.has_runtime() && subject.run.runtime != &profile_of(Runtime::kGo))
    rows_->follow(subject);
}

void CommandRecorder::take_lines(std::span<const DatedLine> lines) {
  for (; !lines.empty(); lines = lines.subspan(1)) {
    const DatedLine& line = lines.front();
    if (line.text.starts_with(kFailedWriteLine)) {
      console_.error(line.text);
    } else if (line.text == kGoForcedLine) {
      follows_forced_line_ = true;
    } else if (scan_go_cycle(line.text)) {
      take_go_line(lines);
    } else if (const std::optional<NodeLine> node = scan_node_line(line.text)) {
      take_node_line(line, *node);
    } else {
      subjects_.note_shortage(line.text, line.time);
    }
  }
}

void CommandRecorder::take_go_line(std::span<const DatedLine> from_it_on) {
  Subject* const subject = go_writers_.writer_of(from_it_on, [this] {
    std::erase_if(next_looks_,
                  [](const auto& next) { return next.second != Clock::time_point::max(); });
    look_for_processes();
  });
  if (subject == nullptr) return;
  const DatedLine& line = from_it_on.front();
  const bool is_first = !subject->has_collected;
  if (std::exchange(follows_forced_line_, false)) subject->append_line(line.time, kGoForcedLine);
  subject->append_line(line.time, line.text);
  if (is_first && rows_) rows_->follow(*subject);
}

void CommandRecorder::take_node_line(const DatedLine& line, const NodeLine& node) {
  if (!node.version) {
    if (Subject* subject = subjects_.find_by_inner_pid(node.pid))
      subject->append_line(line.time, line.text);
    return;
  }
  std::optional<Process> process = descendants_->find(node.pid);
  const Pid pid = process ? process->pid() : node.pid;
  if (Subject* subject = subjects_.add(pid, std::move(process), Runtime::kNode)) {
    subject->run.runtime_version = Name::intern(*node.version);
    subject->append(kLogFileEnding, "");
    begin(*subject, true);
  }
}

void CommandRecorder::answer_calls() {
  std::erase_if(idle_calls_, [](const auto& call) { return call.second.becomes_readable({}); });
  while (std::optional<DotnetCall> call = answer_dotnet(dotnet_listener_)) {
    const Subject* const known = subjects_.find(call->pid);
    Subject* const subject =
        known != nullptr && known->run.runtime == &profile_of(Runtime::kDotnet)
            ? nullptr
            : subjects_.add(call->pid, Process::find(call->pid), Runtime::kDotnet);
    if (subject == nullptr) {
      idle_calls_[call->pid] = std::move(call->connection);
      continue;
    }
    try {
      trace_dotnet(*subject, std::move(call->connection), settings_.allocations);
    } catch (const RecordError& error) {
      subject->note_no_collections(error.what());
    }
    begin(*subject, true);
  }
}

// A later JDK that got JDK 8's options too has two logs, of which its own comes last by name.
void CommandRecorder::take_new_logs() {
  std::vector<std::string> names = inbox_.folder().names();
  sort_stably(names, std::greater<>());
  std::erase_if(logs_,
                [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
  for (const std::string& name : names) {
    const std::optional<Pid> inner_pid =
        logs_.contains(name) ? std::nullopt : jvm_that_logs_to(inbox_, name);
    if (!inner_pid) continue;
    logs_.insert(name);
    if (const Subject* known = subjects_.find_by_inner_pid(*inner_pid);
        known != nullptr && known->tap)
      continue;
    std::optional<Process> process = descendants_->find(*inner_pid);
    const Pid pid = process ? process->pid() : *inner_pid;
    if (Subject* subject = subjects_.add(pid, std::move(process), Runtime::kHotspot)) {
      follow_hotspot(*subject, inbox_, name, settings_.allocations);
      begin(*subject, true);
    }
  }
}

// Often at first, so that a short program is seen. On a machine with very many processes, seldom.
void CommandRecorder::look_for_processes() {
  constexpr int kTimeForEachProcess = 500;  // in microseconds, of which reading /proc takes one
  take_new_logs();
  const std::vector<Pid> pids = descendants_->look();
  std::erase_if(next_looks_,
                [&](const auto& entry) { return !std::ranges::binary_search(pids, entry.first); });
  for (const Pid pid : pids) {
    if (Clock::now() < next_looks_[pid]) continue;
    const Subject* const known = subjects_.find(pid);
    if (known != nullptr && known->has_runtime()) {
      next_looks_[pid] = Clock::time_point::max();
    } else if (std::optional<Process> process = Process::find(pid)) {
      consider(std::move(*process));
    }
  }
  const Nanos least =
      descendants_->processes_on_machine() * std::chrono::microseconds(kTimeForEachProcess);
  next_look_ = Clock::now() +
               std::min<Nanos>((Clock::now() - started_) / 4 + 10ms, std::max<Nanos>(least, 250ms));
}

// True also where that cannot be seen.
bool CommandRecorder::writes_to_relay(Pid pid, StandardStream stream) const {
  const FileStatus found =
      status_of(fmt::format("/proc/{}/fd/{}", pid, stream == StandardStream::kOutput ? 1 : 2));
  return !found.exists() || found.id == relay_.id_of(StandardStream::kOutput) ||
         found.id == relay_.id_of(StandardStream::kError);
}

// Whether to wait no longer for it to report by itself.
bool CommandRecorder::is_due(const Process& process, Runtime runtime) {
  // If the command has no runtime, its longer processes are all that there is to show.
  constexpr Count kMostOthers = 16;
  const bool is_old = std::chrono::system_clock::now() - process.started() > kTimeToReport;
  switch (runtime) {
    case Runtime::kGo:
      return true;
    case Runtime::kHotspot:
      return has_jvm_started(process);
    case Runtime::kDotnet:
    case Runtime::kNode:
      return is_old;
    case Runtime::kOther:
      break;
  }
  return (is_old || process.pid() == child_->pid()) && subjects_.find(process.pid()) == nullptr &&
         ++others_sampled_ <= kMostOthers;
}

void CommandRecorder::consider(Process process) {
  const Pid pid = process.pid();
  const Runtime runtime = runtime_of(process);
  // A script can become another program at any time, but mostly does so soon.
  if (runtime == Runtime::kOther)
    next_looks_[pid] =
        Clock::now() +
        std::min<Nanos>((std::chrono::system_clock::now() - process.started()) / 2, 2s);
  if (runtime == Runtime::kNode && !writes_to_relay(pid, StandardStream::kOutput))
    recording_.note("a Node.js process whose standard output goes elsewhere is not traced");
  if (!is_due(process, runtime)) return;
  if (runtime != Runtime::kOther) next_looks_[pid] = Clock::time_point::max();
  // A JVM may have opened its log since this look began.
  take_new_logs();
  if (const Subject* known = subjects_.find(pid); known != nullptr && known->tap) return;

  Subject* const subject = subjects_.add(pid, std::move(process), runtime);
  if (subject == nullptr) return;
  const bool attaches = runtime == Runtime::kHotspot || runtime == Runtime::kDotnet;
  if (attaches) {
    subject->note(
        "its options did not turn a log on, so it is recorded from a moment after its start");
    attach_to(*subject, runtime, settings_.allocations);
  } else if (runtime == Runtime::kNode) {
    subject->note_no_collections(
        "its standard output goes elsewhere, or its NODE_OPTIONS were changed");
  }
  begin(*subject, !attaches);
  if (runtime == Runtime::kGo)
    go_writers_.expect(*subject, writes_to_relay(pid, StandardStream::kError));
}

}  // namespace

Exit record_command(const RecordSettings& settings, const Context& context) {
  Recording recording(context.output.path());
  Output output = Output::to_standard_error(context.console);
  const Context on_error_stream{context.console, output, {}, context.colour};
  const Ending ending = CommandRecorder(settings, recording, context.console, context.operands)
                            .run(on_error_stream.style(OutputFormat::kText));
  tell_notes(recording, context.console);
  if (recording.failure()) context.console.error(*recording.failure());
  if (recording.is_empty()) {
    context.console.warn("the command ended before anything could be recorded");
  } else if (!context.console.is_quiet()) {
    output.buffer() << '\n';
    write_closing(recording, settings.allocations, on_error_stream);
  }
  return static_cast<Exit>(end_like(ending));
}

}  // namespace gcconv::recorder
