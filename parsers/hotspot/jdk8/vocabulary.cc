#include "parsers/hotspot/jdk8/vocabulary.h"

#include <algorithm>
#include <span>

namespace gcconv::hotspot::jdk8 {
namespace {

// A longer text comes before one that it starts with.
constexpr KnownPhase kPhases[] = {
    {"SoftReference", "SoftReference"},
    {"WeakReference", "WeakReference"},
    {"FinalReference", "FinalReference"},
    {"PhantomReference", "PhantomReference"},
    {"JNI Weak Reference", "JNI Weak Reference"},
    {"Class Histogram (before full gc)", "Class Histogram (before full gc)"},
    {"Class Histogram (after full gc)", "Class Histogram (after full gc)"},
    {"Class Histogram", "Class Histogram"},
    {"Heap Dump (before full gc)", "Heap Dump (before full gc)"},
    {"Heap Dump (after full gc)", "Heap Dump (after full gc)"},
    {"Heap Dump", "Heap Dump"},
    // CMS.
    {"Rescan (parallel)", "Rescan (parallel)"},
    {"Rescan (non-parallel)", "Rescan (non-parallel)"},
    {"weak refs processing", "Reference Processing"},
    {"class unloading", "Class Unloading"},
    {"scrub symbol table", "Scrub Symbol Table"},
    {"scrub string table", "Scrub String Table"},
    {"scrub symbol & string tables", "Scrub Symbol and String Tables"},
    {"Preclean ", "Preclean References"},
    // G1.
    {"Finalize Marking", "Finalize Marking"},
    {"GC ref-proc", "Reference Processing"},
    {"Unloading", "Class Unloading"},
    // Parallel, with PrintParallelOldGCPhaseTimes.
    {"pre compact", "Pre Compact"},
    {"marking phase", "Marking Phase"},
    {"reference processing", "Reference Processing"},
    {"summary phase", "Summary Phase"},
    {"adjust roots", "Adjust Roots"},
    {"compaction phase", "Compaction Phase"},
    {"post compact", "Post Compact"},
};

constexpr KnownPhase kG1Phases[] = {
    {"Parallel Time", "Evacuate Collection Set"}, {"Code Root Fixup", "Code Roots Fixup"},
    {"Code Root Purge", "Code Roots Purge"},      {"Clear CT", "Clear Card Table"},
    {"Choose CSet", "Choose Collection Set"},     {"Ref Proc", "Reference Processing"},
    {"Ref Enq", "Reference Enqueuing"},           {"Free CSet", "Free Collection Set"},
};

constexpr KnownPhase kCmsConcurrentPhases[] = {
    {"mark", "Concurrent Mark"},
    {"preclean", "Concurrent Preclean"},
    {"abortable-preclean", "Concurrent Abortable Preclean"},
    {"sweep", "Concurrent Sweep"},
    {"reset", "Concurrent Reset"},
};

constexpr KnownPhase kG1ConcurrentPhases[] = {
    {"root-region-scan", "Concurrent Scan Root Regions"},
    {"mark", "Concurrent Mark From Roots"},
    {"count", "Concurrent Count"},
    {"cleanup", "Concurrent Complete Cleanup"},
};

// Other text between records is passed over too, as the program's. What is listed here names the
// collector, is frequent, or would otherwise be taken for the start of a unified log.
// clang-format off
constexpr Aside kAsides[] = {
    // Heap printouts.
    {"{Heap before GC"}, {"Heap after GC"}, {"eden space "}, {"from space "}, {"to   space "},
    {"object space "}, {"the space "}, {"class space "}, {"Metaspace  "}, {"region size "},
    {"par new generation "}, {"def new generation "}, {"compacting perm gen "},
    {"concurrent-mark-sweep perm gen "}, {"concurrent mark-sweep generation ", kCms},
    {"tenured generation ", kSerial}, {"garbage-first heap ", kG1}, {"PSYoungGen  ", kParallel},
    {"ParOldGen  "}, {"PSOldGen  "}, {"PSPermGen  "},
    // Parallel's sizing, and the second line of G1's figures for each worker.
    {"AdaptiveSize"}, {"PSAdaptiveSize"}, {"avg_survived"}, {"Avg: "}, {"Min: "}, {"Sum: "},
    // CMS, mostly with PrintFLSStatistics.
    {"CMS: abort preclean due to time "}, {"CMS: Large "}, {"Statistics for "}, {"Total Free Space"},
    {"Max   Chunk Size"}, {"Number of Blocks"}, {"Av.  Block  Size"}, {"Tree      Height"},
    // Shenandoah.
    {"Heap region size: "}, {"Heuristics ergonomically sets "}, {"Min heap equals to max heap"},
    {"Shenandoah heuristics", kShenandoah},
};
// clang-format on

Name name_in(std::span<const KnownPhase> table, std::string_view text) {
  const auto found = std::ranges::find(table, text, &KnownPhase::text);
  return found == table.end() ? Name() : found->name;
}

bool is_at(const Cursor& in, std::string_view text) {
  return in.peek() == text.front() && in.rest().starts_with(text);
}

}  // namespace

// "Pause Final Mark (process weakrefs)", or "Pause Final Mark" of "Pause Final MarkTotal Garbage".
std::string_view scan_name(Cursor& in) {
  const std::string_view text = in.rest();
  char previous = '\0';
  in.take_while([&](char c) {
    const bool joined = is_lower(previous) && is_upper(c);
    previous = c;
    return !joined && (is_letter(c) || c == ' ' || c == '-');
  });
  for (std::string_view suffix; in.parenthesised(suffix);) in.blanks();
  return trim_end(text.substr(0, text.size() - in.left()));
}

const KnownPhase* find_phase(const Cursor& in) {
  // With -verbose:class, and always in a full collection of JDK 6.
  if (in.at("Unloading class ")) return nullptr;
  const auto* found =
      std::ranges::find_if(kPhases, [&](const KnownPhase& phase) { return is_at(in, phase.text); });
  return found == std::end(kPhases) ? nullptr : found;
}

Name g1_phase_name(std::string_view text) { return name_in(kG1Phases, text); }

bool is_outer_g1_phase(std::string_view text) {
  constexpr auto kOuter = words("Root Region Scan Waiting", "Parallel Time", "Code Root Fixup",
                                "Code Root Migration", "Code Root Purge", "String Dedup Fixup",
                                "Clear CT", "Expand Heap After Collection", "Other");
  return std::find(kOuter.begin(), kOuter.end(), text) != kOuter.end();
}

Name concurrent_phase_name(Collector collector, std::string_view text) {
  return collector == kCms ? name_in(kCmsConcurrentPhases, text)
                           : name_in(kG1ConcurrentPhases, text);
}

const Aside* find_aside(const Cursor& in) {
  const auto* found =
      std::ranges::find_if(kAsides, [&](const Aside& aside) { return is_at(in, aside.start); });
  return found == std::end(kAsides) ? nullptr : found;
}

}  // namespace gcconv::hotspot::jdk8
