// Turns jstat's counters, which only ever grow, into the totals of the intervals between rows.
#include <fmt/format.h>

#include <memory>
#include <optional>
#include <utility>

#include "model/records/quantities.h"
#include "model/runtimes/hotspot/terms.h"
#include "parsers/fragments/fragment_parsers.h"
#include "parsers/fragments/held_runs.h"
#include "parsers/fragments/jstat_table.h"

namespace gcconv::fragments {
namespace {

template <typename T>
bool fell(const std::optional<T>& from, const std::optional<T>& to) {
  return from && to && *to < *from;
}

bool is_of_another_jvm(const JvmCounters& previous, const JvmCounters& row) {
  return fell(previous.uptime, row.uptime) || fell(previous.young, row.young) ||
         fell(previous.full, row.full) || fell(previous.concurrent, row.concurrent) ||
         fell(previous.gc_time, row.gc_time) ||
         previous.uptime.has_value() != row.uptime.has_value();
}

class JstatParser final : public FragmentParser {
 public:
  JstatParser(Reading& reading, const Origin& origin)
      : FragmentParser(reading, origin, hotspot::kJstat) {}

  bool read(const Line& line) override { return read_header(line) || (table_ && read_row(line)); }
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }

  // The header ties the rows that follow to this sender.
  bool active() const override { return table_.has_value(); }
  void idle() override { runs().release(); }
  void finish() override {
    end_run();
    runs().finish();
    table_.reset();
  }

 private:
  struct Sampled {
    JvmCounters row;
    Stamp time;
    Position where;
  };

  bool read_header(const Line& line) {
    std::optional<JstatTable> table = JstatTable::from_header(line.text);
    if (!table || origin_.has_log()) return false;
    table_ = std::move(table);
    return true;
  }

  bool read_row(const Line& line) {
    const std::optional<JvmCounters> row = table_->scan_row(line.text);
    if (!(row || table_->resembles_row(line.text)) || origin_.has_log()) return false;
    if (row) {
      add(*row, line);
    } else if (runs().has_run()) {
      ++runs().run().unrecognized_lines;
      runs().report(line.terminated ? Problem::kUnrecognized : Problem::kCutOff,
                    "left out a row of jstat that does not fit its header",
                    runs().position_of(line));
    }
    return true;
  }

  void add(const JvmCounters& row, const Line& line) {
    const bool steps_back = previous_ && is_of_another_jvm(previous_->row, row);
    // An idle JVM's rows are the same unless they have a time.
    const Sighting record{.fingerprint = fingerprint_of(line.text)};
    const bool stands_still = previous_ && row.uptime && row.uptime == previous_->row.uptime;
    if (runs().is_repeat(record,
                         steps_back     ? Step::kBack
                         : stands_still ? Step::kStill
                                        : Step::kOn,
                         runs().position_of(line)))
      return;
    if (steps_back) end_run();
    if (!previous_) {
      runs().start_run();
      suspects_ = std::make_shared<Suspects>();
    }
    suspects_->narrow_to(row.suspects);
    if (row.collector.known()) runs().run().collector = row.collector;
    const Sampled sampled{row, runs().clock().stamp(origin_.complete({.uptime = row.uptime})),
                          runs().position_of(line)};
    if (previous_) {
      if (!std::exchange(has_interval_, true)) note_earlier_collections(*previous_);
      add_interval(*previous_, sampled);
    }
    previous_ = sampled;
  }

  // A later row can show the collector, and with it what the columns mean.
  void add_interval(const Sampled& from, const Sampled& to) {
    runs().add_later([from, to, suspects = suspects_](const Run& run) {
      JvmCounters last = to.row;
      last.suspects = *suspects;
      Totals totals = totals_between(from.row, last, run.collector);
      totals.start = from.time;
      // The clock of an envelope can step back.
      if (from.time.elapsed && to.time.elapsed >= from.time.elapsed)
        totals.duration = *to.time.elapsed - *from.time.elapsed;
      totals.where = to.where;
      return totals;
    });
  }

  void note_earlier_collections(const Sampled& first) {
    const Totals earlier = totals_between(kCountersAtJvmStart, first.row, runs().run().collector);
    if (earlier.pause_time.value_or(Nanos{}) == Nanos{}) return;
    runs().report(
        Problem::kNotice,
        fmt::format("figures are from jstat's first row to its last, and leave out the {} "
                    "of pauses before it; the last row alone gives the JVM's whole life",
                    span_text(*earlier.pause_time)),
        first.where);
  }

  // A row by itself, as from "jstat -gc PID", tells of all the time since the JVM started.
  void add_whole_life(const Sampled& only) {
    Sampled start{.row = kCountersAtJvmStart};
    if (only.row.uptime) {
      start.time = only.time.shifted(-*only.row.uptime);
      if (start.time.wall && !plausible(*start.time.wall)) start.time.wall.reset();
    }
    Sampled end = only;
    if (!only.row.uptime) end.time = runs().run().last = {};
    runs().run().first = start.time;
    add_interval(start, end);
  }

  void end_run() {
    if (previous_ && !has_interval_) add_whole_life(*previous_);
    runs().end_run();
    previous_.reset();
    has_interval_ = false;
  }

  std::optional<JstatTable> table_;
  std::optional<Sampled> previous_;
  std::shared_ptr<Suspects> suspects_;  // by all rows of the run so far
  bool has_interval_ = false;
};

}  // namespace

std::unique_ptr<LineParser> make_jstat_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<JstatParser>(reading, origin);
}

}  // namespace gcconv::fragments
