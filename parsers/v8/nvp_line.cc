// --trace-gc-nvp: "pause=1.3 mutator=91.4 gc=s ...", or from Node 26 the same as "GC: {JSON}".
#include <algorithm>

#include "parsers/v8/trace_line.h"

namespace gcconv::v8 {
namespace {

// Keys come and go between versions, so they are taken by name.
struct Pairs {
  void take(std::string_view key, Cursor value);

  TraceLine& gc;
  bool has_pause = false;
  std::optional<bool> is_incremental;
};

void scan_bytes(Cursor value, std::optional<Bytes>& bytes) {
  if (Bytes number = 0; value.integer(number) && plausible_size(number)) bytes = number;
}

Name collector_named(Cursor value) {
  value.skip("\"");
  const std::string_view letters = value.take_while(is_lower);
  if (letters == "s") return kScavenge;
  if (letters == "mms" || letters == "mmc") return kMinorMarkSweep;
  return letters == "ms" || letters == "mc" ? kMarkCompact : Name();
}

void Pairs::take(std::string_view key, Cursor value) {
  if (key == "pause") {
    has_pause = value.millis(gc.pause);
  } else if (key == "gc") {
    gc.name = collector_named(value);
  } else if (key == "reason" && value.skip("\"")) {
    value.until('"', gc.cause);
  } else if (key == "reduce_memory") {
    gc.reduces = value.at("1") || value.at("true");
  } else if (key == "total_size_before" || key == "start_object_size") {
    scan_bytes(value, gc.heap.before);
  } else if (key == "total_size_after" || key == "end_object_size") {
    scan_bytes(value, gc.heap.after);
  } else if (key == "start_memory_size" || key == "end_memory_size") {
    std::optional<Bytes> committed;
    scan_bytes(value, committed);
    gc.heap.committed = std::max(gc.heap.committed, committed);
  } else if (key == "allocated") {
    // It is a difference without a sign, and wraps where the heap shrank between two collections.
    constexpr std::size_t kDigitsWhenWrapped = 20;
    if (Cursor(value).take_while(is_digit).size() == kDigitsWhenWrapped) gc.allocated = 0;
    scan_bytes(value, gc.allocated);
  } else if (key == "promoted") {
    scan_bytes(value, gc.promoted);
  } else if (key == "incremental") {
    value.millis(gc.marking);
  } else if (key == "incremental_longest_step") {
    value.millis(gc.longest_step);
  } else if (key == "incremental_walltime_duration") {
    value.millis(gc.since_marking_began);
  } else if (key == "is_incremental") {
    is_incremental = value.at("true");
  }
}

}  // namespace

Scanned scan_nvp(Cursor in, TraceLine& gc) {
  const bool is_json = in.skip("GC: {");
  if (!is_json && !in.at("pause=")) return Scanned::kNoCollection;
  Pairs pairs{gc};
  for (std::string_view key; !is_json || in.skip_past("\"");) {
    if (!in.until(is_json ? '"' : '=', key)) break;
    if (is_json) in.skip(":");
    pairs.take(key, in);
    if (std::string_view value; !in.until(is_json ? ',' : ' ', value)) {
      // The line may be cut inside its last value, which is none that is used.
      if (!gc.allocated || key == "allocated" || key == "promoted") return Scanned::kDamaged;
    }
  }
  if (!pairs.has_pause || gc.name.empty() || !gc.heap.before || !gc.heap.after)
    return Scanned::kDamaged;
  if (gc.name == kMarkCompact) {
    const bool is_incremental = pairs.is_incremental.value_or(gc.since_marking_began > Nanos{});
    gc.kind = is_incremental ? CycleKind::kOld : CycleKind::kFull;
    gc.promoted.reset();
  }
  return Scanned::kWhole;
}

}  // namespace gcconv::v8
