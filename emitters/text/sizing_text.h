// The page that `size` shows for one run.
#pragma once

#include "emitters/text/text_table.h"
#include "model/analysis/liveset/sizing.h"
#include "model/records/records.h"

namespace gcconv {

void write_sizing(Buffer& out, const Run& run, const Sizing& sizing, const TextStyle& style);

}  // namespace gcconv
