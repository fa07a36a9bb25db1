// Reads sources on several threads, and hands over what came of each in the order of the inputs.
#pragma once

#include <functional>
#include <memory>

#include "cmd/batch/inputs.h"
#include "model/records/sink.h"

namespace gcconv {

// What a command does with one source. Its sinks run on a worker thread. The two calls below are
// made in the order of the sources, and never at the same time as another job's.
class Job : public Destination {
 public:
  // Passes on what is ready so far.
  virtual void drain() {}
  // The source has been read.
  virtual void complete() { drain(); }
};

// The job can call `request_drain` when it holds too much. That blocks until it is its turn.
using MakeJob = std::function<std::unique_ptr<Job>(std::function<void()> request_drain)>;

struct Outcome {
  Count runs = 0;
  bool failed = false;
  bool condition_held = false;
  std::vector<Name> empty_inputs;  // named, readable and without a run

  Exit status() const {
    return failed ? Exit::kError : condition_held ? Exit::kConditionHeld : Exit::kDone;
  }
  // With nothing to show but errors, an earlier -o file is worth more than an empty table.
  bool worth_saving() const { return runs > 0 || !failed; }
};

// Reports every problem on the console.
Outcome run_batch(const Context& context, Inputs inputs, const MakeJob& make_job,
                  bool in_parallel = true);

// For a gate, which an empty input must not pass.
void require_runs(const Context& context, Outcome& outcome);

// Commits the output if it is worth saving, and gives the exit status.
Exit conclude(const Context& context, const Outcome& outcome);

}  // namespace gcconv
