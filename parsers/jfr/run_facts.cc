#include "parsers/jfr/run_facts.h"

#include <string_view>

#include "parsers/jfr/collector_names.h"

namespace gcconv::jfr {
namespace {

using enum EventType;

bool is_configuration(EventType type) {
  return type == kGcConfiguration || type == kHeapConfiguration;
}

// "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), built on"
// "OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE (17.0.15+6), built on"
std::string_view release_in(std::string_view version) {
  const std::size_t close = version.find("), built");
  if (close == std::string_view::npos) return version;
  const std::size_t begin = version.rfind('(', close) + 1;
  return version.substr(begin, close - begin);
}

}  // namespace

bool is_gc_data(EventType type) {
  switch (type) {
    case kCollection:
    case kPause:
    case kZStall:
    case kZCounter:
    case kZSampler:
      return true;
    default:
      return is_configuration(type);
  }
}

void RunFacts::observe(const Event& event, Reading& reading) {
  seen_.set(index_of(event.type));
  has_activity_ |= is_gc_data(event.type) && !is_configuration(event.type);
  const auto name_collector = [&](Collector collector) {
    if (!named_.known()) named_ = collector;
  };
  switch (event.type) {
    case kCollection:
      if (named_.known()) break;
      name_collector(collector_named(event.name));
      if (event.name == "ParNew") likely_ = hotspot::kCms;
      if (event.name == "DefNew") likely_ = hotspot::kSerial;
      break;
    case kGcConfiguration:
      name_collector(collector_named(event.name));
      name_collector(collector_named(event.detail));
      configured_serial_ = event.detail == "SerialOld";
      if (event.span("pauseTarget")) pause_goal_ = event.span("pauseTarget");
      break;
    case kG1Collection:
    case kG1HeapSummary:
      name_collector(hotspot::kG1);
      break;
    case kMmu:
      // The configuration leaves the goal out when it is the default.
      name_collector(hotspot::kG1);
      if (!pause_goal_) pause_goal_ = event.span("pauseTarget");
      break;
    case kZStall:
    case kZCounter:
    case kZSampler:
      name_collector(hotspot::kZgc);
      break;
    case kHeapConfiguration:
      heap_max_ = event.number("maxSize");
      break;
    case kJvmInformation:
      identity_ = JvmIdentity::of(event);
      version_ = reading.intern(release_in(event.text));
      break;
    case kActiveSetting:
      observe_setting(event);
      break;
    case kBooleanFlag:
      if (event.number("value") != 1) break;
      if (event.text == "UseEpsilonGC") name_collector(hotspot::kEpsilon);
      if (event.text == "UseSerialGC") name_collector(hotspot::kSerial);
      break;
    default:
      break;
  }
}

// enabled = "false", threshold = "10 ms"
void RunFacts::observe_setting(const Event& setting) {
  const auto id = setting.number("id");
  if (!id) return;
  const auto type = static_cast<std::size_t>(*id);
  if (setting.name == "enabled" && setting.text == "false") off_.set(type);
  if (setting.name == "threshold" &&
      setting.text.find_first_of("123456789f") != std::string::npos) {
    thresholded_.set(type);  // the f is that of "infinity"
  }
}

bool RunFacts::has_gc_data() const {
  // With no collection, the configuration shows a quiet JVM only if one would have been recorded.
  return has_activity_ ||
         ((saw(kGcConfiguration) || saw(kHeapConfiguration)) && !off_[index_of(kCollection)]);
}

Collector RunFacts::collector() const {
  if (named_.known()) return named_;
  // Epsilon gives Serial's names as its configuration, but never collects.
  if (configured_serial_ && saw(kCollection)) return hotspot::kSerial;
  return likely_;
}

bool RunFacts::would_hold(EventType type) const {
  return (declared_[index_of(type)] || saw(type)) && !filters(type);
}

void RunFacts::describe(Run& run) const {
  run.runtime_version = version_;
  run.collector = collector();
  run.pid = identity_ ? identity_->pid : std::nullopt;
  run.heap_max = heap_max_;
  run.pause_goal = pause_goal_;

  const bool is_g1 = run.collector == hotspot::kG1;
  run.covers.pauses = saw(kPause) || saw(kCollection) || would_hold(kPause);
  run.covers.safepoints = saw(kSafepointBegin) && !filters(kSafepointBegin) &&
                          ((saw(kSafepointEnd) && !filters(kSafepointEnd)) ||
                           (saw(kVmOperation) && !filters(kVmOperation)));
  run.covers.stalls = run.collector == hotspot::kZgc && would_hold(kZStall);
  run.covers.failures = would_hold(is_g1 ? kEvacuationFailed : kPromotionFailed);
  // Without this event, a mixed collection looks like a young one.
  run.covers.mixed_cycles =
      !is_g1 || saw(kG1Collection) || !saw(kCollection) || would_hold(kG1Collection);
  run.covers.mmu_violations = is_g1 && saw(kMmu);
}

}  // namespace gcconv::jfr
