// The page that `summary` shows for one run.
#pragma once

#include "emitters/text/text_table.h"
#include "model/registry/catalog.h"
#include "model/rules/rule.h"

namespace gcconv {

// Adds those that the page of a run is made from.
void add_page_analyses(Analyses& analyses, const RunStart& run);

void write_summary_page(Buffer& out, const Analyses& analyses, const TextStyle& style);
// Of a saved summary, which has only the metrics.
void write_summary_page(Buffer& out, const MetricRow& metrics, const TextStyle& style);

}  // namespace gcconv
