// The request logs that a command is given, and the options that describe them.
#pragma once

#include <string>
#include <vector>

#include "cmd/batch/batch.h"
#include "model/requests/request_join.h"
#include "parsers/requests/log_shape.h"

namespace gcconv {

struct RequestInputs {
  void add_options(Options& options);

  // Throws UsageError, or InputError with the file's name. Damage that leaves requests to read is
  // reported on the console.
  RequestLog read(const Context& context, const Inputs& gc_inputs) const;
  // Says on the console which runs and requests could not be matched. A run without dates makes
  // `outcome`, which is that of reading `runs`, a failure. A log whose times count from its own
  // start is given dates. Throws UsageError.
  std::vector<Latency> join_to(const Context& context, RequestLog& log, std::vector<RunStops>& runs,
                               bool has_window, Outcome& outcome) const;

  std::vector<std::string> paths;
  requests::RequestSettings fields;
  JoinSettings join;
};

}  // namespace gcconv
