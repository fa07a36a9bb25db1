// The losses of one run whose time a reader cannot tell at once.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "parsers/reading.h"

namespace gcconv {

// A pause that could not be read lies between the pauses before and after it, so its Loss waits for
// the next one. Damage that was found outside any run (Diagnostics::unread) may have hit any:
// lines count against each run that is open, and a longer stretch against each run of its file.
class RunLosses {
 public:
  RunLosses(const Reading& reading, const Run& run);

  // `since` is for one that may have come before the last pause, as a concurrent cycle's may.
  void lose_pause(const Position& where, std::optional<Nanos> since = std::nullopt);
  // The input breaks off inside a pause. That is ordinary at the run's end, and a loss if the run
  // goes on.
  void break_off(const Stamp& start, const Position& where);

  // Call before each pause is sent.
  void before_pause(const Stamp& start, RunSink& sink) {
    if (is_waiting_ || reports_seen_ != reading_.diagnostics().unread_reports()) {
      if (open_pause_) lose_pause(std::exchange(open_pause_, std::nullopt)->where);
      send_up_to(start, sink);
    }
    last_pause_ = start.elapsed;
  }
  // Call before the sink is finished.
  void finish(RunSink& sink);

 private:
  void take_unread(const Stamp& since, const Stamp& end, RunSink& sink);
  void send_up_to(const Stamp& end, RunSink& sink);

  const Reading& reading_;
  const Run& run_;
  std::optional<Nanos> last_pause_;
  bool is_waiting_ = false;
  Count lost_pauses_ = 0;
  Position first_lost_;
  std::optional<Marker> open_pause_;
  Count reports_seen_ = 0;
  std::vector<Count> taken_;  // of each of Diagnostics::unread
};

}  // namespace gcconv
