#include "cmd/record/hotspot.h"

#include <fmt/format.h>

#include <utility>

#include "cmd/record/hotspot_attach.h"
#include "cmd/record/hotspot_flight.h"
#include "cmd/record/kernel_text.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/samples.h"
#include "model/runtimes/hotspot/settings.h"
#include "model/runtimes/hotspot/terms.h"
#include "parsers/hotspot/vm_flags.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

constexpr int kFirstWithUnifiedLog = 9;

// JDK 8's header has every -XX option, such as OnError with its command. Only those stay that
// gcconv would keep as settings, or that say what the log holds.
void remove_other_flags(std::string& lines) {
  static const RE2 kPlainFlag(R"(-XX:[+-]?(\w+)(?:=[\d.]+)?)", RE2::Latin1);
  constexpr std::string_view kTitle = "CommandLine flags: ";
  const std::size_t title = lines.find(kTitle);
  if (title == std::string::npos) return;
  const std::size_t from = title + kTitle.size();
  const std::size_t length = lines.find('\n', from) - from;
  std::string kept;
  for (const std::string_view flag : words_of(std::string_view(lines).substr(from, length))) {
    std::string name;
    if (RE2::FullMatch({flag.data(), flag.size()}, kPlainFlag, &name) &&
        (!hotspot::allowed_flag(name).empty() || name.starts_with("PrintGC")))
      kept.append(flag).append(" ");
  }
  lines.replace(from, length, kept);
}

// What every collector tries before it gives up.
bool shows_last_resort(const std::string& lines) {
  static const RE2 kLastResort(
      R"((?:Pause Full|Full GC)(?: \((?:[^S]|S[^y])| *\n| [^(])|Allocation Stall \()", RE2::Latin1);
  return RE2::PartialMatch(lines, kLastResort);
}

class HotspotTap final : public Tap {
 public:
  explicit HotspotTap(Subject& subject) : subject_(subject) { read_counters(); }

  // For a JVM that has logged to `name` from its start.
  void follow(const Inbox& inbox, const std::string& name, bool with_allocations) {
    inbox_ = &inbox;
    is_from_start_ = true;
    awaits_flight_ = with_allocations;
    open_log(name, output_name_of(name));
  }
  void attach(bool with_allocations);

  void collect() override;
  void sample(const Stamp& now) override;
  bool has_run_dry() const override { return has_run_dry_; }
  bool may_be_out_of_heap() override;
  void stop(bool has_ended) override;

 private:
  std::optional<fragments::PerfData> read_counters();
  void ask_for_version();
  void open_log(const std::string& name, const std::string& output);
  void start_log();
  void start_flight();
  void copy_log();
  void watch_log(bool has_collected, const Stamp& since, const Stamp& now);
  void send_lifetime(const Stamp& now);
  std::string jcmd(const std::string& command) const {
    return run_jcmd(*subject_.process, command);
  }

  Subject& subject_;
  JvmCounterFile counter_file_;
  std::optional<fragments::PerfData> counters_;  // as of `counted_at_`
  Stamp counted_at_;
  std::optional<Inbox> own_inbox_;
  const Inbox* inbox_ = nullptr;
  std::string log_output_;  // the name by which it can be turned off
  std::optional<GrowingFile> log_;
  std::optional<FlightRecording> flight_;
  bool is_from_start_ = false;
  bool awaits_flight_ = false;  // until the JVM takes commands
  bool has_run_dry_ = false;
  std::optional<std::chrono::steady_clock::time_point> last_resort_at_;
  bool has_log_grown_ = false;         // since the last sample
  std::optional<Stamp> silent_since_;  // of a log that has said nothing of a collection
};

