// Tells where one JVM's part of a log ends and the next one's begins, and where files are missing.
#pragma once

#include <memory>
#include <optional>

#include "parsers/hotspot/jdk8/header.h"
#include "parsers/hotspot/jdk8/jvm.h"
#include "parsers/hotspot/jdk8/prefix.h"

namespace gcconv::hotspot::jdk8 {

enum class Stamped : std::uint8_t { kPause, kOther };

class Lifetimes {
 public:
  Lifetimes(Reading& reading, const Origin& origin) : reading_(reading), origin_(origin) {}

  // Null until the first text that is surely GC output.
  Jvm* current() const { return jvm_.get(); }
  // The same, for such text.
  Jvm& open() { return jvm_ ? *jvm_ : start(); }
  void finish();

  // Call before mend_glued_uptime() where an uptime has other text in front of it.
  void note_text_before_stamp(std::string_view text);
  // Mends an uptime that digits of that text ran into, or takes it away if it cannot be trusted.
  void mend_glued_uptime(Prefix& prefix);
  // Whether a record with this time must come from a later JVM.
  bool restarted_by(const LineTime& time, Stamped what) const {
    if (!jvm_ || !time.uptime) return false;
    return jvm_->run().clock.restarted_by(time) || (boundary_ && moved_origin(time)) ||
           ((time.uptime < jvm_->latest_start() || jvm_->run().allocated_by_exit) &&
            follows_short_life(time, what));
  }
  void restart();
  // The stamp of a record of the current JVM, which is opened if need be.
  Stamp stamp(const LineTime& time);

  void version(std::string_view text);
  void memory(std::string_view text, Count line);
  void flags(std::string_view text, Count line);
  void rotation(const Rotation& line);
  void next_file() { boundary_ = true; }

 private:
  Jvm& start();
  void check_first_uptime(const LineTime& time);
  void header_read();
  void apply_header();
  bool moved_origin(const LineTime& time) const;
  bool follows_short_life(const LineTime& time, Stamped what) const;
  bool follows_saved(const Rotation& created) const;

  Reading& reading_;
  const Origin& origin_;
  std::unique_ptr<Jvm> jvm_;

  // The header of a rotated file waits for the first stamp, which tells whose file it is.
  std::optional<Header> header_;
  std::optional<Count> files_;
  std::optional<Rotation> saved_;
  std::optional<Nanos> undated_first_;  // the run's first uptime, until the second is read
  bool rotated_ = false;                // a file was created, and its header is no restart
  bool boundary_ = false;               // no stamp has been read since a change of file
  bool gap_ = false;                    // and files are missing at that change
  bool doubted_ = false;                // the previous uptime had other text in front of it
  bool follows_counter_ = false;        // the program prints a count with no newline
};

}  // namespace gcconv::hotspot::jdk8
