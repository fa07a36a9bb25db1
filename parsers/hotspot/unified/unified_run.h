// Reads the messages of one JVM's unified log.
#pragma once

#include <string>

#include "parsers/hotspot/assembler.h"
#include "parsers/hotspot/shenandoah.h"
#include "parsers/hotspot/unified/g1.h"
#include "parsers/hotspot/unified/gc_ids.h"
#include "parsers/hotspot/unified/message.h"
#include "parsers/hotspot/unified/unwanted.h"
#include "parsers/hotspot/unified/zgc.h"
#include "parsers/hotspot/unified/zgc_statistics.h"

namespace gcconv::hotspot {

// Compares each line's date with the one before as text, which is quicker than reading it.
class DateOrder {
 public:
  // To a tenth of a second, as threads that log at once can be a little out of order.
  bool falls_at(std::string_view date) {
    constexpr std::size_t kTenths = sizeof "2026-03-14T03:11:58.1" - 1;
    constexpr std::size_t kZone = sizeof "2026-03-14T03:11:58.123" - 1;
    if (date.size() != latest_.size() || std::memcmp(date.data(), latest_.data(), kTenths) == 0)
      return false;
    const std::string_view latest(latest_.data(), latest_.size());
    const bool falls = date < latest && date.substr(kZone) == latest.substr(kZone);
    std::memcpy(latest_.data(), date.data(), latest_.size());
    return falls;
  }

 private:
  std::array<char, sizeof "2026-03-14T03:11:58.123+0000" - 1> latest_{};
};

// Lines are told by their text alone, because many products log without tags.
class UnifiedRun {
 public:
  UnifiedRun(Reading& reading, const Origin& origin, std::string_view host,
             std::optional<Count> pid);

  // Whether a message without a GC id is GC output, whatever its tags.
  static bool recognises(std::string_view text);
  // Whether it is one of the lines that a JVM can start its log with.
  static bool opens_log(std::string_view text);

  // How a message follows on those before it.
  enum class Turn : std::uint8_t {
    kOnward,
    kBack,        // by a little: it may be a repeat
    kFarBack,     // it is a repeat, or else from a later JVM
    kNewProcess,  // it is a JVM's header
  };
  Turn step_to(const Message& message) {
    const Turn turn = !message.id                   ? step_without_id(message)
                      : *message.id < ids_.newest() ? step_to_older_id(message)
                                                    : Turn::kOnward;
    // The lines of an earlier JVM can have a later uptime and a later id.
    const bool is_earlier = dates_.falls_at(message.layout.date(message.line.text));
    return turn == Turn::kOnward && is_earlier ? Turn::kBack : turn;
  }

  // Whether a whole line with the GC id of the one before need not be read at all. Most are such.
  bool can_pass_over(std::string_view text) const {
    return !run_.wants.phases && !before_boundary_ && unwanted_.has(text);
  }

  // For any other line.
  [[gnu::always_inline]] void read(const Message& message) {
    run_.line_number = message.line.number;
    if (before_boundary_) cross_file_boundary(message);
    if (!message.id || !message.line.terminated) return read_unusual_line(message);
    read_whole_line(message);
  }

  // The lines that follow come from the next file of a rotated set.
  void next_file();
  void finish() {
    ids_.finish();
    assembler_.finish();
  }

  LogRun& run() { return run_; }
  Assembler& assembler() { return assembler_; }

 private:
  Turn step_without_id(const Message& message) const;
  Turn step_to_older_id(const Message& message);
  Turn step_in_time(const LineTime& time) const;
  void see_id(const Message& message) {
    if (*message.id != ids_.newest()) ids_.see(*message.id, [&] { return message.stamp(run_); });
  }
  void cross_file_boundary(const Message& message);

  [[gnu::always_inline]] void read_whole_line(const Message& message) {
    see_id(message);
    const bool understood = run_.info.collector == kZgc
                                ? zgc_.read(message)
                                : g1_.detail(message) || read_with_id(message);
    if (!understood) count_unless_passed_over(message);
  }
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
  bool pause_without_id(const Message& message);
  bool pacing(const Message& message);
  bool header(Cursor in, const Message& message);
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

  GcIds ids_{run_, assembler_};
  DateOrder dates_;
  bool lacks_ids_ = false;  // its pauses have none, as after `grep -o`
  Count announced_at_ = 0;  // the line of "Using ..."
  Name operation_;          // of the safepoint that was entered, on JDK 9 to 12
  bool saw_safepoint_ = false;
  std::string last_metaspace_text_;
  Occupancy last_metaspace_;

  // Around a change of file: the end of the old one, and the start of the new.
  std::optional<Stamp> before_boundary_;
  std::optional<Stamp> after_boundary_;
};

}  // namespace gcconv::hotspot
