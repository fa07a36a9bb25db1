// The kinds of work behind the many names that JVMs give to the phases of a pause.
#pragma once

#include <string_view>

#include "model/records/kinds.h"

namespace gcconv::hotspot {

Work work_of(std::string_view phase);

}  // namespace gcconv::hotspot
