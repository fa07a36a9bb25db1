#include "model/runtimes/hotspot/settings.h"

#include <algorithm>
#include <charconv>

namespace gcconv::hotspot {
namespace {

// clang-format off
constexpr Name kAllowedFlags[] = {
    // The collector.
    "UseSerialGC", "UseParallelGC", "UseParallelOldGC", "UseParNewGC", "UseConcMarkSweepGC", "UseG1GC",
    "UseZGC", "UseShenandoahGC", "UseEpsilonGC", "ZGenerational",
    // The heap.
    "MinHeapSize", "InitialHeapSize", "MaxHeapSize", "SoftMaxHeapSize", "MaxRAM", "MaxRAMFraction",
    "MaxRAMPercentage", "InitialRAMPercentage", "MinHeapFreeRatio", "MaxHeapFreeRatio", "NewSize",
    "MaxNewSize", "NewRatio", "SurvivorRatio", "MaxTenuringThreshold", "UseAdaptiveSizePolicy",
    "UseCompressedOops", "ObjectAlignmentInBytes", "AlwaysPreTouch", "UseLargePages",
    "UseTransparentHugePages", "UseNUMA", "UseContainerSupport",
    // Outside the heap.
    "MetaspaceSize", "MaxMetaspaceSize", "CompressedClassSpaceSize", "PermSize", "MaxPermSize",
    "ReservedCodeCacheSize", "MaxDirectMemorySize",
    // Threads and goals.
    "ActiveProcessorCount", "ParallelGCThreads", "ConcGCThreads", "ParallelRefProcEnabled",
    "MaxGCPauseMillis", "GCTimeRatio",
    // G1 and CMS. G1IHOP is JDK 27's name for InitiatingHeapOccupancyPercent.
    "G1HeapRegionSize", "G1ReservePercent", "G1NewSizePercent", "G1MaxNewSizePercent",
    "G1PeriodicGCInterval", "G1PeriodicGCInvokesConcurrent", "G1UseAdaptiveIHOP", "G1IHOP",
    "InitiatingHeapOccupancyPercent", "UseStringDeduplication", "SoftRefLRUPolicyMSPerMB",
    "CMSInitiatingOccupancyFraction",
    "UseCMSInitiatingOccupancyOnly", "CMSScavengeBeforeRemark", "CMSClassUnloadingEnabled",
    // Requests for a collection, and other stops.
    "DisableExplicitGC", "ExplicitGCInvokesConcurrent", "GCLockerRetryAllocationCount",
    "HeapDumpOnOutOfMemoryError", "HeapDumpBeforeFullGC", "HeapDumpAfterFullGC", "UseBiasedLocking",
    "UseCountedLoopSafepoints", "LoopStripMiningIter", "SafepointTimeout",
    // What a JDK 8 log holds.
    "PrintGCDetails", "PrintReferenceGC",
};
// clang-format on

}  // namespace

Name allowed_flag(std::string_view name) {
  const auto* found = std::ranges::find(kAllowedFlags, name, &Name::view);
  return found == std::end(kAllowedFlags) ? Name() : *found;
}

void Settings::on_setting(const Setting& setting) {
  constexpr std::size_t kMostSettings = 1024;  // only saved records could have more
  const auto same = std::ranges::find(all_, setting.name, &Setting::name);
  if (same != all_.end()) {
    *same = setting;
  } else if (all_.size() < kMostSettings) {
    all_.push_back(setting);
  }
}

const Setting* Settings::find(Name name) const {
  const auto found = std::ranges::find(all_, name, &Setting::name);
  return found == all_.end() ? nullptr : &*found;
}

std::optional<Count> Settings::number(Name name) const {
  const Setting* setting = find(name);
  if (setting == nullptr) return std::nullopt;
  const std::string& text = setting->value;
  Count value = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  return is_number && plausible_size(value) ? std::optional(value) : std::nullopt;
}

std::optional<bool> Settings::is_on(Name name) const {
  const Setting* setting = find(name);
  return setting == nullptr ? std::nullopt : std::optional(setting->value == "true");
}

bool Settings::is_users(Name name) const {
  const Setting* setting = find(name);
  return setting != nullptr && setting->origin == SettingOrigin::kUser;
}

std::optional<Bytes> Settings::memory() const {
  std::optional<Bytes> least;
  for (const Name name : {kContainerMemory, kMemory, Name("MaxRAM")}) {
    if (number(name) > 0 && (name != "MaxRAM" || is_users(name)))
      least = std::min(least.value_or(kMaxBytes), *number(name));
  }
  return least;
}

bool Settings::is_in_container() const {
  return number(kContainerMemory) > 0 || (number(kCpus) && number(kCpus) < number(kMachineCpus));
}

void Settings::send_to(RunSink& sink, const Run& run) {
  for (Setting& setting : all_) {
    setting.start = run.first;
    sink.on_setting(setting);
  }
}

}  // namespace gcconv::hotspot
