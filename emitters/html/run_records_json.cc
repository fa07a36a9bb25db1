#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "emitters/html/packed_tables.h"
#include "emitters/html/run_json.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;
using Cell = PackedTables::Cell;

std::int64_t rounded_to(std::int64_t number, std::int64_t unit) {
  return unit == 1 ? number : (number + unit / 2) / unit * unit;
}

Nanos floored_to(Nanos time, Nanos unit) {
  return unit == 1ns ? time : time - (time % unit + unit) % unit;
}

// Rounds a series so that the errors do not add up: the sum of any stretch stays within one unit.
class CarriedRounding {
 public:
  explicit CarriedRounding(std::int64_t unit) : unit_(unit) {}

  Cell operator()(Cell number) {
    if (!number) return {};
    const std::int64_t rounded = rounded_to(*number + carried_, unit_);
    carried_ += *number - rounded;
    return rounded;
  }

 private:
  std::int64_t unit_;
  std::int64_t carried_ = 0;
};

// Many columns hold only how a value differs from a related one, which is mostly not at all.
// page/records.js adds them up again.
class RecordsWriter {
 public:
  RecordsWriter(JsonWriter& json, const ReportedRun& reported, bool rounds)
      : json_(json),
        tables_(json),
        reported_(reported),
        records_(reported.records),
        rounds_(rounds),
        fine_(rounds ? 1us : 1ns),
        coarse_(rounds ? 1ms : 1ns) {}

  void write() {
    tables_.write([&] {
      add_stops("pauses", records_.pauses);
      add_stops("safepoints", records_.safepoints);
      add_stops("stalls", records_.stalls);
      add_cycles();
      add_floors();
      add_samples();
      add_requests();
    });
    json_.key("texts").texts(records_.texts.texts());
    json_.key("timeUnit").value(coarse_.count());
    write_what_is_left_out();
  }

 private:
  // A window's edges are whole milliseconds, so rounding down keeps each record in its window.
  Cell page_time(std::optional<Nanos> elapsed, Nanos unit) const {
    return elapsed ? Cell(floored_to(*elapsed - reported_.origin(), unit).count()) : Cell();
  }
  // The start of a row's pause, as the start of a safepoint or cycle counts from it.
  std::int64_t coarse_pause_start(const StopRow& row) const {
    return page_time(row.pause ? row.pause->start : std::nullopt, coarse_).value_or(0);
  }

  void add_stops(std::string_view name, const StopRows& stops) {
    tables_.add_table(name, stops.rows(), [&](const auto& column) {
      const auto of_pause = [&](std::string_view column_name, auto cell_of) {
        column(column_name, [&](const StopRow& row) {
          return row.pause ? Cell(cell_of(row, *row.pause)) : Cell();
        });
      };
      const auto of_safepoint = [&](std::string_view column_name, auto cell_of) {
        column(column_name, [&](const StopRow& row) {
          return row.safepoint ? Cell(cell_of(row, *row.safepoint)) : Cell();
        });
      };
      using Row = const StopRow&;
      column("goesOn", [](Row row) { return Cell(row.stop_goes_on); });
      column("class", [](Row row) { return Cell(static_cast<int>(row.stop_class)); });
      column("file", [](Row row) { return Cell((row.pause ? row.pause : row.safepoint)->file); });
      of_pause("start", [&](Row, const Halt& pause) { return page_time(pause.start, fine_); });
      of_pause("duration", [](Row, const Halt& pause) { return pause.duration.count(); });
      of_pause("line", [](Row, const Halt& pause) { return pause.line; });
      of_pause("name", [](Row, const Halt& pause) { return pause.name; });
      of_pause("detail", [](Row, const Halt& pause) { return pause.detail; });
      of_pause("word", [](Row row, const Halt&) { return row.word; });
      of_pause("kind", [](Row row, const Halt&) { return row.kind; });
      of_pause("gcId", [](Row row, const Halt&) { return row.gc_id; });
      of_safepoint("operation", [](Row, const Halt& safepoint) { return safepoint.name; });
      of_safepoint("safepointStart", [&](Row row, const Halt& safepoint) {
        const Cell start = page_time(safepoint.start, coarse_);
        return start ? Cell(*start - coarse_pause_start(row)) : Cell();
      });
      of_safepoint("safepointLine", [](Row row, const Halt& safepoint) {
        const Count pause_line = row.pause ? row.pause->line.value_or(0) : 0;
        return safepoint.line ? Cell(*safepoint.line - pause_line) : Cell();
      });
      of_safepoint("reach", [&](Row row, const Halt&) { return rounded_reach(row); });
      of_safepoint("safepointRest", [&](Row row, const Halt& safepoint) {
        const Nanos rest = safepoint.duration - (row.pause ? row.pause->duration : 0ns);
        const std::int64_t unexplained = rest.count() - rounded_reach(row).value_or(0);
        return floored_to(Nanos(unexplained) + fine_ / 2, fine_).count();
      });
    });
  }

