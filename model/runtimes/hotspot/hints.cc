#include "model/runtimes/hotspot/hints.h"

#include "model/analysis/core/sample_folds.h"
#include "model/analysis/core/summary.h"
#include "model/runtimes/hotspot/evidence/memory_evidence.h"
#include "model/runtimes/hotspot/profile.h"

namespace gcconv::hotspot {
namespace {

constexpr std::string_view kFirstFile = "the first file of the log, whose header has it";

bool has_cpu_times(Collector collector) { return collector != kZgc && collector != kShenandoah; }

// A second -Xlog would write to standard output, so each shows the one option that writes the file.
std::string_view unified_option_for(Lack lack) {
  switch (lack) {
    case Lack::kTimestamps:
    case Lack::kDates:
      return "time and uptime to the log's decorators, as in "
             "-Xlog:gc*:file=gc.log:time,uptime,level,tags";
    case Lack::kSafepoints:
      return "safepoint to the log's tags, as in -Xlog:gc*,safepoint:file=gc.log";
    case Lack::kPhases:
      return "gc+phases=debug to the log's tags, as in -Xlog:gc*,gc+phases=debug:file=gc.log";
    default:
      return "gc* to the log's tags, as in -Xlog:gc*:file=gc.log";
  }
}

std::string_view jdk8_option_for(Lack lack) {
  switch (lack) {
    case Lack::kTimestamps:
    case Lack::kDates:
      return "-XX:+PrintGCDateStamps";
    case Lack::kCauses:
      return "-XX:+PrintGCCause";
    case Lack::kSafepoints:
      return "-XX:+PrintGCApplicationStoppedTime";
    case Lack::kMetaspace:
      return "";  // only full collections have them
    case Lack::kHeapLimit:
    case Lack::kSettings:
      return "the log's header, which -Xloggc:gc.log writes at the start of the file";
    default:
      return "-XX:+PrintGCDetails";
  }
}

// For what no option makes a fragment or a recording tell.
std::string_view a_real_log(const Run& run) {
  const std::optional<int> version = java_version(run);
  if (!version) {
    return "a GC log, with -Xlog:gc*,safepoint:file=gc.log:time,uptime,tags (JDK 9 and later) or "
           "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps "
           "-XX:+PrintGCApplicationStoppedTime (JDK 8)";
  }
  return *version >= 9 ? "a GC log, with -Xlog:gc*,safepoint:file=gc.log:time,uptime,tags"
                       : "a GC log, with -Xloggc:gc.log -XX:+PrintGCDetails "
                         "-XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime";
}

std::string_view jfr_option_for(Lack lack, const Run& run) {
  switch (lack) {
    case Lack::kSafepoints:
      return "settings=profile to -XX:StartFlightRecording, since by default "
             "only long ones are recorded";
    case Lack::kPauses:
      return "the JFR event jdk.GCPhasePause";
    case Lack::kSizes:
      return "the JFR event jdk.GCHeapSummary";
    case Lack::kStalls:
      return run.collector == kShenandoah ? a_real_log(run) : "the JFR event jdk.ZAllocationStall";
    case Lack::kMetaspace:
      return "the JFR event jdk.MetaspaceSummary";
    case Lack::kFailures:
      return "the JFR event jdk.EvacuationFailed";
    case Lack::kSettings:
      return "settings=default to -XX:StartFlightRecording, which records flags and the machine";
    case Lack::kHeapLimit:
      return "the JFR event jdk.GCHeapConfiguration";
    case Lack::kCpuTimes:
      // Only some updates of earlier JDKs have that event.
      return java_version(run) >= 20 ? "the JFR event jdk.GCCPUTime" : a_real_log(run);
    case Lack::kPhases:
      return java_version(run) >= 9 ? "a GC log, with -Xlog:gc*,gc+phases=debug:file=gc.log"
                                    : a_real_log(run);
    default:
      return a_real_log(run);
  }
}

}  // namespace

std::string_view option_for(Lack lack, const Run& run) {
  if (run.format->is_fragment()) {
    return lack == Lack::kTimestamps && run.format == kJstat ? "jstat's option -t"
                                                             : a_real_log(run);
  }
  if (lack == Lack::kCpuTimes && !has_cpu_times(run.collector)) return "";
  if (lack == Lack::kPhases && run.collector != kG1) return "";
  // Shenandoah's pacing is read only from unified logs, and JDK 26 has none.
  if (lack == Lack::kStalls && run.collector == kShenandoah &&
      (run.format == kJdk8Log || java_version(run) == 8 || java_version(run) >= 26))
    return "";
  if (lack == Lack::kSettings && run.format == kUnifiedLog) {
    return "the first file of a gc* log from JDK 15 on, or a JFR recording";
  }
  if (is_recording(run.format)) return jfr_option_for(lack, run);
  return run.format == kJdk8Log ? jdk8_option_for(lack) : unified_option_for(lack);
}

std::string_view how_to_get_heap_limit(const Analyses& a) {
  const Summary& s = summary_of(a);
  const bool has_details = s.gc_cpu.value() || s.metadata_max;
  return s.run.format == kUnifiedLog && has_details ? kFirstFile
                                                    : option_for(Lack::kHeapLimit, s.run);
}

std::string_view how_to_get_promotion(const Analyses& a) {
  const Run& run = summary_of(a).run;
  if (is_recording(run.format)) return a_real_log(run);
  // G1 gives its generations in regions, whose size is logged only once.
  const bool has_regions =
      a.get<SampleFolds>().value_of(SampleName("g1_humongous_regions")).has_value();
  return run.format == kUnifiedLog && has_regions ? kFirstFile : option_for(Lack::kSizes, run);
}

std::string_view how_to_see_process(const Analyses& a) {
  if (a.get<ProcessUse>().has(kResidentBytes))
    return "ZGC without generations maps each page three times, so its resident size misleads; "
           "`gcconv record --pid PID` counts each once";
  return "`gcconv record --pid PID` samples it, and with -XX:NativeMemoryTracking=summary `jcmd "
         "PID "
         "VM.native_memory` gives its parts";
}

std::string_view how_to_get_allocations(AllocationLack lack, const Run& run) {
  if (run.format == kJfrJson) return "these are read only from the .jfr file itself";
  if (run.format != kJfr) {
    return "that takes a JFR recording, made with -XX:StartFlightRecording=settings=profile,"
           "filename=app.jfr or by `gcconv record --allocations`";
  }
  switch (lack) {
    case AllocationLack::kSamples:
    case AllocationLack::kStacks:
    case AllocationLack::kStacksOfSurvivors:
      return "record with settings=profile";
    case AllocationLack::kMoreSamples:
      return "record for longer";
    case AllocationLack::kLostSamples:
      return java_version(run) == 8 ? "JDK 8 loses samples unless it has -XX:-FastTLABRefill or G1"
                                    : "the JVM samples short-lived threads poorly";
    case AllocationLack::kSizes:
      return "jdk.ObjectAllocationOutsideTLAB#enabled=true and "
             "jdk.ObjectAllocationInNewTLAB#enabled=true would tell which are large";
    case AllocationLack::kSurvivors:
      if (run.collector == kShenandoah)
        return "the JVM samples none under Shenandoah, so record under G1, or compare two class "
               "histograms (`jcmd PID GC.class_histogram`)";
      return "record with the JDK's own settings=profile, whose jdk.OldObjectSample events are "
             "written when a recording is dumped or ends";
    case AllocationLack::kPaths:
      return "record or dump with path-to-gc-roots=true, which stops the program for a moment";
  }
  return {};
}

}  // namespace gcconv::hotspot
