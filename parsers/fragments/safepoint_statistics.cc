// Reads the table of -XX:+PrintSafepointStatistics, which has a row for each safepoint.
#include <optional>

#include "model/runtimes/hotspot/terms.h"
#include "parsers/fragments/fragment_parsers.h"
#include "parsers/fragments/held_runs.h"
#include "parsers/text/cursor.h"

namespace gcconv::fragments {
namespace {

struct SafepointRow {
  Nanos uptime{};  // at which the JVM began to stop its threads
  std::string_view operation;
  Nanos sync{};  // the time to safepoint, of which the columns spin and block are parts
  Nanos duration{};
};

bool scan_thread_counts(Cursor& in) {
  Count ignored = 0;
  return in.blanks() && in.integer(ignored) && in.blanks() && in.integer(ignored) && in.blanks() &&
         in.integer(ignored) && in.blanks() && in.skip("]");
}

// JDK 7 and 8, then JDK 11, with fewer blanks. Times are in whole milliseconds.
// "vmop  [threads: total initially_running wait_to_block]  [time: spin block sync cleanup vmop]"
// "0.362: ParallelGCFailedAllocation  [  7  0  1  ]  [  0  0  0  0  30  ]  0"
// "   0.309: RevokeBias  [  9  0  1 ][  0  6  6  0  0 ]  0"
std::optional<SafepointRow> scan_safepoint_row(Cursor in) {
  SafepointRow row;
  if (!in.seconds(row.uptime) || !in.skip(": ") || !is_letter(in.peek())) return std::nullopt;
  row.operation = trim_end(
      in.take_while([](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == ' '; }));
  if (!(in.skip("[") && scan_thread_counts(in) && in.blanks() && in.skip("["))) return std::nullopt;

  Nanos spin{};
  Nanos block{};
  Nanos cleanup{};
  Nanos operation{};
  for (Nanos* column : {&spin, &block, &row.sync, &cleanup, &operation}) {
    if (!(in.blanks() && in.millis(*column))) return std::nullopt;
  }
  row.duration = row.sync + cleanup + operation;
  if (!(in.blanks() && in.skip("]") && plausible(row.uptime + row.duration))) return std::nullopt;
  return row;
}

// Whether the text has the brackets in the middle of a row, "1  ]  [  0".
bool has_middle_of_row(std::string_view text) {
  for (Cursor in(text); in.skip_past(" ]");) {
    if (in.blanks() && in.skip("[ ") && in.blanks() && is_digit(in.peek())) return true;
  }
  return false;
}

// "ParallelGCFailedAllocation", "G1IncCollectionPause", "GenCollectForAllocation"
bool is_collection(std::string_view operation) {
  return contains(operation, "Collect") || operation.starts_with("ParallelGC");
}

class SafepointStatisticsParser final : public FragmentParser {
 public:
  SafepointStatisticsParser(Reading& reading, const Origin& origin)
      : FragmentParser(reading, origin, hotspot::kSafepointStatistics) {}

  bool read(const Line& line) override {
    Cursor in(line.text);
    in.blanks();
    if (!is_digit(in.peek())) return false;
    const std::optional<SafepointRow> row = scan_safepoint_row(in);
    if (!row || origin_.has_log()) return false;
    add(*row, line);
    return true;
  }
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }

  // The JVM writes a row in pieces, and the program's output can come between them.
  bool read_pieces(const Line& line) override {
    if (!active() || !has_middle_of_row(line.text) || origin_.has_log()) return false;
    if (runs().has_run()) ++runs().run().unrecognized_lines;
    runs().report(line.terminated ? Problem::kUnreadLine : Problem::kCutOff,
                  "left out a row of safepoint statistics that is not whole",
                  runs().position_of(line));
    return true;
  }

  // A collection's log lines come before its row, so after one it is clear if there is a log.
  void idle() override {
    if (saw_collection_) runs().release();
  }
  void finish() override {
    runs().finish();
    saw_collection_ = false;
  }

 private:
  void add(const SafepointRow& row, const Line& line) {
    // One thread writes all rows in order, so any step back is a repeat or another JVM.
    const bool steps_back = !runs().has_run() || row.uptime < latest_;
    if (runs().is_repeat({.fingerprint = fingerprint_of(line.text)},
                         steps_back ? Step::kBack : Step::kOn, runs().position_of(line)))
      return;
    if (steps_back) {
      runs().start_run();
      runs().run().covers.safepoints = true;
    }
    latest_ = row.uptime;
    saw_collection_ |= is_collection(row.operation);
    // Rows are printed in batches, so an envelope's date says nothing of when they happened.
    const Stamp start = runs().clock().stamp({.uptime = row.uptime});
    runs().clock().cover(start, row.duration);
    runs().add(Safepoint{.start = start,
                         .duration = row.duration,
                         .time_to_safepoint = row.sync,
                         .name = reading_.intern(row.operation),
                         .where = runs().position_of(line)});
  }

  Nanos latest_{};
  bool saw_collection_ = false;
};

}  // namespace

std::unique_ptr<LineParser> make_safepoint_statistics_parser(Reading& reading,
                                                             const Origin& origin) {
  return std::make_unique<SafepointStatisticsParser>(reading, origin);
}

}  // namespace gcconv::fragments