  // Only shown, and to three digits.
  Cell rounded_reach(const StopRow& row) const {
    if (!row.time_to_safepoint) return {};
    return rounded_to(row.time_to_safepoint->count(), fine_.count());
  }

  // A power of two that parts the largest of these sizes into at least `steps`.
  Bytes size_unit(const std::vector<const CycleRow*>& cycles, auto size_of, Bytes steps) const {
    if (!rounds_) return 1;
    std::optional<Bytes> largest;
    for (const CycleRow* cycle : cycles) keep_max(largest, size_of(*cycle));
    const Bytes step = std::max<Bytes>(largest.value_or(0) / steps, 1);
    return static_cast<Bytes>(std::bit_floor(static_cast<std::uint64_t>(step)));
  }

  struct CycleWithPause {
    const CycleRow& cycle;
    const StopRow& pause;  // the first that does not start before it, which is mostly its own
    Count pause_index;
  };

  std::vector<CycleWithPause> with_pauses(const std::vector<const CycleRow*>& cycles) const {
    static constexpr StopRow kNoPause;
    const std::deque<StopRow>& pauses = records_.pauses.rows();
    const auto starts_before = [](const StopRow& row, Nanos time) {
      return row.pause->start < time;
    };
    std::vector<CycleWithPause> pairs;
    pairs.reserve(cycles.size());
    auto next = pauses.begin();
    for (const CycleRow* cycle : cycles) {
      // Cycles come as they end, so a concurrent one starts before the last did.
      for (int back = 0;
           back < 64 && next != pauses.begin() && !starts_before(next[-1], cycle->time); ++back)
        --next;
      while (next != pauses.end() && starts_before(*next, cycle->time)) ++next;
      pairs.push_back({*cycle, next != pauses.end() ? *next : kNoPause, next - pauses.begin()});
    }
    return pairs;
  }

  void add_cycles() {
    const std::vector<const CycleRow*> cycles = records_.cycles.rows();
    tables_.add_table("cycles", with_pauses(cycles), [&](const auto& column) {
      using Row = const CycleWithPause&;
      const auto of_heap = [&](std::string_view name, std::optional<Bytes> Occupancy::* size) {
        const Bytes unit =
            size_unit(cycles, [&](const CycleRow& row) { return row.heap.*size; }, 512);
        column(name, [&](Row row) {
          const std::optional<Bytes>& bytes = row.cycle.heap.*size;
          return bytes ? Cell(rounded_to(*bytes, unit)) : Cell();
        });
      };
      const auto of_flow = [&](std::string_view name, std::optional<Bytes> CycleRow::* flow) {
        CarriedRounding round(
            size_unit(cycles, [&](const CycleRow& row) { return row.*flow; }, 64));
        column(name, [&](Row row) { return round(row.cycle.*flow); });
      };
      column("pause", [](Row row) { return Cell(row.pause_index); });
      column("start", [&](Row row) {
        return Cell(*page_time(row.cycle.time, coarse_) - coarse_pause_start(row.pause));
      });
      column("duration", [&](Row row) {
        const Nanos pause = row.pause.pause ? row.pause.pause->duration : 0ns;
        return Cell((floored_to(row.cycle.duration, coarse_) - floored_to(pause, coarse_)).count());
      });
      column("gcId", [](Row row) {
        return row.cycle.gc_id ? Cell(*row.cycle.gc_id - row.pause.gc_id.value_or(0)) : Cell();
      });
      // The rest is unknown where it is the same as the pause's.
      const auto unless_same = [&](std::string_view name, auto own, auto of_pause) {
        column(name, [&](Row row) {
          return row.pause.pause && row.cycle.*own == of_pause(row.pause) ? Cell()
                                                                          : Cell(row.cycle.*own);
        });
      };
      unless_same("name", &CycleRow::name, [](const StopRow& row) { return row.pause->name; });
      unless_same("cause", &CycleRow::cause, [](const StopRow& row) { return row.pause->detail; });
      unless_same("word", &CycleRow::word, [](const StopRow& row) { return row.word; });
      unless_same("kind", &CycleRow::kind, [](const StopRow& row) { return row.kind; });
      column("complete", [](Row row) { return Cell(row.cycle.complete); });
      of_heap("before", &Occupancy::before);
      of_heap("after", &Occupancy::after);
      of_heap("committed", &Occupancy::committed);
      of_flow("allocated", &CycleRow::allocated);
      of_flow("promoted", &CycleRow::promoted);
    });
  }

