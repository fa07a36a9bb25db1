#include "parsers/fragments/heap_event.h"

#include "model/runtimes/hotspot/terms.h"
#include "parsers/text/cursor.h"

namespace gcconv::fragments {
namespace {

struct HeapPart {
  std::string_view title;
  HeapEvent::Size HeapEvent::* size;
  Collector collector;  // that the title gives away
};

constexpr HeapPart kHeapParts[] = {
    {"garbage-first heap ", &HeapEvent::whole, hotspot::kG1},
    {"ZHeap ", &HeapEvent::whole, hotspot::kZgc},
    {"PSYoungGen ", &HeapEvent::young, hotspot::kParallel},
    {"ParOldGen ", &HeapEvent::old},
    {"PSOldGen ", &HeapEvent::old},
    {"def new generation ", &HeapEvent::young},
    {"DefNew ", &HeapEvent::young},
    {"par new generation ", &HeapEvent::young},
    {"tenured generation ", &HeapEvent::old, hotspot::kSerial},
    {"Tenured ", &HeapEvent::old, hotspot::kSerial},
    {"concurrent mark-sweep generation ", &HeapEvent::old, hotspot::kCms},
    {"Metaspace ", &HeapEvent::metaspace},
    // JDK 7.
    {"PSPermGen ", &HeapEvent::metaspace},
    {"compacting perm gen ", &HeapEvent::metaspace},
    {"concurrent-mark-sweep perm gen ", &HeapEvent::metaspace},
};

std::optional<Bytes> size_after(std::string_view label, std::string_view text) {
  Cursor in(text);
  std::optional<Bytes> size;
  if (in.skip_past(label)) in.size(size);
  return size;
}

// "invocations=8 (full 2):"
void read_invocations(Cursor in, HeapEvent& event) {
  Count all = 0;
  Count full = 0;
  if (in.skip_past("invocations=") && in.integer(all) && in.skip(" (full ") && in.integer(full) &&
      in.skip(")")) {
    event.collections = all;
    event.full_collections = full;
  }
}

// "PSYoungGen      total 14336K, used 2463K [0x00000000ff000000, ..."
// "garbage-first heap   total reserved 49152K, committed 49152K, used 14468K [0x..." in JDK 25
// "ZHeap           used 24M, capacity 48M, max capacity 48M"
void read_heap_part(std::string_view text, const HeapPart& part, HeapEvent& event) {
  HeapEvent::Size& size = event.*part.size;
  if (size.used) return;
  size.used = size_after("used ", text);
  for (const std::string_view label : {"committed ", "total ", "capacity "}) {
    if (!size.committed) size.committed = size_after(label, text);
  }
  for (const std::string_view label : {"total reserved ", "max capacity "}) {
    if (!event.heap_max && part.size == &HeapEvent::whole) event.heap_max = size_after(label, text);
  }
  if (part.collector.known()) event.collector = part.collector;
}

// The line after "Shenandoah Heap": "48M max, 48M soft max, 48M committed, 12M used"
void read_shenandoah_sizes(Cursor in, HeapEvent& event) {
  for (Bytes size = 0; in.size(size);) {
    if (in.at(" max") || in.at(" total")) event.heap_max = size;
    if (in.at(" committed")) event.whole.committed = size;
    if (in.at(" used")) event.whole.used = size;
    if (!in.skip_past(", ")) return;
  }
}

// "12288K, 20% used [0x..."
std::optional<Count> percent_used(Cursor in) {
  Count percent = 0;
  const bool matched = in.skip_past("K,") && in.blanks() && in.integer(percent) && in.skip("%");
  return matched ? std::optional(percent) : std::nullopt;
}

std::optional<Bytes> sum_of_sizes(std::optional<Bytes> a, std::optional<Bytes> b) {
  return a && b && plausible_size(*a + *b) ? std::optional(*a + *b) : std::nullopt;
}

}  // namespace

HeapEvent::Size HeapEvent::heap() const {
  if (whole.used) return whole;
  return {sum_of_sizes(young.used, old.used), sum_of_sizes(young.committed, old.committed)};
}

// "Event: 2.428 GC heap before"
// "Event: 1.408 {heap Before GC invocations=0 (full 0):" in JDK 25
std::optional<HeapEvent> scan_heap_event(std::string_view text) {
  Cursor in(text);
  Nanos uptime{};
  if (!in.skip("Event: ") || !in.seconds(uptime)) return std::nullopt;
  const bool is_before = in.at(" GC heap before") || in.at(" {heap Before GC");
  if (!is_before && !in.at(" GC heap after") && !in.at(" {heap After GC")) return std::nullopt;
  HeapEvent event{.uptime = uptime, .is_before = is_before};
  read_invocations(in, event);
  return event;
}

void read_heap_event_line(std::string_view text, HeapEvent& event) {
  Cursor in(text);
  in.blanks();
  for (const HeapPart& part : kHeapParts) {
    if (in.rest().starts_with(part.title)) return read_heap_part(in.rest(), part, event);
  }
  if (in.skip("eden space ")) {
    event.eden_percent = percent_used(in);
  } else if (in.skip("from space ")) {
    event.survivor_percent = percent_used(in);
  } else if (in.at("Shenandoah Heap")) {
    event.collector = hotspot::kShenandoah;
  } else if (event.collector == hotspot::kShenandoah && !event.whole.used) {
    read_shenandoah_sizes(in, event);
  } else if (!event.collections) {
    // "{Heap before GC invocations=8 (full 2):"
    read_invocations(in, event);
  }
}

}  // namespace gcconv::fragments