std::optional<fragments::PerfData> HotspotTap::read_counters() {
  std::optional<fragments::PerfData> data = counter_file_.read();
  // Under -XX:+PerfDisableSharedMem the file never comes, and looking for it is not cheap.
  const bool is_starting =
      !subject_.is_open() || subject_.run.last.elapsed < std::chrono::seconds(10);
  if (!data && subject_.process && is_starting) {
    counter_file_ = JvmCounterFile(*subject_.process);
    data = counter_file_.read();
  }
  if (!data) return data;
  Run& run = subject_.run;
  if (run.runtime_version.empty()) run.runtime_version = data->version;
  if (!run.collector.known()) run.collector = data->counters.collector;
  if (!run.heap_max) run.heap_max = data->heap_max;
  if (data->counters.gc_time) run.format = hotspot::kPerfData;
  return data;
}

void HotspotTap::ask_for_version() {
  Name& version = subject_.run.runtime_version;
  if (version.empty()) version = hotspot::scan_vm_version(jcmd("VM.version"));
}

void HotspotTap::attach(bool with_allocations) {
  try {
    Run& run = subject_.run;
    ask_for_version();
    subject_.settings = hotspot::scan_vm_flags(jcmd("VM.flags -all"));
    hotspot::describe_by_settings(subject_.settings, run);
    inbox_ = &own_inbox_.emplace(Inbox::for_process(*subject_.process));
    if (hotspot::java_version(run) < kFirstWithUnifiedLog) {
      flight_.emplace(subject_, *inbox_, with_allocations);
      return;
    }
    start_log();
    if (with_allocations) start_flight();
  } catch (const RecordError& error) {
    subject_.note_no_collections(error.what());
  }
}

void HotspotTap::open_log(const std::string& name, const std::string& output) {
  log_output_ = output;
  log_.emplace(*inbox_, name);
  subject_.append(kLogFileEnding, "");
}

// The command prints nothing unless it fails.
void HotspotTap::start_log() {
  const std::string name = "gc.log";
  const std::string answer =
      jcmd(fmt::format("VM.log output={} what=gc*,safepoint decorators=time,uptime,level,tags "
                       "output_options=filecount=1,filesize={}",
                       inbox_->path_of(name), inbox_->room_for_log()));
  if (!words_of(answer).empty() || !inbox_->folder().has(name))
    throw RecordError("it could not open a log in its /tmp");
  open_log(name, name);
}

// For allocations, beside a log.
void HotspotTap::start_flight() {
  try {
    ask_for_version();
    flight_.emplace(subject_, *inbox_, true);
  } catch (const RecordError& error) {
    if (!subject_.process->ending())
      subject_.note(fmt::format("its allocations are not recorded, as {}", error.what()));
  }
}

void HotspotTap::copy_log() {
  for (std::string lines; log_ && !(lines = log_->read_lines()).empty();) {
    has_log_grown_ = true;
    if (shows_last_resort(lines)) last_resort_at_ = std::chrono::steady_clock::now();
    remove_other_flags(lines);
    subject_.has_collected = subject_.has_collected || contains(lines, " Pause ") ||
                             contains(lines, "GC (") || contains(lines, "[GC pause");
    subject_.append(kLogFileEnding, lines);
  }
}

void HotspotTap::collect() {
  copy_log();
  if (awaits_flight_ && subject_.process && !subject_.ending() &&
      has_jvm_started(*subject_.process)) {
    awaits_flight_ = false;
    start_flight();
  }
  if (flight_ && flight_->is_running_out_of_room() && !std::exchange(has_run_dry_, true))
    subject_.note("its temporary folder is nearly full, so the recording ended early");
}

// The totals count only if there is no log or flight recording, as when that dies with its JVM.
void HotspotTap::sample(const Stamp& now) {
  const std::optional<fragments::PerfData> data = read_counters();
  if (!data || !data->counters.gc_time) return;
  const std::optional<fragments::PerfData> before = std::exchange(counters_, data);
  const Stamp since = std::exchange(counted_at_, now);
  subject_.has_collected |= data->counters.gc_time > Nanos{};
  if (!before) return send_lifetime(now);
  if (log_) return watch_log(data->counters.gc_time > before->counters.gc_time, since, now);
  Totals totals = totals_between(before->counters, data->counters, subject_.run.collector);
  totals.start = since;
  totals.duration = *now.elapsed - *since.elapsed;
  subject_.records().on_totals(totals);
}

