// Makes the pauses and cycles of one JVM from the tags of its log.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "parsers/openj9/tag.h"
#include "parsers/text/runs/text_run.h"

namespace gcconv::openj9 {

// A pause is an exclusive-start and its exclusive-end. A cycle can span several, overlap another,
// or share one with another; it is sent after its last.
class Jvm {
 public:
  Jvm(Reading& reading, const Origin& origin);

  void read(const Tag& tag, const Line& line);
  bool is_stopped() const { return is_stopped_; }
  void finish();

  TextRun run;

 private:
  struct OpenCycle {
    Cycle cycle;
    std::optional<Count> id;  // which its elements give as contextid
    Count last_stop = -1;     // the number of the latest pause that worked for it
    Nanos work_in_stop{};     // its increments there
    bool is_ended = false;
    bool is_abandoned = false;
  };
  struct Stop {
    Pause pause;
    Position where;  // of its start
    std::optional<Nanos> time_to_stop;
    std::optional<Count> owner;  // the id of the cycle that worked in it last
    bool ends_marking = false;
    Failure failure = Failure::kNone;  // for the next global cycle to work in it
  };

  // Tags: jvm.cc.
  bool read_frequent(const Tag& tag, const Line& line);
  bool read_cause(const Tag& tag, const Line& line);
  void read_detail(const Tag& tag);
  void read_setting(const Tag& tag);
  void read_warning(const Tag& tag, const Line& line);
  void read_sizes(const Tag& tag, Occupancy& sizes) const;
  void read_operation(const Tag& tag, const Line& line);
  void note_metronome();
  void read_quanta(const Tag& tag);
  Stamp stamp(const Tag& tag);
  void count(SampleKind kind) {
    run.sample(kind, 1, is_stopped_ ? stop_.pause.start : run.info.last);
  }

  // Pauses and cycles: open_cycles.cc.
  void begin_stop(const Tag& tag, const Line& line);
  void end_stop(const Tag& tag, const Line& line);
  void share_out(Pause& pause);
  OpenCycle* find(std::optional<Count> id);
  OpenCycle& open_cycle(const Tag& tag, std::optional<Count> id, const Line& line);
  void note_work(OpenCycle& open);
  void begin_increment(const Tag& tag, const Line& line);
  void end_increment(const Tag& tag, const Line& line);
  void end_cycle(const Tag& tag, const Line& line);
  void continue_cycle(const Tag& tag, const Line& line);
  static void abandon(OpenCycle& scavenge);
  void send_ended_cycles();

  Reading& reading_;

  std::vector<OpenCycle> cycles_;
  Stop stop_;
  bool is_stopped_ = false;
  Count stops_ = 0;
  Name kickoff_cause_;  // for the cycle that a later pause starts
  bool marking_was_aborted_ = false;
  bool in_concurrent_ = false;

  // What the nested tags are about.
  enum class Sizes : std::uint8_t { kOfNothing, kBefore, kAfter };
  Sizes sizes_ = Sizes::kOfNothing;
  std::optional<Count> context_;
};

}  // namespace gcconv::openj9
