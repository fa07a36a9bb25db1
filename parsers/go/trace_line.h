// One line of gctrace.
#pragma once

#include <optional>

#include "parsers/text/cursor.h"

namespace gcconv::go {

// "gc 21 @3.929s 9%: 0.18+104+0.040 ms clock, 0.37+0/46/148+0.080 ms cpu, 82->88->54 MB, 96 MB
// goal,
//  0 MB stacks, 0 MB globals, 2 P (forced)"
struct TraceLine {
  Count number = 0;
  Nanos start{};
  Nanos first_pause{};
  Nanos marking{};
  Nanos second_pause{};
  Nanos cpu{};         // without idle marking
  Nanos pauses_cpu{};  // of that
  Count cpu_pct = 0;   // since the process began, cut to a whole number
  Nanos assist_cpu{};
  Nanos idle_cpu{};
  Bytes peak = 0;
  Bytes live = 0;
  Bytes goal = 0;
  std::optional<Bytes> stacks;
  std::optional<Bytes> globals;
  Count procs = 0;
  bool is_forced = false;

  Nanos duration() const { return first_pause + marking + second_pause; }
};

// Up to the "@", which tells it from a program's own line that begins alike.
inline bool scan_number(Cursor& in, TraceLine& gc) {
  return in.skip("gc ") && in.integer(gc.number) && in.skip(" @") && is_digit(in.peek());
}

inline bool scan_mebibytes(Cursor& in, Bytes& bytes) {
  if (!in.integer(bytes) || bytes > kMaxBytes / kMiB) return false;
  bytes *= kMiB;
  return true;
}

// "0.18+104+0.040". Go 1.5 has three concurrent phases between the pauses.
inline bool scan_clock_times(Cursor& in, TraceLine& gc) {
  if (!(in.millis(gc.first_pause) && in.skip("+") && in.millis(gc.marking) && in.skip("+") &&
        in.millis(gc.second_pause)))
    return false;
  if (!in.skip("+")) return true;
  Nanos last_phase{};
  const Nanos middle_phase = gc.second_pause;
  if (!(in.millis(last_phase) && in.skip("+") && in.millis(gc.second_pause))) return false;
  gc.marking += middle_phase + last_phase;
  return true;
}

// "0.37+0/46/148+0.080", where Go 1.5 has two more before the one with slashes.
inline bool scan_cpu_times(Cursor& in, TraceLine& gc) {
  constexpr int kMostBeforeAssists = 3;
  Nanos time{};
  for (int read = 0; in.millis(time) && in.at("+"); ++read, in.advance()) {
    if (read == kMostBeforeAssists) return false;
    if (read == 0) gc.pauses_cpu = time;
    gc.cpu += time;
  }
  gc.assist_cpu = time;
  Nanos background{};
  if (!(in.skip("/") && in.millis(background) && in.skip("/") && in.millis(gc.idle_cpu) &&
        in.skip("+") && in.millis(time)))
    return false;
  gc.cpu += gc.assist_cpu + background + time;
  gc.pauses_cpu += time;
  return true;
}

inline bool scan_times(Cursor& in, TraceLine& gc) {
  if (!(in.seconds(gc.start) && in.skip("s ") && in.integer(gc.cpu_pct) && in.skip("%")))
    return false;
  in.skip(" (checking for goroutine leaks)");
  return in.skip(": ") && scan_clock_times(in, gc) && in.skip(" ms clock, ") &&
         scan_cpu_times(in, gc) && in.skip(" ms cpu, ") && plausible(gc.cpu) &&
         plausible(gc.start + gc.duration());
}

// The runtime writes a line in many pieces, so other output can land inside it. Only one that
// reaches its " P" is sound.
inline bool scan_figures(Cursor& in, TraceLine& gc) {
  Bytes size = 0;
  if (!(scan_times(in, gc) && scan_mebibytes(in, size) && in.skip("->") &&
        scan_mebibytes(in, gc.peak) && in.skip("->") && scan_mebibytes(in, gc.live) &&
        in.skip(" MB, ") && scan_mebibytes(in, gc.goal) && in.skip(" MB goal, ")))
    return false;
  for (Cursor next = in; scan_mebibytes(next, size) && next.skip(" MB "); in = next) {
    const std::string_view what = next.take_while(is_lower);
    if (what == "stacks") gc.stacks = size;
    if (what == "globals") gc.globals = size;
    if (!next.skip(", ")) return false;
  }
  if (!in.integer(gc.procs) || !in.skip(" P")) return false;
  gc.is_forced = in.skip(" (forced)");
  return true;
}

}  // namespace gcconv::go
