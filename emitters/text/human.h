// Values as people read them: three digits or so, and a unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/records/column.h"
#include "model/records/records.h"
#include "model/records/run.h"

namespace gcconv {

// A cell of `column`. "-" for unknown. Text is not escaped.
std::string human(const Column& column, const Value& value);

// "UTC", "+0100" or "local"
std::string human_zone(Zone zone);

// "2026-03-14 03:11:58.123 +0100" in the log's own zone, or else the elapsed time.
std::string human_moment(const Stamp& stamp);

// "gc.log:120"
std::string human_position(const Position& where);

// The moment and the position.
std::string human_place(const Stamp& stamp, const Position& where);

// "gc.log", with the label, process and run number that tell it from its neighbours.
std::string human_run_name(const Run& run);

}  // namespace gcconv
