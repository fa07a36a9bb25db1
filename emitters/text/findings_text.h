// Findings as people read them.
#pragma once

#include <span>

#include "emitters/text/text_table.h"
#include "model/analysis/liveset/live_set.h"
#include "model/rules/need.h"

namespace gcconv {

struct DiagnosedRun {
  Run run;
  Diagnosis diagnosis;
  std::string doubts;               // from doubts_text()
  std::vector<ListedFloor> floors;  // only where the run is to be explained
};

// "Of 12 runs, 3 critical, ..."
std::string tally_text(const RunTally& tally);

// What to say of a run without findings.
std::string_view no_findings_text(const Diagnosis& diagnosis);

// The first few causes, without advice, for the page of `summary`.
void write_top_findings(Buffer& out, const Diagnosis& diagnosis, const TextStyle& style);

// A few runs are each given in full. More are grouped by cause, the most urgent first, unless all
// are to be `explained` with the evidence of every rule.
void write_diagnoses(Buffer& out, std::span<const DiagnosedRun> runs, bool explained,
                     const TextStyle& style);

}  // namespace gcconv
