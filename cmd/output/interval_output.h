// `summary --every`.
#pragma once

#include "cmd/batch/batch.h"

namespace gcconv {

Outcome write_intervals(const Context& context, Inputs inputs, const TableSettings& settings,
                        Nanos length);

}  // namespace gcconv
