#include "cmd/record/hotspot_flight.h"

#include <fmt/format.h>

#include "cmd/record/hotspot_attach.h"
#include "cmd/record/kernel_text.h"
#include "model/records/quantities.h"
#include "model/runtimes/hotspot/profile.h"
#include "parsers/text/cursor.h"

namespace gcconv::recorder {
namespace {

constexpr Bytes kLargestFlight = 100 * kMiB;
// For the JVM's own chunks, which overshoot, and for the copy that it makes of them at the end.
constexpr Bytes kRoomForFlight = 3 * kLargestFlight;

// None of these has the command line, the environment or a property, as JVMInformation and the
// JDK's own settings do. A JVM passes over those that it does not know.
constexpr std::string_view kEventsAsTheyHappen =
    "GarbageCollection YoungGarbageCollection G1GarbageCollection GCHeapSummary G1HeapSummary "
    "PSHeapSummary MetaspaceSummary GCPhasePause GCPhasePauseLevel1 GCPhasePauseLevel2 "
    "GCPhaseConcurrent GCCPUTime GCReferenceStatistics EvacuationFailed PromotionFailed "
    "ConcurrentModeFailure ZAllocationStall SafepointBegin SafepointEnd "
    "SafepointStateSynchronization ExecuteVMOperation CodeCacheFull DataLoss ActiveSetting";
constexpr std::string_view kEventsOfEachChunk =
    "GCConfiguration GCHeapConfiguration ThreadAllocationStatistics";

std::string flight_settings(const Run& run, bool with_allocations) {
  constexpr int kFirstWithThrottledSamples = 16;
  std::string events;
  const auto add = [&](std::string_view names, std::string_view settings) {
    for (const std::string_view name : words_of(names)) {
      events += fmt::format(R"(<event name="jdk.{}"><setting name="enabled">true</setting>)", name);
      for (const std::string_view setting : parts_of(settings, ",")) {
        const std::vector<std::string_view> sides = parts_of(setting, "=");
        events += fmt::format(R"(<setting name="{}">{}</setting>)", sides[0], sides[1]);
      }
      events += "</event>\n";
    }
  };
  add(kEventsAsTheyHappen, "threshold=0 ms");
  add(kEventsOfEachChunk, "period=everyChunk");
  if (with_allocations) {
    if (hotspot::java_version(run) >= kFirstWithThrottledSamples) {
      add("ObjectAllocationSample", "throttle=300/s,stackTrace=true");
    } else {
      add("ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB", "stackTrace=true");
    }
    add("OldObjectSample", "cutoff=0 ns,stackTrace=true");
  }
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<configuration version=\"2.0\">\n{}</configuration>\n", events);
}

}  // namespace

// Recordings that run at one time share their events. The user's would get ours, and ours the
// environment from the user's.
FlightRecording::FlightRecording(Subject& subject, const Inbox& inbox, bool with_allocations)
    : subject_(subject),
      inbox_(inbox),
      name_(fmt::format("gcconv-{}", subject.process->inner_pid())) {
  if (inbox.folder().free_space() < kRoomForFlight) {
    throw RecordError(fmt::format("a flight recording needs {} free in its temporary folder",
                                  size_text(kRoomForFlight)));
  }
  const std::string others = run_jcmd(*subject.process, "JFR.check");
  if (contains(others, "(running)")) {
    throw RecordError(contains(others, name_)
                          ? fmt::format("another `gcconv record` is running in it, or was killed; "
                                        "`jcmd PID JFR.stop name={}` ends that",
                                        name_)
                          : "it has a flight recording of its own, which is left alone; `jcmd PID "
                            "JFR.dump` writes that out, and gcconv reads it");
  }
  const std::string settings =
      inbox.add_file(name_ + ".jfc", flight_settings(subject.run, with_allocations));
  const std::string answer = run_jcmd(
      *subject.process,
      fmt::format("JFR.start name={} settings={} filename={} dumponexit=true disk=true maxsize={}",
                  name_, settings, inbox.path_of(name_ + ".jfr"), kLargestFlight));
  if (!contains(answer, "Started recording"))
    throw RecordError("it has no flight recorder; start it with `gcconv record -- COMMAND`");
}

bool FlightRecording::is_running_out_of_room() const {
  return inbox_.folder().free_space() < kLargestFlight + kLargestFlight / 2;
}

void FlightRecording::stop(bool has_ended) {
  constexpr std::size_t kBlock = 64 * kKiB;
  if (!has_ended) run_jcmd(*subject_.process, "JFR.stop name=" + name_);
  const Descriptor file = inbox_.folder().open_file(name_ + ".jfr");
  for (std::string bytes; !(bytes = file.read(kBlock)).empty();)
    subject_.append(kFlightFileEnding, bytes);
  inbox_.folder().remove(name_ + ".jfr");
  if (!subject_.has_file(kFlightFileEnding))
    subject_.note("it ended without writing its flight recording");
}

}  // namespace gcconv::recorder
