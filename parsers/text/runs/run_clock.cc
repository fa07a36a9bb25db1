#include "parsers/text/runs/run_clock.h"

#include <algorithm>
#include <utility>

#include "parsers/reading.h"

namespace gcconv {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kLargeFall = 10s;
constexpr Nanos kLongestStartUp = 3s;

}  // namespace

void RunClock::begin(const LineTime& time) {
  if (time.uptime) {
    basis_ = Basis::kUptime;
    run_.elapsed_is_uptime = true;
  } else if (time.relative) {
    basis_ = Basis::kRelative;
    // A clock that starts this close to zero is the JVM's own uptime.
    run_.elapsed_is_uptime = *time.relative < kLongestStartUp;
    if (!run_.elapsed_is_uptime) origin_ = *time.relative - lead_;
  } else if (time.wall) {
    basis_ = Basis::kWall;
    origin_ = time.wall->time_since_epoch() - lead_;
  }
}

bool RunClock::elapsed_at(const LineTime& time, Nanos& elapsed) const {
  if (basis_ == Basis::kUptime && time.uptime) {
    elapsed = *time.uptime;
  } else if (basis_ == Basis::kRelative && time.relative) {
    elapsed = *time.relative - origin_;
  } else if (basis_ == Basis::kWall && time.wall) {
    elapsed = time.wall->time_since_epoch() - origin_;
  } else if (time.wall && wall_origin_) {
    elapsed = *time.wall - *wall_origin_;
  } else {
    return false;
  }
  return true;
}

Stamp RunClock::stamp(const LineTime& time) {
  Stamp stamp;
  if (basis_ == Basis::kNone) begin(time);
  Nanos elapsed{};
  if (!elapsed_at(time, elapsed) || std::chrono::abs(elapsed) > kMaxElapsed) return stamp;

  if (elapsed < latest_ - kLargeFall) {
    fell_back_ = true;
    if (basis_ == Basis::kUptime) {
      latest_ = elapsed;
    } else {
      // Someone set the machine's clock. Elapsed time carries on from where it was.
      if (origin_ > -kMaxElapsed) origin_ -= latest_ - elapsed;
      elapsed = latest_;
    }
  }
  latest_ = std::max(latest_, elapsed);

  stamp.elapsed = elapsed;
  // An envelope's date without a zone is of no use to a log whose own dates have one.
  if (time.wall && (time.zone.known() || !wall_origin_ || !run_.last.zone.known())) {
    stamp.wall = *time.wall;
    stamp.zone = time.zone;
    wall_origin_ = *time.wall - elapsed;
    // A log that was cut inside its first date starts on a line without one.
    if (run_.first.elapsed && !run_.first.wall) {
      run_.first.wall = *wall_origin_ + *run_.first.elapsed;
      run_.first.zone = time.zone;
    }
  } else if (wall_origin_) {
    stamp.wall = *wall_origin_ + elapsed;
    stamp.zone = run_.last.zone;
  }
  if (!run_.first_line.elapsed) run_.first_line = stamp;
  include(stamp);
  return stamp;
}

void RunClock::include(const Stamp& stamp) {
  if (!run_.first.elapsed || *stamp.elapsed < *run_.first.elapsed) run_.first = stamp;
  if (!run_.last.elapsed || *stamp.elapsed >= *run_.last.elapsed) run_.last.set(stamp);
}

void RunClock::cover(const Stamp& start, Nanos duration) {
  if (!start.elapsed) return;
  if (!run_.first.elapsed || *start.elapsed < *run_.first.elapsed) include(start);
  if (*start.elapsed + duration > *run_.last.elapsed) include(start.shifted(duration));
}

bool RunClock::restarted_by(const LineTime& time) const {
  if (basis_ != Basis::kUptime || !time.uptime) return false;
  const Nanos fall = latest_ - *time.uptime;
  return fall > kLargeFall || (fall > kJitter && fall > *time.uptime);
}

bool RunClock::goes_back_at(const LineTime& time) const {
  Nanos elapsed{};
  return elapsed_at(time, elapsed) && elapsed < latest_ - kJitter;
}

void RunClock::report_falling_back(Reading& reading, std::optional<Count> line) {
  if (!std::exchange(fell_back_, false)) return;
  reading.report(Problem::kClock,
                 "time runs backwards within one run; durations of pauses hold, but rates and "
                 "throughput may not",
                 line);
}

}  // namespace gcconv
