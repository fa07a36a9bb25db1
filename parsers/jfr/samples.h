// The values particular to G1 and ZGC that events carry.
#pragma once

#include <span>

#include "model/records/sink.h"
#include "parsers/jfr/clock.h"
#include "parsers/jfr/event.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

// Reports the samples of any event but a ZRelocationSetGroup.
void report_samples(const Event& event, Collector collector, const Clock& clock, Reading& reading,
                    RunSink& sink);

// A ZRelocationSetGroup has no id. It belongs to the GarbageCollection event around it that the
// same thread drove: minor collections run during a major one, on a thread of their own.
bool same_driver(const Event& pages, const Event& collection);

// `collection` are the events that share the id of the collection that `pages` belongs to, if any.
void report_pages(const Event& pages, std::span<const Event> collection, const Clock& clock,
                  Reading& reading, RunSink& sink);

}  // namespace gcconv::jfr
