// Reads the messages of one JVM's unified log.
#pragma once

#include "parsers/hotspot/assembler.h"
#include "parsers/hotspot/shenandoah.h"
#include "parsers/hotspot/unified/g1.h"
#include "parsers/hotspot/unified/message.h"
#include "parsers/hotspot/unified/unwanted.h"
#include "parsers/hotspot/unified/zgc.h"
#include "parsers/hotspot/unified/zgc_statistics.h"

namespace gcconv::hotspot {

// Lines are told by their text alone, because many products log without tags.
class UnifiedRun {
 public:
  UnifiedRun(Reading& reading, const Origin& origin);

  // Whether a message without a GC id is GC output, whatever its tags.
  static bool recognises(std::string_view text);
  // Whether it is one of the lines that a JVM can start its log with.
  static bool opens_log(std::string_view text);

  // Whether the message must come from a later JVM than this one.
  bool restarted_by(const Message& message) {
    if (!message.id) return restarted_without_id(message);
    return *message.id < newest_id_ && restarted_with_older_id(message);
  }

  // Whether a whole line with the GC id of the one before need not be read at all. Most are such.
  bool can_pass_over(std::string_view text) const {
    return !before_boundary_ && unwanted_.has(text);
  }

  // For any other line.
  void read(const Message& message) {
    run_.line_number = message.line.number;
    if (before_boundary_) cross_file_boundary(message);
    if (!message.id || !message.line.terminated) return read_unusual_line(message);
    if (*message.id > newest_id_) advance_to(*message.id);
    const bool understood =
        run_.info.collector == kZgc ? zgc_.read(message) : read_with_id(message);
    if (!understood) count_unless_passed_over(message);
  }

  // The lines that follow come from the next file of a rotated set.
  void next_file();

  LogRun& run() { return run_; }
  Assembler& assembler() { return assembler_; }

 private:
  bool restarted_without_id(const Message& message) const;
  bool restarted_with_older_id(const Message& message);
  void advance_to(GcId id);
  void cross_file_boundary(const Message& message);

  void read_unusual_line(const Message& message);
  void count_unless_passed_over(const Message& message);
  bool read_with_id(const Message& message);
  bool pause(const Message& message);
  bool concurrent(const Message& message);
  bool generation(Space space, Collector collector, Cursor in, const Message& message);
  bool metaspace(Cursor in, const Message& message);
  bool cpu_times(Cursor in, const Message& message);
  bool pause_phase(const Message& message);

  bool read_without_id(const Message& message);
  bool header(Cursor in);
  bool safepoint(Cursor in, const Message& message);
  bool dropped(Cursor in, const Message& message);

  LogRun run_;
  UnwantedLines unwanted_{run_.wants};
  Assembler assembler_{run_};
  PauseTitles titles_{run_.reading};
  G1Lines g1_{run_, assembler_};
  ZgcLines zgc_{run_, assembler_, titles_};
  ZgcStatistics statistics_{run_};
  ShenandoahCycles shenandoah_{run_, assembler_};

  GcId newest_id_ = -1;
  Count announced_at_ = 0;  // the line of "Using ..."
  Name operation_;          // of the safepoint that was entered, on JDK 9 to 12
  bool saw_safepoint_ = false;

  // Around a change of file: the end of the old one, and the start of the new.
  std::optional<Stamp> before_boundary_;
  std::optional<Stamp> after_boundary_;
};

}  // namespace gcconv::hotspot
