// The rules about the memory that a JVM takes outside its heap and metaspace.
#include <fmt/format.h>

#include <algorithm>

#include "model/analysis/core/first_markers.h"
#include "model/analysis/liveset/steady_rise.h"
#include "model/analysis/process/process_use.h"
#include "model/records/quantities.h"
#include "model/records/sorting.h"
#include "model/rules/growth.h"
#include "model/rules/process_rules.h"
#include "model/runtimes/hotspot/evidence/class_evidence.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/evidence/native_growth.h"
#include "model/runtimes/hotspot/hints.h"
#include "model/runtimes/hotspot/rules/heap_room.h"
#include "model/runtimes/hotspot/rules/options.h"
#include "model/runtimes/hotspot/rules/rules.h"
#include "model/runtimes/hotspot/terms.h"

namespace gcconv::hotspot {
namespace {

constexpr Threshold kHeapCanOverrun{"possible_of_memory_pct", Past::kOver, 100,
                                    "A warning too if the heap's limit and what lies outside the "
                                    "heap add up to more than there is"};

using PartKind = NativePart::Kind;

std::string memory_text(const Analyses& a) {
  return fmt::format("the {} {}", size_text(*settings_of(a).memory()),
                     settings_of(a).is_in_container() ? "limit of its container" : "of memory");
}

// ---- native-memory, as it grows

std::string part_text(const NativePart& part) {
  const Stretch& rise = part.rise;
  if (part.kind == PartKind::kDirectBuffers)
    return fmt::format(" Direct buffers rose {}.", rise_text(rise));
  if (part.kind == PartKind::kCategory)
    return fmt::format(" Native memory tracking's \"{}\" rose {}.", part.category.view(),
                       rise_text(rise));
  return fmt::format(" Threads rose from {} to {} in {}, each with a stack.",
                     rise.points.front().bytes / kMiB, rise.size() / kMiB,
                     span_text(rise.length()));
}

// Whether the process surely grows by far more than the parts that are counted. Its own rate is the
// rougher figure, as it has some of the heap in it.
bool is_mostly_uncounted(const NativeGrowth& growth) {
  return growth.process && !growth.process->may_be_heap &&
         growth.process->rise.bytes_per_second > 2 * growth.parts_bytes_per_second();
}

double rate_of(const NativeGrowth& growth) {
  return is_mostly_uncounted(growth) ? growth.process->rise.bytes_per_second
                                     : growth.parts_bytes_per_second();
}

std::string growth_message(const NativeGrowth& growth) {
  constexpr std::size_t kMostNamed = 3;
  const double rate = rate_of(growth);
  std::string text = fmt::format("Memory outside the heap grows{}.",
                                 rate > 0 ? fmt::format(" by {}/s", size_text(rate)) : "");
  for (std::size_t i = 0; i < std::min(growth.parts.size(), kMostNamed); ++i)
    text += part_text(growth.parts[i]);
  if (const std::optional<ProcessRise>& process = growth.process) {
    text += fmt::format(" With the heap, {} went from {} to {} in {}.",
                        process->is_containers ? "what the container uses" : "the resident size",
                        size_text(process->first_total), size_text(process->last_total),
                        span_text(process->rise.length()));
  }
  return text;
}

std::optional<Approach> nearest_limit(const NativeGrowth& growth, const Analyses& a) {
  const auto& e = a.get<MemoryEvidence>();
  std::vector<Approach> limits;
  const auto direct = std::ranges::find(growth.parts, PartKind::kDirectBuffers, &NativePart::kind);
  if (direct != growth.parts.end() && e.direct_buffer_limit > 0) {
    limits.push_back({"the buffers",
                      fmt::format("their limit of {}", size_text(*e.direct_buffer_limit)),
                      *e.direct_buffer_limit - e.direct_buffers.points().back().bytes,
                      direct->rise.bytes_per_second});
  }
  const Points totals = process_sizes(a);
  if (const std::optional<Bytes> memory = settings_of(a).memory();
      memory && !totals.empty() && rate_of(growth) > 0)
    limits.push_back(
        {"the process", memory_text(a), *memory - totals.back().bytes, rate_of(growth)});
  if (limits.empty()) return std::nullopt;
  return std::ranges::min(limits, {}, &Approach::seconds_left);
}

Judgement without_a_rise(Trial& t, const NativeGrowth& growth) {
  if (growth.process) {
    note_rise(t, growth.process->rise);
    return Undecided{Lack::kTouchedHeap,
                     "a longer recording would tell, as would one with -XX:+AlwaysPreTouch"};
  }
  if (const Points direct = t.get<MemoryEvidence>().direct_buffers.points();
      !direct.empty() && kNativeGrowth.passed_by(direct.back().bytes - direct.front().bytes) &&
      !has_settled(direct, *t.summary.duration, kNativeGrowth.value))
    return Undecided{Lack::kLevelMemory};
  const Points resident = resident_sizes(t.analyses);
  if (resident.empty()) return Undecided{Lack::kProcessMemory, how_to_see_process(t.analyses)};
  t.note("resident_bytes", resident.back().bytes);
  if (!has_resident_size_settled(t.analyses)) return Undecided{Lack::kLevelMemory};
  return Cleared{};
}

// Until a collection has run, all of them may be dead.
bool may_be_dead_buffers(const NativeGrowth& growth, const Analyses& a) {
  return growth.parts.size() == 1 && growth.parts.front().kind == PartKind::kDirectBuffers &&
         from_time(a.get<MemoryEvidence>().heap_used.points(),
                   growth.parts.front().rise.points.front().time)
             .empty();
}

Judgement measure_native_growth(Trial& t) {
  const NativeGrowth growth = find_native_growth(t.analyses);
  if (growth.parts.empty() && (!growth.process || growth.process->may_be_heap))
    return without_a_rise(t, growth);
  const Stretch& rise = growth.parts.empty() ? growth.process->rise : growth.parts.front().rise;
  if (!growth.parts.empty() && growth.parts.front().kind == PartKind::kThreads) {
    t.passes(kMoreThreads, rise.rise() / kMiB);
    t.passes(kRiseLasts, rise.length());
  } else {
    t.passes(kNativeGrowth, rise.rise());
    note_rise(t, rise);
  }
  Finding finding{.message = growth_message(growth),
                  .worst = {.start = t.get<MemoryEvidence>().last_sample},
                  .will_run_out = true};
  if (growth.parts.empty() && growth.process->is_containers) {
    finding.severity = Severity::kNote;
    finding.message += " That counts cached files too, which the kernel can drop.";
  } else if (may_be_dead_buffers(growth, t.analyses)) {
    finding.severity = Severity::kNote;
    finding.message += " No collection ran in that time, so they may all be garbage.";
  } else if (const std::optional<Approach> limit = nearest_limit(growth, t.analyses)) {
    add_outlook(t, finding, *limit, rise.length());
  }
  return finding;
}

std::string advice_on_part(const NativePart& part) {
  if (part.kind == PartKind::kThreads)
    return "Threads are started and never end. `jcmd PID Thread.print` shows by their names which "
           "pool it is.";
  if (part.kind == PartKind::kDirectBuffers)
    return "Direct buffers are kept, or not released to their pool. With Netty, "
           "-Dio.netty.leakDetection.level=paranoid names the code. If `jcmd PID GC.run` frees "
           "them, they were garbage, and want a pool.";
  if (part.category == "Other")
    return "That category has direct buffers and Unsafe.allocateMemory. With Netty, "
           "-Dio.netty.leakDetection.level=paranoid names the code that does not release them.";
  return "With -XX:NativeMemoryTracking=detail, run `jcmd PID VM.native_memory baseline` and later "
         "`jcmd PID VM.native_memory detail.diff`, to see what in the JVM takes it.";
}

Advice advice_on_native_growth(const Analyses& a, const Finding& /*found*/) {
  const NativeGrowth growth = find_native_growth(a);
  std::string text = growth.parts.empty() ? "" : advice_on_part(growth.parts.front()) + ' ';
  const bool has_threads =
      std::ranges::count(growth.parts, PartKind::kThreads, &NativePart::kind) > 0;
  if (is_mostly_uncounted(growth) && !has_threads) {
    const auto& e = a.get<MemoryEvidence>();
    const bool is_sampled = summary_of(a).run.covers.process;
    text += e.direct_buffers.points().empty()
                ? "Look for direct buffers that are kept, which the MBean "
                  "java.nio:type=BufferPool counts, and for native libraries"
                : "Most of it is in nothing that this recording counts. Look for native libraries";
    text += ", such as zlib behind a GZIP stream, Inflater or Deflater that is not closed";
    text += is_sampled ? ". " : ", and for mapped files, which do no harm. ";
    if (e.tracked.points().empty()) {
      text += fmt::format(
          "With -XX:NativeMemoryTracking=summary, {} shows whether it is the JVM's own. ",
          is_sampled ? "`jcmd PID VM.native_memory`" : "the next recording");
    }
  }
  return {text + "No heap size cures this."};
}

bool is_mostly_metaspace(const Analyses& a, const Finding& /*effect*/) {
  const Points used = a.get<ClassEvidence>().used.points();
  if (!summary_of(a).duration || used.size() < 2) return false;
  const double rate = static_cast<double>(used.back().bytes - used.front().bytes) /
                      to_seconds(used.back().time - used.front().time);
  // The classes' symbols and code, and the free space in their chunks, take several times as much.
  constexpr double kTimesUsed = 4;
  const NativeGrowth growth = find_native_growth(a);
  return kTimesUsed * rate >= rate_of(growth) &&
         std::ranges::all_of(growth.parts, [](const NativePart& part) {
           return part.kind == PartKind::kCategory && part.category != "Other";
         });
}

// ---- native-memory, near the limit

std::string largest_parts_text(const MemoryEvidence& e) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::pair<Bytes, std::string>> parts;
  for (const auto& [name, sizes] : e.categories.entries()) {
    // Stacks count in full there, however little of them is resident.
    if (name != "Thread Stack")
      parts.emplace_back(sizes.points().back().bytes, fmt::format("\"{}\"", name.view()));
  }
  if (parts.empty() && !e.direct_buffers.points().empty())
    parts.emplace_back(highest_of(e.direct_buffers.points()), "direct buffers");
  sort_stably(parts, std::greater<>(), &std::pair<Bytes, std::string>::first);
  std::string text;
  for (std::size_t i = 0; i < std::min(parts.size(), kMostNamed) && parts[i].first >= kMiB; ++i)
    text += fmt::format("{} {} in {}", i == 0 ? ", such as" : ",", size_text(parts[i].first),
                        parts[i].second);
  return text;
}

Judgement measure_process_size(Trial& t) {
  const std::optional<Bytes> memory = settings_of(t.analyses).memory();
  const Points resident = resident_sizes(t.analyses);
  const Bytes outside = seen_outside_heap(t.analyses).resident;
  // Where the heap alone takes the memory, heap-near-memory-limit says so.
  if (!memory || resident.empty() || outside == 0 || !t.run.heap_max ||
      is_near_memory(*t.run.heap_max, *memory))
    return Cleared{};
  const Bytes peak = highest_of(resident);
  const bool is_near = t.passes(kProcessNearLimit, percent_of(peak, *memory));
  const bool can_overrun =
      t.passes(kHeapCanOverrun, percent_of(*t.run.heap_max + outside, *memory));
  if (!is_near && !can_overrun) return Cleared{};
  const auto& e = t.get<MemoryEvidence>();
  return Finding{
      .severity = can_overrun || t.passes(kProcessAtLimit, percent_of(peak, *memory))
                      ? Severity::kWarning
                      : Severity::kNote,
      .message = fmt::format(
          "The process took {}, {:.0f}% of {}. At least {} of that is outside the heap{}.{}",
          size_text(peak), percent_of(peak, *memory), memory_text(t.analyses), size_text(outside),
          largest_parts_text(e),
          can_overrun ? fmt::format(" So it will not fit if the heap grows to its limit of {}.",
                                    size_text(*t.run.heap_max))
                      : ""),
      .worst = {.start = e.last_sample},
      .can_be_a_cause = false,
      .will_run_out = can_overrun};
}

Advice advice_on_process_size(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kRisk =
      "A process that passes its limit is killed, with no OutOfMemoryError.";
  const Bytes limit = *summary_of(a).run.heap_max;
  const Bytes lower = *most_heap(a);
  const std::string more_memory = size_text(memory_for_heap(limit, a));
  if (lower == 0 || lower >= limit || !would_fit_in(lower, a))
    return {
        fmt::format("{} The run needs its heap, so raise the memory to {}.", kRisk, more_memory)};
  const Flags flags = lower_heap_limit(lower, a);
  return {fmt::format("{} Use {}, which leaves room for the rest, or raise the memory to {}.",
                      kRisk, flags_text(flags), more_memory),
          flags};
}

// ---- direct-memory

// Only the program's own output has the error, so no GC log clears this.
Judgement measure_direct_memory(Trial& t) {
  const std::optional<Occasion>& error = first_marker(MarkerKind::kOutOfDirectMemory, t.analyses);
  if (!t.saw("direct_memory_errors", error ? 1 : 0)) return Undecided{Lack::kProgramOutput};
  return Finding{Severity::kCritical,
                 "The memory for direct buffers was full, and the program got an OutOfMemoryError.",
                 *error};
}

Advice advice_on_direct_memory(const Analyses& a, const Finding& /*found*/) {
  constexpr std::string_view kCure =
      "Only a collection frees a direct buffer, so pool them or release them by hand.";
  const Settings& settings = settings_of(a);
  if (settings.is_on("DisableExplicitGC") == true) {
    const Flag flag = turned_off("DisableExplicitGC");
    return {
        fmt::format("The JVM calls System.gc() to free them, so undo DisableExplicitGC with {}. {}",
                    flag.text(), kCure),
        {flag}};
  }
  const std::optional<Bytes> limit = settings.number("MaxDirectMemorySize");
  if (!(limit > 0))
    return {fmt::format(
        "Raise -XX:MaxDirectMemorySize, which by default equals the heap's limit. {}", kCure)};
  const Flag flag = size_option("MaxDirectMemorySize", rounded_up(2 * static_cast<double>(*limit)));
  return {fmt::format("Use {}, twice the present limit. {}", flag.text(), kCure), {flag}};
}

}  // namespace

