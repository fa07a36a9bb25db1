#include "parsers/jfr/safepoints.h"

#include <algorithm>

namespace gcconv::jfr {

void SafepointJoiner::add(const Event& event) {
  const auto id = event.number("safepointId");
  // A handshake is a VM operation too, but stops one thread at a time.
  if (!id || (event.type == EventType::kVmOperation && event.number("safepoint") != 1)) return;
  Parts& parts = parts_[*id];
  parts.start = std::min(parts.start, event.start);
  parts.end = std::max(parts.end, event.end());
  if (event.type == EventType::kSafepointBegin) parts.begun = event.end();
  if (event.type == EventType::kSafepointSync || event.type == EventType::kSafepointWait) {
    keep_max(parts.synchronized, event.end());
  }
  if (parts.operation.empty()) parts.operation = event.name;
}

void SafepointJoiner::release(Nanos frontier, const Clock& clock, Timeline& timeline) {
  std::erase_if(parts_, [&](const auto& entry) {
    const Parts& parts = entry.second;
    if (parts.start >= frontier) return false;
    // In older JDKs the id is a counter that also goes up when a safepoint ends.
    if (last_id_ && entry.first - *last_id_ > 2) skips_ids_ = true;
    last_id_ = entry.first;
    // An end alone is that of the safepoint in which the recording began.
    if (!parts.begun && parts.operation.empty()) return true;
    Safepoint safepoint{.start = clock.stamp(parts.start),
                        .duration = parts.end - parts.start,
                        .name = parts.operation,
                        .where = clock.where(parts.start)};
    if (parts.begun) {
      safepoint.time_to_safepoint = parts.synchronized.value_or(*parts.begun) - parts.start;
    }
    timeline.add(safepoint);
    return true;
  });
}

}  // namespace gcconv::jfr
