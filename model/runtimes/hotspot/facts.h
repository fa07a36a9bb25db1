// What the summary page and the report say of a JVM's run, beyond the common figures.
#pragma once

#include "model/analysis/metrics/facts.h"

namespace gcconv::hotspot {

// The figures that the run's own collector steers by.
void add_collector_facts(FactList& list, const Analyses& analyses);
void add_missing_facts(MissingFacts& missing, const Analyses& analyses);

}  // namespace gcconv::hotspot
