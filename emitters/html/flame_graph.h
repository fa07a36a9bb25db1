// Allocation samples as a tree of calls.
#pragma once

#include "emitters/json_writer.h"
#include "model/allocations/allocation_profile.h"

namespace gcconv {

// Writes [depth, name, bytes, is a type] for each box, a caller before what it calls. Types are the
// leaves. Boxes too thin to see are left out, and still count in their caller.
void write_flame_graph(JsonWriter& json, const AllocationProfile& profile);

}  // namespace gcconv
