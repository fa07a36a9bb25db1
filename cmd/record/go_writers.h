// Which Go process wrote a line of the trace, as the lines have no pid.
//
// A line has the number of its cycle and the process's uptime, and so tells when that started. It
// goes on with the process whose last cycle came before it, and that started nearest to then. A
// first cycle is of the Go process that started nearest and has had none. That can be wrong for two
// that start within a moment of each other: each then has its own cycles, but the other's samples.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cmd/record/go.h"
#include "cmd/record/relay.h"
#include "cmd/record/subjects.h"

namespace gcconv::recorder {

class GoWriters {
 public:
  explicit GoWriters(Subjects& subjects) : subjects_(subjects) {}

  // For a process that was seen to be a Go program just now. If it does not write to the recorder,
  // its lines come only if another program passes them on, and then maybe late.
  void expect(Subject& subject, bool writes_to_recorder);
  // Of the first of `lines`, which is a cycle's. The others came with it or just after.
  // `look_for_processes` is called before a new process is chosen. Null if no more can be recorded.
  Subject* writer_of(std::span<const DatedLine> lines,
                     const std::function<void()>& look_for_processes);

 private:
  struct Writer {
    Subject* subject = nullptr;
    Count last_cycle = 0;
    // Its runtime started between these. They differ until its first cycle, as a script may have
    // run for a while before it became this program.
    WallTime earliest;
    WallTime latest;
    bool writes_to_recorder = false;

    Nanos distance_to(WallTime start) const;
  };

  Writer* nearest(WallTime start, const std::function<bool(const Writer&)>& fits);

  Subjects& subjects_;
  std::vector<Writer> writers_;
};

}  // namespace gcconv::recorder
