// Reads sources on several threads, and hands over what came of each in the order of the inputs.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "cmd/batch/inputs.h"
#include "model/records/sink.h"

namespace gcconv {

// What a command does with one source. Its sinks run on a worker thread. drain(), on_wait() and
// complete() are called in the order of the sources, and never at the same time as another job's.
class Job : public Destination {
 public:
  // Passes on what is ready so far.
  virtual void drain() {}
  // The input has nothing more for now. Called every fifth of a second while that lasts.
  virtual void on_wait() {}
  // Whether it has no use for more records, of this source or a later one.
  virtual bool is_satisfied() const { return false; }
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

  bool is_gate = false;        // the status is the answer, as for check and compare
  bool cannot_unpack = false;  // some file; the others were read
  bool cannot_tell = false;    // some condition could hold in what is missing
  // The first damage that no run took as a loss. It may have hidden a whole run.
  std::optional<Diagnostic> unread;

  // Takes in the outcome of reading more inputs.
  void add(const Outcome& other) {
    runs += other.runs;
    failed |= other.failed;
    is_gate |= other.is_gate;
    cannot_unpack |= other.cannot_unpack;
    cannot_tell |= other.cannot_tell;
    if (!unread) unread = other.unread;
  }

  // For runs that were read, but that the command has refused with an error.
  void leave_out(Count refused) {
    runs -= refused;
    failed |= refused > 0;
  }

  // A condition that holds on what was read holds whatever else was lost.
  Exit status() const {
    if (failed) return Exit::kError;
    if (condition_held) return Exit::kConditionHeld;
    return cannot_unpack || cannot_tell || (is_gate && unread) ? Exit::kError : Exit::kDone;
  }
  // With nothing to show but errors, an earlier -o file is worth more than an empty table.
  bool worth_saving() const { return runs > 0 || !(failed || cannot_unpack); }
};

// Reports every problem on the console.
Outcome run_batch(const Context& context, Inputs inputs, const MakeJob& make_job,
                  bool in_parallel = true);

// Makes `outcome` that of a gate, which an empty input must not pass.
void require_runs(const Context& context, Outcome& outcome);

// Commits the output if it is worth saving, and gives the exit status. Says why a gate cannot pass.
Exit conclude(const Context& context, const Outcome& outcome);

}  // namespace gcconv
