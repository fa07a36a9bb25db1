// From the options about time and processes to a Selection.
#pragma once

#include "cmd/options/shared_settings.h"
#include "model/time/selection.h"

namespace gcconv {

// Throws UsageError for options that do not go together.
Selection selection_for(const InputSettings& settings);

}  // namespace gcconv
