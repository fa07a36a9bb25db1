#include "parsers/hotspot/unified/passed_over.h"

#include <algorithm>

#include "parsers/hotspot/pause_title.h"

namespace gcconv::hotspot {
namespace {

// The starts of info-level lines, for logs that have no tags to tell them by.
// clang-format off
constexpr std::string_view kKnownStarts[] = {
    // Start-up and exit.
    "-X", "Address Space", "Alignments", "Allocation pacing", "Available space", "Backing ", "CDS archive",
    "CPUs", "CardTable", "Compressed ", "ConcGCThreads", "Concurrent ", "Consider ", "Elastic TLAB",
    "Encoding Range", "GC Threads", "GC Workers", "GC threads", "Heap", "Heuristics", "Humongous ",
    "Initial", "Klass ", "Large Page", "Max ", "Medium Page", "Memory", "Min ", "Minimum heap", "Mode",
    "NUMA", "Narrow klass", "Non-resizeable", "Parallel ", "Periodic GC", "Pre-touch", "Probing",
    "Protection zone", "Reference processing", "Region", "Resizeable", "Runtime Workers",
    "Safepointing", "Shenandoah ", "Soft ", "TLAB", "Uncommit", "UseCompressed", "Using ",
    // Heap printouts and tenuring.
    "- age", "Age table", "Archive regions", "CMS", "DefNew", "Desired survivor", "Metaspace", "Old", "PS",
    "Par", "Tenured", "Young", "garbage-first", "|",
    // Steps of a collection.
    "Adjust ", "Attempting ", "Class Histogram", "Class Unloading", "Cleaned string", "Clearing All", "Compaction Phase",
    "Discovered ", "Encountered ", "Enqueued ", "Finalize ", "Forward", "GC locker", "GC overhead", "Mark", "Post Compact", "Pre Compact", "Preclean ",
    "Retried waiting", "Summary Phase",
    // Shenandoah.
    "Adaptive CSet", "After ", "All times", "At end of", "At start of", "Bad progress", "Bootstrap",
    "CSet", "Cancel", "Chosen CSet", "Coalescing", "Collectable", "Collection set", "Degenerated GC", "Evacuation ", "Failed to allocate",
    "Forcing transfer", "Free", "FullGC done", "Good progress", "Immediate Garbage", "New tenuring",
    "No regions", "Pacer", "Pacing", "Planning to", "Preempting", "Promotion failed", "Start GC cycle",
    "Terminating old", "Transfer ", "Wanted ", "all workers",
    // Safepoints.
    "Application time", "Leaving safepoint",
};
// clang-format on

}  // namespace

bool has_record_tags(std::string_view tags) {
  return tags.empty() || tags == "gc" || tags == "gc,start" || tags == "gc,cpu" ||
         tags == "safepoint";
}

bool is_passed_over(const Message& message) {
  const std::string_view text = message.text;
  // A damaged pause or cycle line is never passed over.
  if (message.id && (contains(text.substr(0, 9), "Pause ") || text.starts_with("Concurrent ")) &&
      !message.layout.level(message.line.text).starts_with("debug") &&
      !message.layout.level(message.line.text).starts_with("trace")) {
    return false;
  }
  // Nor is a line that has swallowed the next, or a pause that has lost its id.
  if (text.ends_with("ms") && (contains(text, ") Pause ") || starts_with_pause_name(text)))
    return false;
  if (text.empty() || text.front() == ' ' || !has_record_tags(trim_end(message.tags()))) {
    return true;
  }
  const std::string_view level = message.layout.level(message.line.text);
  if (!level.empty() && !level.starts_with("info")) return true;
  // Without tags, a line with no id may be from any other part of the JVM.
  if (!message.id && message.tags().empty()) {
    return !text.starts_with("Safepoint \"") && !text.starts_with("Total time for");
  }
  // With neither tags nor level it may be any debug line, and counts only if it has a record's
  // shape.
  if (message.tags().empty() && level.empty() && !contains(text, "Pause ") &&
      !text.starts_with("User=") && !contains(text, " Collection (") &&
      !(contains(text, "M)") && contains(text, "->") && text.ends_with("ms"))) {
    return true;
  }
  return std::ranges::any_of(kKnownStarts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace gcconv::hotspot
