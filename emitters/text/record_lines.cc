#include "emitters/text/record_lines.h"

#include <fmt/format.h>

#include <string>

#include "emitters/text/human.h"
#include "model/records/quantities.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

struct Described {
  std::optional<Nanos> duration;
  std::string what;
  Tone tone = Tone::kPlain;
};

// "Pause Full (System.gc())  33.0 MiB to 9.00 MiB of 40.0 MiB"
template <typename Collection>
Described describe_collection(const Collection& record) {
  Described line{record.duration, std::string(record.name.view())};
  if (!record.cause.empty()) line.what += fmt::format(" ({})", record.cause.view());
  const Occupancy& heap = record.heap;
  if (heap.before && heap.after) {
    line.what += fmt::format("  {} to {}", size_text(*heap.before), size_text(*heap.after));
    if (heap.committed) line.what += fmt::format(" of {}", size_text(*heap.committed));
  }
  if (record.kind == CycleKind::kFull) line.tone = Tone::kWarning;
  if (record.failure != Failure::kNone) {
    line.what += fmt::format("  failure: {}", word_for(record.failure));
    line.tone = Tone::kWarning;
  }
  return line;
}

Described describe(const Pause& pause) { return describe_collection(pause); }

Described describe(const Cycle& cycle) {
  Described line = describe_collection(cycle);
  if (cycle.pause_time && cycle.pause_time != cycle.duration)
    line.what += fmt::format("  paused {}", span_text(*cycle.pause_time));
  if (!cycle.complete) line.what += "  unfinished";
  return line;
}

Described describe(const Safepoint& safepoint) {
  Described line{safepoint.duration, fmt::format("Safepoint {}", safepoint.name.view())};
  if (safepoint.time_to_safepoint)
    line.what += fmt::format("  {} to reach it", span_text(*safepoint.time_to_safepoint));
  return line;
}

Described describe(const Stall& stall) {
  return {stall.duration, fmt::format("{} ({})", name_for(stall.kind).view(), stall.thread),
          Tone::kWarning};
}

Described describe(const OwnedPhase& owned) {
  return {owned.phase.duration, fmt::format("{}: {}", owned.owner.view(), owned.phase.name.view())};
}

Described describe(const Sample& sample) {
  return {{},
          fmt::format("{} {} {}", sample.kind->name,
                      value_text(unit_of(sample.kind->name), sample.value), sample.detail.view())};
}

Described describe(const Allocation& allocation) {
  return {{},
          fmt::format("{} {} {} {}", word_for(allocation.kind),
                      value_text(Unit::kBytes, value_of(allocation.bytes)),
                      allocation.type.known() ? allocation.type.view() : allocation.thread.view(),
                      allocation.stack.site().view())};
}

// Any other kind shows the fields that it has.
template <typename Record>
Described describe(const Record& record) {
  Described line{{}, std::string(kKindOf<Record>.tag)};
  FieldValues fields([&](std::string_view name, const Value& value) {
    if (is_known(value) && name != "file" && name != "line")
      line.what += fmt::format("  {} {}", name, human({name}, value));
  });
  visit_fields(fields, record);
  return line;
}

class LineSink final : public UniformSink<LineSink> {
 public:
  LineSink(const RecordLines& settings, const Run& run, Buffer& out)
      : settings_(settings), run_(run), out_(out) {}

  template <typename Record>
  void on_record(const Record& record) {
    if (settings_.table == "all" || settings_.table.starts_with(kKindOf<Record>.tag))
      write(record.start, describe(record));
    if constexpr (requires { record.phases; }) {
      if (settings_.table != "phases") return;
      for (const Phase& phase : record.phases) {
        const OwnedPhase owned = owned_phase(phase, record);
        write(owned.start, describe(owned));
      }
    }
  }

 private:
  void write(const Stamp& start, const Described& line) {
    if (!settings_.takes_another()) return;
    const TextStyle& style = settings_.style;
    out_ << style.paint(fmt::format("{:>12}", human_moment(start)), Tone::kQuiet) << "  "
         << style.paint(fmt::format("{:>8}", line.duration ? span_text(*line.duration) : ""),
                        Tone::kHeading)
         << "  "
         << style.paint(line.what.substr(0, line.what.find_last_not_of(' ') + 1), line.tone);
    const std::string name =
        settings_.names_source ? human_run_name(run_) : std::string(run_.label.view());
    if (!name.empty()) out_ << "  " << style.paint(name, Tone::kQuiet);
    (out_ << '\n').end_record();
  }

  const RecordLines& settings_;
  const Run& run_;
  Buffer& out_;
};

}  // namespace

std::unique_ptr<RunSink> RecordLines::open_run(const Run& run, Buffer& out) const {
  return std::make_unique<LineSink>(*this, run, out);
}

}  // namespace gcconv
