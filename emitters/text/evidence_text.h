// The measurements that a rule's outcome rests on.
#pragma once

#include <string>

#include "emitters/json_writer.h"
#include "model/rules/finding.h"

namespace gcconv {

// "over 200 ms"
std::string limit_text(const Threshold& limit);
// "pause_ms = 250 ms, which is over 200 ms", or "..., where it takes over 200 ms"
std::string measurement_text(const Measurement& measurement);

// For a cell of CSV: "pause_ms=250.0 limit=200.0; collections=12"
std::string evidence_in_a_line(const Measurements& evidence);
void write_evidence(JsonWriter& json, const Measurements& evidence);

}  // namespace gcconv
