#include "model/runtimes/hotspot/evidence/phase_work.h"

#include <algorithm>

namespace gcconv::hotspot {
namespace {

struct NamedWork {
  std::string_view part_of_name;
  Work work;
};

// The first match counts.
constexpr NamedWork kNamedWork[] = {
    {"Ext Root Scanning", Work::kRoots},
    {"Code Root Scan", Work::kCodeRoots},
    {"Reference", Work::kReferences},
    {"reference", Work::kReferences},
    {"ref-proc", Work::kReferences},
    {"weak refs", Work::kReferences},
    {"finalizable", Work::kReferences},
    {"Update RS", Work::kRememberedSets},
    {"Scan RS", Work::kRememberedSets},
    {"Heap Roots", Work::kRememberedSets},
    {"Remembered Sets", Work::kRememberedSets},
    {"Log Buffers", Work::kRememberedSets},
    {"Object Copy", Work::kCopying},
    {"Termination", Work::kTermination},
    {"Unloading", Work::kClassUnloading},
    {"unloading", Work::kClassUnloading},
    {"Purge Metaspace", Work::kClassUnloading},
    {"String Table", Work::kStringTable},
    {"StringTable", Work::kStringTable},
    {"string table", Work::kStringTable},
    {"Rescan", Work::kRescan},
    {"Heap Dump", Work::kDump},
    {"Class Histogram", Work::kDump},
};

}  // namespace

Work work_of(std::string_view phase) {
  const auto* found = std::ranges::find_if(kNamedWork, [&](const NamedWork& named) {
    return phase.find(named.part_of_name) != std::string_view::npos;
  });
  return found == std::end(kNamedWork) ? Work::kUnknown : found->work;
}

}  // namespace gcconv::hotspot
