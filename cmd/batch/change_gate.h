// The verdict on a change, as messages and an exit status.
#pragma once

#include "cmd/batch/batch.h"
#include "emitters/text/judged_change.h"

namespace gcconv {

void apply_verdict(const Context& context, const JudgedChange& change, Outcome& outcome);

}  // namespace gcconv
