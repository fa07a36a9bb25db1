// Telling whether lines come newest first, as log stores list them.
#pragma once

#include <optional>
#include <string_view>

#include "model/records/units.h"

namespace gcconv {

// The most text that is held in memory to be put in order.
inline constexpr Bytes kMaxReorderedSize = 256 * kMiB;

// Counts how often a clock rises and falls from one line to the next.
class OrderVote {
 public:
  // A line's first date, uptime or GC id is its clock, and a line may have none.
  void add_line(std::string_view text);
  void add_time(Nanos time) { add({Clock::kDate, time.count()}); }
  // What follows is another sender's, with a clock of its own.
  void restart() { previous_.reset(); }

  // A restart is one fall among many rises.
  bool says_newest_first() const { return falls_ >= 2 && falls_ > 3 * rises_; }
  bool says_oldest_first() const { return rises_ >= 4 && rises_ > falls_; }

 private:
  enum class Clock : std::uint8_t { kDate, kUptime, kId };
  struct Position {
    Clock clock;
    std::int64_t value;
  };
  static std::optional<Position> position_of(std::string_view text);
  void add(Position position);

  std::optional<Position> previous_;
  Count rises_ = 0;
  Count falls_ = 0;
};

// Judged by the whole lines in `start`. Lines of JSON do not count, as they are put in order later.
bool starts_newest_first(std::string_view start);

}  // namespace gcconv