bool HotspotTap::may_be_out_of_heap() {
  constexpr Nanos kTimeToPrint = std::chrono::seconds(30);
  copy_log();
  if (log_)
    return last_resort_at_ && std::chrono::steady_clock::now() - *last_resort_at_ < kTimeToPrint;
  const std::optional<fragments::PerfData> data = read_counters();
  return !data || data->counters.full != 0;
}

// A silent log is taken for a quiet JVM. But someone may have turned it off, or filled its disk.
void HotspotTap::watch_log(bool has_collected, const Stamp& since, const Stamp& now) {
  constexpr Nanos kLongestDelay = std::chrono::seconds(3);
  copy_log();
  if (std::exchange(has_log_grown_, false)) return silent_since_.reset();
  if (has_collected && !silent_since_) silent_since_ = since;
  if (!silent_since_ || has_run_dry_ || *now.elapsed - *silent_since_->elapsed < kLongestDelay)
    return;
  has_run_dry_ = true;
  subject_.records().on_loss(
      Loss::between(*silent_since_, now, LossKind::kCollections, std::nullopt, {}));
  subject_.note(
      "its log stopped while it went on collecting, as after `VM.log disable` or on a full disk, "
      "so the recording ended early");
}

void HotspotTap::send_lifetime(const Stamp& now) {
  if (is_from_start_ || !counters_) return;
  const Totals life =
      totals_between(fragments::kCountersAtJvmStart, counters_->counters, subject_.run.collector);
  const auto send = [&](hotspot::SampleName kind, double value) {
    subject_.records().on_sample({.start = now, .kind = kind, .value = value});
  };
  send("lifetime_s", to_seconds(std::max(*now.wall - *counters_->started, Nanos{})));
  if (life.young_cycles) send("lifetime_cycles_young", static_cast<double>(*life.young_cycles));
  if (life.full_cycles) send("lifetime_cycles_full", static_cast<double>(*life.full_cycles));
  if (life.pause_time) send("lifetime_pause_ms", to_millis(*life.pause_time));
}

// `VM.log disable` would end the user's own logs too.
void HotspotTap::stop(bool has_ended) {
  send_lifetime(subject_.run.last);
  has_ended = has_ended || !subject_.process;
  try {
    if (!log_output_.empty() && !has_ended)
      jcmd(fmt::format("VM.log output={} what=all=off", inbox_->path_of(log_output_)));
    if (flight_) flight_->stop(has_ended);
  } catch (const RecordError& error) {
    if (!subject_.process->ending()) {
      subject_.note(fmt::format("what was turned on is still on, and is bounded in size, as {}",
                                error.what()));
      if (own_inbox_) own_inbox_->keep();
    }
  }
  if (!log_) return;
  copy_log();
  std::string rest = log_->take_rest();
  remove_other_flags(rest);
  subject_.append(kLogFileEnding, rest);
  if (has_ended || !log_output_.empty()) log_->remove();
}

}  // namespace

bool has_jvm_started(const Process& jvm) {
  constexpr Nanos kLongStart = std::chrono::seconds(2);
  const std::optional<ProcessState> state = jvm.state();
  const std::optional<fragments::PerfData> data = JvmCounterFile(jvm).read();
  return state && (data || state->age > kLongStart);
}

void follow_hotspot(Subject& subject, const Inbox& inbox, const std::string& log,
                    bool with_allocations) {
  auto tap = std::make_unique<HotspotTap>(subject);
  tap->follow(inbox, log, with_allocations);
  subject.tap = std::move(tap);
}

void attach_to_hotspot(Subject& subject, bool with_allocations) {
  auto tap = std::make_unique<HotspotTap>(subject);
  tap->attach(with_allocations);
  subject.tap = std::move(tap);
}

}  // namespace gcconv::recorder