bool are_direct_buffers_rising(const Analyses& a, const Finding& /*effect*/) {
  return summary_of(a).duration &&
         std::ranges::count(find_native_growth(a).parts, PartKind::kDirectBuffers,
                            &NativePart::kind) > 0;
}

std::vector<RuleSpec> native_rules() {
  return {
      killed_rule(),
      {.id = RuleId::kNativeMemory,
       .finds = "In a recording, memory outside the heap rises steadily up to the end. A warning, "
                "or a note if that may be dead buffers or cached files",
       .needs = {Lack::kTimestamps},
       .reads = room_analyses(),
       .thresholds = joined<Threshold>(
           {{kNativeGrowth, kGrowthInWarmUp, kMoreThreads, kRisingPace, kRiseLasts},
            thresholds_of_outlook()}),
       .measure = measure_native_growth,
       .advise = advice_on_native_growth,
       .causes = {{RuleId::kClassLeak, is_mostly_metaspace}}},
      {.id = RuleId::kNativeMemory,
       .finds = "With what lies outside the heap, the process nears its memory, or would pass it "
                "with a full heap",
       .reads = room_analyses(),
       .thresholds = {kProcessNearLimit, kProcessAtLimit, kHeapCanOverrun},
       .measure = measure_process_size,
       .advise = advice_on_process_size},
      {.id = RuleId::kDirectMemory,
       .finds = "The program's output has an OutOfMemoryError for direct buffers. Critical",
       .reads = room_analyses(),
       .measure = measure_direct_memory,
       .advise = advice_on_direct_memory,
       .causes = {{RuleId::kNativeMemory, are_direct_buffers_rising}}},
  };
}

}  // namespace gcconv::hotspot
