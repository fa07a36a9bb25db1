#include "emitters/text/doubt_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "emitters/text/human.h"
#include "model/records/quantities.h"
#include "model/registry/registry.h"

namespace gcconv {
namespace {

std::string loss_text(const Loss& loss) {
  const auto counted = [&](std::string_view noun) {
    return loss.count
               ? fmt::format("{} {}", count_text(*loss.count, noun), loss.count == 1 ? "is" : "are")
               : fmt::format("{}s are", noun);
  };
  switch (loss.kind) {
    case LossKind::kCollections:
      return counted("collection") + " missing";
    case LossKind::kPauses:
      return counted("pause") + " missing";
    case LossKind::kEvents:
      return loss.count ? "the runtime dropped " + count_text(*loss.count, "event")
                        : "the runtime dropped events";
    case LossKind::kGap:
      return loss.duration > Nanos{} ? span_text(loss.duration) + " of the run is missing"
                                     : "a part of the run is missing";
    case LossKind::kData:
      break;
  }
  return "a part could not be read";
}

std::string pace_text(const Measurements& evidence) {
  const auto pace = std::ranges::find(evidence, "growth_bytes_per_s", &Measurement::name);
  return pace == evidence.end() ? "" : fmt::format(" by {}/s", size_text(pace->value));
}

std::string how_to_get_floors(const Run& run) {
  const std::string_view command = run.runtime->how_to_collect_fully;
  return command.empty() ? "a longer run would tell"
                         : fmt::format(
                               "a longer run would tell, as would three forced collections spread "
                               "over it (`{}`)",
                               command);
}

// The offsets are rounded inwards, and keep clear of the records next to a loss.
std::string window_text(const Summary& summary) {
  using std::chrono::milliseconds;
  const Run& run = summary.run;
  const std::optional<Losses::Span> whole =
      run.first.elapsed && run.last.elapsed
          ? summary.losses.longest_whole_part({*run.first.elapsed, *run.last.elapsed})
          : std::nullopt;
  constexpr std::string_view kNoWindow = "only a complete recording can pass";
  if (!whole) return std::string(kNoWindow);
  const Nanos origin = *run.first.elapsed - run.cut_from_start;
  const Nanos from = std::chrono::floor<milliseconds>(whole->from - origin) + milliseconds(1);
  const Nanos to = std::chrono::ceil<milliseconds>(whole->to - origin) - milliseconds(1);
  if (from >= to) return std::string(kNoWindow);
  std::string options;
  if (whole->from > origin) options += fmt::format(" --since +{:.3f}s", to_seconds(from));
  if (whole->to < *run.last.elapsed) options += fmt::format(" --until +{:.3f}s", to_seconds(to));
  return options.empty() ? std::string(kNoWindow) : "nothing is missing in the window" + options;
}

std::string sampling_text(Format format) {
  return fmt::format(
      "the runtime logs only {}, so its log can fail an upper limit but not pass one",
      format->logs_only);
}

// For the lacks that an option can mend.
std::string_view thing_lacked(Lack lack) {
  switch (lack) {
    case Lack::kTimestamps:
      return "timestamps";
    case Lack::kDates:
      return "dates";
    case Lack::kPauses:
      return "pauses";
    case Lack::kSafepoints:
      return "safepoints";
    case Lack::kCpuTimes:
      return "CPU times";
    case Lack::kSizes:
      return "heap sizes";
    case Lack::kHeapLimit:
      return "heap limit";
    case Lack::kPhases:
      return "phases";
    case Lack::kCauses:
      return "causes";
    case Lack::kStalls:
      return "record of stalls";
    case Lack::kFailures:
      return "record of failures";
    case Lack::kGenerations:
      return "sizes of the generations";
    case Lack::kSettings:
      return "settings";
    case Lack::kMetaspace:
      return "sizes of metaspace";
    default:
      return {};
  }
}

}  // namespace

std::string losses_text(const Losses& losses) {
  if (!losses.first()) return {};
  const Loss& first = *losses.first();
  std::string text = loss_text(first);
  if (first.where.line) text += fmt::format(" at {}", human_position(first.where));
  if (losses.count() > 1)
    text += fmt::format(", and more in {}", count_text(losses.count() - 1, "other place"));
  return text;
}

std::string doubts_text(const Summary& summary) {
  if (summary.run.format->is_partial()) return sampling_text(summary.run.format);
  if (summary.losses.count() == 0) return {};
  return fmt::format("{}; {}", losses_text(summary.losses), window_text(summary));
}

std::string doubts_text(const MetricRow& saved) {
  const auto* name = std::get_if<std::string_view>(&saved["format"]);
  const Format format = find_format(name != nullptr ? *name : "");
  if (format->is_partial()) return sampling_text(format);
  if (!(number_in(saved["losses"]) > 0)) return {};
  return "records were missing from its input; save the summary of a time window that is whole";
}

std::string why_inexact(const MetricRow& run, std::string_view metric, const std::string& doubts) {
  const Figure figure = run.figure(metric);
  if (doubts.empty() && metric.starts_with("pause_") && number_in(run["pauses"]) == 0)
    return fmt::format("{} is unknown in a run without pauses; pause_max_ms is 0 there", metric);
  const std::string_view why =
      doubts.empty() ? "`gcconv summary` says what the input lacks" : std::string_view(doubts);
  return fmt::format("{} is {}; {}", metric,
                     is_known(figure.value) ? figure_text(unit_of(metric), figure) : "unknown",
                     why);
}

std::string reason_text(const Undecided& rule, const Run& run) {
  switch (rule.lack) {
    case Lack::kFullLog:
      return fmt::format("this input shows too little; add {}", how_to_record(Lack::kPauses, run));
    case Lack::kCollections:
      return "the input has too few collections; a longer run would tell";
    case Lack::kRunningTime:
      return "the run is too short; a longer one would tell";
    case Lack::kLostRecords:
      return "nothing was found, but records are missing";
    case Lack::kAllCollections:
      return fmt::format("nothing was found, but the log has only {}", run.format->logs_only);
    case Lack::kEndOfPause:
      return "the input ends in a pause, whose length is unknown";
    case Lack::kProgramOutput:
      return "the runtime prints that error with the program's output, which this input may lack";
    case Lack::kLiveSet:
      return "no collection shows what is live in the whole heap";
    case Lack::kFloors:
      return "the whole heap was collected too seldom to tell a leak from garbage; " +
             how_to_get_floors(run);
    case Lack::kLateFloor:
      return "the whole heap has not been collected lately; " + how_to_get_floors(run);
    case Lack::kClearTrend:
      return "the heap's floor neither rises steadily nor is level; a longer run would tell";
    case Lack::kSteepRise:
      return fmt::format(
          "the heap's floor creeps up{}, which is too slow to tell a leak from a program that is "
          "still warming up; a longer run would tell",
          pace_text(rule.evidence));
    case Lack::kLongRise:
      return "the heap rose only near the end of what was logged; a longer run would tell";
    case Lack::kRoomToRise:
      return "the heap ran out, and was not examined early enough to tell a leak from a heap that "
             "is too small; a run with a larger heap would tell";
    case Lack::kFullCollection:
      return "much is promoted, but no full collection shows whether it then dies";
    case Lack::kUnloading:
      return fmt::format(
          "metaspace rises{}, but no collection has yet looked for classes to unload; {}",
          pace_text(rule.evidence), how_to_get_floors(run));
    case Lack::kProcessMemory:
      return fmt::format(
          "this input cannot speak for the memory outside the heap, for which a container is "
          "killed too; {}",
          rule.remedy.value_or(""));
    case Lack::kTouchedHeap:
      return fmt::format(
          "the resident size rises{}, but that may be the first use of the heap's pages; {}",
          pace_text(rule.evidence), rule.remedy.value_or(""));
    case Lack::kStacks:
      return "the trace gives the size of stacks only from Go 1.18";
    case Lack::kExceptions:
      return "the GC came to its last resort, and a trace has exceptions only with keyword 0x8000";
    case Lack::kEndOfProcess:
      return "the trace has no rundown, as when its process dies, and may lack its last moments";
    case Lack::kWayOfEnding:
      return "the process ended, and before Linux 6.15 only its parent is told how; see its exit "
             "status there, which is 137 after SIGKILL";
    case Lack::kWaitForCpu:
      return "this kernel does not count the time that threads wait for a CPU";
    case Lack::kLevelMemory:
      return "it is not level, and has not risen steadily for long enough; a longer run would tell";
    default:
      break;
  }
  const std::string_view remedy = rule.remedy ? *rule.remedy : how_to_record(rule.lack, run);
  return remedy.empty() ? fmt::format("this input gives no {}", thing_lacked(rule.lack))
                        : fmt::format("no {}; add {}", thing_lacked(rule.lack), remedy);
}

}  // namespace gcconv
