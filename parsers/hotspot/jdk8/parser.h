// Finds the GC records of JDK 6 to 8 in a stream of lines.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "parsers/hotspot/jdk8/lifetimes.h"
#include "parsers/hotspot/jdk8/prefix.h"
#include "parsers/hotspot/jdk8/record.h"
#include "parsers/hotspot/log_run.h"

namespace gcconv::hotspot {

// A record is a nest of brackets that the JVM writes piece by piece. It can span lines, and other
// threads write between its pieces. So the text is read as pieces, with a stack of the open
// brackets that will end in a duration, and what is no known piece is passed over.
//
// Each private method that is given a cursor takes one piece and returns true, or returns false
// and changes nothing.
class Jdk8Parser final : public LineParser {
 public:
  Jdk8Parser(Reading& reading, const Origin& origin)
      : LineParser(reading, origin), lifetimes_(reading, origin) {}

  // A line that goes on with an open record is of this format too.
  bool read(const Line& line) override;
  bool read_block(LineBlock& lines) override;
  bool read_pieces(const Line& line) override;
  TextRun* latest_run() override { return active() ? &run() : nullptr; }

  bool active() const override { return lifetimes_.current() != nullptr; }
  void next_file() override {
    read_unjoined();
    lifetimes_.next_file();
  }
  void idle() override;
  void finish() override;

 private:
  static constexpr std::size_t kMaxDepth = 16;  // of brackets; a deeper record is given up

  enum class Bracket : std::uint8_t { kRecord, kYoung, kOld, kPhase };
  struct Frame {
    Bracket bracket = Bracket::kRecord;
    Name name;                     // of a phase
    std::optional<Nanos> started;  // a phase's distance from the start of its record
  };
  // Sizes that are due, in a bracket that has no duration.
  enum class Due : std::uint8_t { kNone, kYoung, kOld, kClassSpace, kPermanent };

  // Lines: parser.cc.
  bool read_whole(const Line& line);
  bool read_among_other_text(const Line& line);
  bool read_after_broken(const Line& line);
  void read_unjoined();
  bool read_rest(Cursor& in, bool at_boundary);
  bool holds_back(Suspicion why) const {
    return is_untouched_ && active() && origin_.link->holds_back(why);
  }
  bool steps_back() const { return active() && jvm().goes_back_at(prefix_.time); }
  void skip_indent(Cursor& in);
  void end_line();

  // The pieces between brackets: pieces.cc.
  bool piece(Cursor& in);
  void usual_end_of_record(Cursor& in);
  bool words(Cursor& in);
  bool header(Cursor& in);
  bool stopped_time(Cursor& in);
  bool tenuring(Cursor& in);
  bool shenandoah_words(Cursor& in);
  bool shenandoah_heap(Cursor& in);
  Occupancy* place_for_sizes() const;
  bool sizes(Cursor& in);
  bool occupancy(Cursor& in);
  bool marker(Cursor& in);
  bool dashes(Cursor& in);
  enum class Unread : std::uint8_t { kNothing, kDetail, kPause };
  bool not_understood(Unread what = Unread::kDetail);
  Stamp take_stamp(jdk8::Stamped what = jdk8::Stamped::kOther);
  static void pass_over(Cursor& in);

  // Brackets: brackets.cc.
  bool bracket(Cursor& in);
  bool after_gc(Cursor& in);
  bool record(Cursor& in, jdk8::Heading heading);
  bool shenandoah_record(Cursor& in);
  bool concurrent(Cursor& in, Collector collector);
  bool generation(Cursor& in);
  bool cms_occupancy(Cursor& in);
  bool cpu_times(Cursor& in);
  bool other_bracket(Cursor& in);
  bool unknown_bracket(Cursor& in);
  bool g1_detail(Cursor& in);
  bool phase(Name name);
  bool duration(Cursor& in);

  // The stack: frames.cc.
  jdk8::Record& open_record(jdk8::Heading heading);
  void push(const Frame& frame);
  void close(Nanos duration);
  void close_record(Nanos duration);
  // `in_mid_run`: the log goes on without the end of the open record.
  void abandon(bool in_mid_run = false);

  bool inside(Bracket bracket) const {
    return depth_ > 0 && frames_[depth_ - 1].bracket == bracket;
  }
  jdk8::Jvm& jvm() const { return *lifetimes_.current(); }
  LogRun& run() const { return jvm().run(); }

  jdk8::Lifetimes lifetimes_;
  PauseTitles titles_{reading_};

  const Line* line_ = nullptr;  // the one being read
  std::string broken_;          // a line that waits for the rest of its last piece
  Count broken_line_ = 0;
  // No piece of the line has been read, so its stream can still take it back.
  bool is_untouched_ = false;
  std::size_t indent_ = 0;            // the blanks in front of the current piece
  Unread unread_ = Unread::kNothing;  // the most that the line has and was not understood
  jdk8::Prefix prefix_;               // the latest stamps, until a piece takes them

  std::array<Frame, kMaxDepth> frames_;
  std::size_t depth_ = 0;
  std::size_t suspended_ = 0;  // brackets outside any record that will end after the current one
  jdk8::Record outer_;
  jdk8::Record nested_;
  jdk8::Record* record_ = nullptr;  // the innermost open one
  bool has_nested_ = false;         // nested_ is whole, and waits for outer_ to end
  Name last_cause_;
  Due due_ = Due::kNone;
  bool cpu_due_ = false;                // the next "[Times" is the held pause's
  std::optional<Position> lost_start_;  // the end of a record from before the run's first
};

}  // namespace gcconv::hotspot
