#include "emitters/trace/chrome_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>
#include <vector>

#include "emitters/escape.h"
#include "emitters/plain_value.h"
#include "emitters/text/human.h"
#include "model/records/profile.h"
#include "model/registry/fields.h"

namespace gcconv {
namespace {

// Viewers add fractions as doubles, and then lose slices that end with their parent.
using Micros = std::int64_t;
using Args = std::initializer_list<NamedValue>;

enum class Track : std::uint8_t { kPauses, kSafepoints, kYoung, kOld, kStalls, kIterations };
constexpr auto kTrackNames =
    words("Pauses", "Safepoints", "Concurrent (young)", "Concurrent", "Stalls", "Iterations");
constexpr Count kIdsPerProcess = 10;  // a pid, and a tid for each track

struct Slice {
  Micros start = 0;
  Micros end = 0;
};

Micros micros(Nanos span) { return std::chrono::round<std::chrono::microseconds>(span).count(); }

bool runs_concurrently(const Cycle& cycle) {
  return cycle.kind == CycleKind::kOld ||
         (cycle.kind == CycleKind::kYoung && cycle.collector->young_is_concurrent &&
          cycle.failure == Failure::kNone);
}

// Of a cycle that has no stated duration, as far as its phases reach.
Nanos extent_of(const Cycle& cycle) {
  if (cycle.duration) return *cycle.duration;
  Nanos extent{};
  for (const Phase& phase : cycle.phases) {
    if (phase.start.elapsed && cycle.start.elapsed) {
      extent = std::max(extent, *phase.start.elapsed + phase.duration - *cycle.start.elapsed);
    }
  }
  return extent;
}

// Empty where the runtime has none.
Name own_word_for(const Pause& pause, const RuntimeProfile& runtime) {
  return runtime.word_for_cycle != nullptr && pause.kind
             ? runtime.word_for_cycle(*pause.kind, pause.name)
             : Name();
}

}  // namespace

class ChromeTrace::Process final : public RunSink {
 public:
  Process(ChromeTrace& trace, const Run& run)
      : trace_(trace), out_(trace.out_), run_(run), pid_(trace.processes_++ * kIdsPerProcess + 1) {}

  void on_pause(const Pause& pause) override {
    const Slice slice = place(Track::kPauses, pause.start, pause.duration);
    write_slice(Track::kPauses, "pause", pause.name.empty() ? "Pause" : pause.name.view(), slice,
                {{"gc_id", value_of(pause.gc_id)},
                 {"kind", value_of(pause.kind)},
                 {"collection", value_of(own_word_for(pause, *run_.runtime))},
                 {"cause", value_of(pause.cause)},
                 {"failure", value_of(pause.failure)},
                 {"duration_ms", value_of(pause.duration)},
                 {"time", date_of(pause.start.wall, pause.start.zone)},
                 {"start_s", seconds_of(pause.start.elapsed)},
                 {"heap_before_bytes", value_of(pause.heap.before)},
                 {"heap_after_bytes", value_of(pause.heap.after)},
                 {"line", value_of(pause.where.line)}});
    write_phases(Track::kPauses, pause.phases, pause.start, slice);
    last_pause_ = slice;
  }

  void on_cycle(const Cycle& cycle) override {
    Slice slice = last_pause_;
    if (runs_concurrently(cycle)) {
      const Track track = cycle.kind == CycleKind::kYoung ? Track::kYoung : Track::kOld;
      slice = place(track, cycle.start, extent_of(cycle));
      write_slice(track, "cycle", cycle.name.empty() ? "Cycle" : cycle.name.view(), slice,
                  {{"gc_id", value_of(cycle.gc_id)},
                   {"cause", value_of(cycle.cause)},
                   {"complete", cycle.complete},
                   {"duration_ms", value_of(cycle.duration)},
                   {"pause_ms", value_of(cycle.pause_time)}});
      write_phases(track, cycle.phases, cycle.start, slice);
    } else if (cycle.start.elapsed) {
      slice = {time_of(cycle.start), time_of(cycle.start.shifted(extent_of(cycle)))};
    }

    write_counter("Heap", slice.start, "used", value_of(cycle.heap.before));
    write_counter("Heap", slice.end, "used", value_of(cycle.heap.after));
    write_counter("Heap limit", slice.end, "committed", value_of(cycle.heap.committed));
    for (const SpaceRole role :
         {SpaceRole::kYoung, SpaceRole::kOld, SpaceRole::kLargeObjects, SpaceRole::kMetadata}) {
      const auto& [space, sizes] = cycle.spaces.with_role(role);
      write_counter("After GC", slice.end, space->name, value_of(sizes.after));
    }
  }