  void add_floors() {
    tables_.add_table("floors", reported_.floors, [&](const auto& column) {
      column("time", [&](const ValuePoint& floor) { return page_time(floor.time, coarse_); });
      column("live", [](const ValuePoint& floor) { return Cell(std::llround(floor.value)); });
    });
  }

  // In thousandths of their unit.
  void add_samples() {
    for (const auto& [key, series] : reported_.series.samples) {
      const auto& [name, detail] = key;
      tables_.add_table(
          fmt::format("{}:{}", name, detail), series.points(), [&](const auto& column) {
            column("time", [&](const ValuePoint& point) { return page_time(point.time, 1ms); });
            column("value", [](const ValuePoint& point) {
              return Cell(std::llround(std::clamp(point.value, 0.0, 1e15) * 1000));
            });
          });
    }
  }

  void add_requests() {
    tables_.add_table("requests", reported_.requests, [&](const auto& column) {
      column("start",
             [&](const PlacedRequest& request) { return page_time(request.start, 100us); });
      column("duration", [](const PlacedRequest& request) {
        return Cell(rounded_to(request.duration.count(), 1000));
      });
      column("stopped", [](const PlacedRequest& request) {
        return Cell(rounded_to(request.stopped.count(), 1000));
      });
      column("explained", [](const PlacedRequest& request) { return Cell(request.is_explained); });
    });
  }

  void write_what_is_left_out() {
    const auto write_list = [&](std::string_view name, const StopRows& stops) {
      if (stops.is_whole()) return;
      json_.key(name).row(
          {value_of(stops.rows().size()), stops.seen, stops.longest_dropped().count()});
    };
    json_.key("thinned").object([&] {
      write_list("pauses", records_.pauses);
      write_list("safepoints", records_.safepoints);
      write_list("stalls", records_.stalls);
    });
    json_.key("cyclesInOutline").value(!records_.cycles.is_whole());
    json_.key("losses").each(records_.losses, [&](const Loss& loss) {
      json_.row({value_of(page_time(loss.start.elapsed, 1ns)), loss.duration.count(),
                 value_of(loss.kind)});
    });
    json_.key("pausedAtStart").value(reported_.run.pause_overhang.at_start.count());
    json_.key("inSafepointAtStart").value(reported_.run.safepoint_overhang.at_start.count());
    json_.key("allocatedAtEnd").value(value_of(reported_.run.allocated_after_last_cycle));
  }

  JsonWriter& json_;
  PackedTables tables_;
  const ReportedRun& reported_;
  const PageRecords& records_;
  bool rounds_;
  Nanos fine_;    // for the starts of pauses, and the lengths of safepoints
  Nanos coarse_;  // for other times
};

void write_sample_charts(JsonWriter& json, const RuntimeProfile& runtime) {
  const auto write_chart = [&](std::string_view title, const auto& write_labels) {
    json.object([&] {
      json.key("title").value(title);
      json.key("labels").object(write_labels);
    });
  };
  json.key("sampleCharts").array([&] {
    write_chart("Parts of the heap", [&] {
      json.key(PageSeries::kSpaceBefore).value(std::string_view("before GC"));
      json.key(PageSeries::kSpaceAfter).value(std::string_view("after GC"));
    });
    for (const std::span<const SampleChart> charts : {process_charts(), runtime.sample_charts}) {
      for (const SampleChart& chart : charts) {
        write_chart(chart.title, [&] {
          for (const SampleChart::Line& line : chart.lines)
            json.key(line.kind->name).value(line.label);
        });
      }
    }
  });
}

}  // namespace

void write_run_records(JsonWriter& json, const ReportedRun& reported, bool rounds) {
  json.key("records").object([&] { RecordsWriter(json, reported, rounds).write(); });
  write_sample_charts(json, *reported.run.runtime);
}

}  // namespace gcconv