  void on_safepoint(const Safepoint& safepoint) override {
    const Slice slice = place(Track::kSafepoints, safepoint.start, safepoint.duration);
    write_slice(Track::kSafepoints, "safepoint",
                safepoint.name.empty() ? "Safepoint" : safepoint.name.view(), slice,
                {{"duration_ms", value_of(safepoint.duration)},
                 {"time_to_safepoint_ms", value_of(safepoint.time_to_safepoint)},
                 {"line", value_of(safepoint.where.line)}});
    if (!safepoint.time_to_safepoint) return;
    write_phases(Track::kSafepoints,
                 {{.name = "Reaching safepoint",
                   .start = safepoint.start,
                   .duration = *safepoint.time_to_safepoint}},
                 safepoint.start, slice);
  }

  // Stalls of different threads overlap freely, so they are asynchronous events.
  void on_stall(const Stall& stall) override {
    const std::string id = fmt::format(R"(,"id2":{{"local":"{:#x}"}})", ++stalls_);
    const Micros start = time_of(stall.start);
    begin_event('b', Track::kStalls, "stall", word_for(stall.kind), start) << id;
    end_event({{"thread", value_of(stall.thread)}, {"duration_ms", value_of(stall.duration)}});
    begin_event('e', Track::kStalls, "stall", word_for(stall.kind),
                start + micros(stall.spread.value_or(stall.duration)))
        << id;
    end_event({});
  }

  void on_sample(const Sample& sample) override {
    write_counter(sample.kind->name, time_of(sample.start),
                  sample.detail.empty() ? "value" : sample.detail.view(), sample.value);
  }

  void on_statistic(const Statistic& row) override {
    write_counter(fmt::format("{}: {} ({})", row.group.view(), row.name.view(), row.unit.view()),
                  time_of(row.start), "avg_10s", row.windows[0].average);
  }

  void on_marker(const Marker& marker) override {
    begin_event('i', Track::kPauses, "marker", word_for(marker.kind), time_of(marker.start))
        << R"(,"s":"p")";
    end_event({});
  }

  void on_loss(const Loss& loss) override {
    begin_event('i', Track::kPauses, "loss", word_for(loss.kind), time_of(loss.start))
        << R"(,"s":"p")";
    end_event({{"duration_ms", value_of(loss.duration)}, {"count", value_of(loss.count)}});
  }

  void on_iteration(const Iteration& iteration) override {
    if (!iteration.duration) return;
    write_slice(
        Track::kIterations, "iteration", word_for(iteration.mode),
        place(Track::kIterations, iteration.start, *iteration.duration),
        {{"operations", iteration.operations}, {"allocated_bytes", value_of(iteration.allocated)}});
  }

  void finish(const Run& run) override {
    std::string name = human_run_name(run);
    if (run.collector.known()) name += fmt::format(" ({})", run.collector->name);
    if (!run.first.elapsed) name += ": no timestamps, so pauses are laid end to end";
    write_metadata(Track::kPauses, "process_name", {{"name", name}});
    write_metadata(Track::kPauses, "process_sort_index", {{"sort_index", pid_}});
    for (std::size_t i = 0; i < kTrackNames.size(); ++i) {
      if (!used_[i]) continue;
      write_metadata(static_cast<Track>(i), "thread_name", {{"name", kTrackNames[i]}});
      write_metadata(static_cast<Track>(i), "thread_sort_index", {{"sort_index", value_of(i + 1)}});
    }
  }

 private:
  Micros time_of(const Stamp& stamp) {
    if (!stamp.elapsed) return last_pause_.end;
    if (!origin_) origin_ = origin_given(stamp);
    return std::max<Micros>(micros(*stamp.elapsed - *origin_), 0);
  }

  Nanos origin_given(const Stamp& record) {
    const Stamp& first =
        run_.first.elapsed && run_.first.elapsed < record.elapsed ? run_.first : record;
    if (trace_.source_ != run_.id.source || !trace_.source_start_) {
      trace_.source_ = run_.id.source;
      trace_.source_start_ = first.wall;
    }
    const Nanos offset = first.wall
                             ? std::clamp(*first.wall - *trace_.source_start_, Nanos{}, kMaxElapsed)
                             : Nanos{};
    return *first.elapsed - offset;
  }

  // Logs stamp lines to the millisecond, so a slice can seem to start before the last one ended.
  Slice place(Track track, const Stamp& start, Nanos duration) {
    Micros& track_end = ends_[static_cast<std::size_t>(track)];
    const Micros stamped = start.elapsed ? time_of(start) : track_end;
    const Micros length = start.elapsed && *start.elapsed >= *origin_
                              ? time_of(start.shifted(duration)) - stamped
                              : micros(duration);
    const Slice slice{std::max(stamped, track_end), std::max(stamped, track_end) + length};
    track_end = slice.end;
    return slice;
  }

  // Phases stay inside their parent, and those with only a duration are laid end to end.
  void write_phases(Track track, const std::vector<Phase>& phases, const Stamp& owner_start,
                    Slice owner) {
    std::vector<Slice> free{owner};  // at each depth, what is left of the parent
    for (const Phase& phase : phases) {
      free.resize(std::clamp<std::size_t>(phase.depth, 1, free.size()));
      Slice& room = free.back();
      const bool stamped = phase.start.elapsed && owner_start.elapsed;
      const Micros wanted =
          stamped ? owner.start + micros(*phase.start.elapsed - *owner_start.elapsed) : room.start;
      Slice slice{.start = std::clamp(wanted, room.start, room.end)};
      room.start = slice.end = std::min(slice.start + micros(phase.duration), room.end);
      free.push_back(slice);
      if (slice.start == slice.end || phase.name.empty()) continue;
      write_slice(track, "phase", phase.name.view(), slice,
                  {{"duration_ms", value_of(phase.duration)},
                   {"generation", value_of(phase.generation)},
                   {"estimated", stamped ? Value() : Value(true)}});
    }
  }

  void write_slice(Track track, std::string_view category, std::string_view name, Slice slice,
                   Args args) {
    write_integer(begin_event('X', track, category, name, slice.start) << R"(,"dur":)",
                  slice.end - slice.start);
    end_event(args);
  }

  void write_counter(std::string_view name, Micros time, std::string_view key, const Value& value) {
    if (!is_known(value)) return;
    begin_event('C', Track::kPauses, "counter", name, time);
    end_event({{key, value}});
  }

  void write_metadata(Track track, std::string_view name, Args args) {
    begin_event('M', track, "__metadata", name, 0);
    end_event(args);
  }

  Buffer& begin_event(char type, Track track, std::string_view category, std::string_view name,
                      Micros time) {
    used_[static_cast<std::size_t>(track)] = true;
    out_ << (std::exchange(trace_.has_events_, true) ? ",\n" : "\n");
    write_json_text(out_ << R"({"ph":")" << type << R"(","cat":")" << category << R"(","name":)",
                    name);
    write_integer(out_ << R"(,"pid":)", pid_);
    write_integer(out_ << R"(,"tid":)", pid_ + 1 + static_cast<Count>(track));
    write_integer(out_ << R"(,"ts":)", time);
    return out_;
  }

  void end_event(Args args) {
    out_ << R"(,"args":{)";
    bool is_first = true;
    for (const NamedValue& arg : args) {
      if (!is_known(arg.value)) continue;
      if (!std::exchange(is_first, false)) out_ << ',';
      write_json_text(out_, arg.name);
      write_json(out_ << ':', arg.value);
    }
    out_ << "}}";
    out_.end_record();
  }

  ChromeTrace& trace_;
  Buffer& out_;
  const Run& run_;
  Count pid_;
  std::optional<Nanos> origin_;  // the elapsed time at which `ts` is 0
  std::array<Micros, kTrackNames.size()> ends_{};
  std::array<bool, kTrackNames.size()> used_{};
  Slice last_pause_;
  Count stalls_ = 0;
};

ChromeTrace::ChromeTrace(Buffer& out) : out_(out) { out_ << R"({"traceEvents":[)"; }

std::unique_ptr<RunSink> ChromeTrace::open_run(const Run& run) {
  return std::make_unique<Process>(*this, run);
}

void ChromeTrace::finish() { out_ << "\n]}\n"; }

}  // namespace gcconv
