// The few events that matter, in the form that all three readers hand to a Trace.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "model/records/kinds.h"
#include "model/records/name.h"
#include "model/records/units.h"

namespace gcconv::dotnet {

using Pid = std::uint32_t;
using Tid = std::uint32_t;
inline constexpr Pid kNoPid = 0xffffffff;

// gen0, gen1, gen2, the large object heap and, from .NET 5, the pinned object heap.
inline constexpr std::size_t kGenerations = 5;
using Sizes = std::array<Bytes, kGenerations>;

inline Bytes sum(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Bytes{0});
}

// The runtime's enumerations, in PerfView's words. A value is an index.
inline constexpr auto kSuspendReasons = std::to_array<Name>(
    {"SuspendOther", "SuspendForGC", "SuspendForAppDomainShutdown", "SuspendForCodePitching",
     "SuspendForShutdown", "SuspendForDebugger", "SuspendForGCPrep", "SuspendForDebuggerSweep"});
inline constexpr std::uint32_t kSuspendForGc = 1;
inline constexpr std::uint32_t kSuspendForGcPrep = 6;

inline constexpr auto kGcTypes =
    std::to_array<Name>({"NonConcurrentGC", "BackgroundGC", "ForegroundGC"});
inline constexpr std::uint32_t kBackgroundGc = 1;

inline constexpr auto kGcReasons = std::to_array<Name>(
    {"AllocSmall", "Induced", "LowMemory", "Empty", "AllocLarge", "OutOfSpaceSOH", "OutOfSpaceLOH",
     "InducedNotForced", "Internal", "InducedLowMemory", "InducedCompacting", "LowMemoryHost",
     "PMFullGC", "LowMemoryHostBlocking", "BgcTuningSOH", "BgcTuningLOH", "BgcStepping",
     "InducedAggressive"});

inline constexpr std::string_view kOutOfMemoryType = "System.OutOfMemoryException";

// Unknown for a value that a later runtime added.
template <std::size_t Size>
constexpr Name name_of(const std::array<Name, Size>& names, std::uint32_t value) {
  return value < Size ? names[value] : Name();
}

// The runtime's events.

// The thread has asked for a GC.
struct GcTriggered {
  bool is_induced = false;
  std::unique_ptr<std::string> addresses;  // of an induced one's stack, if the trace has it
};
struct SuspendBegin {
  std::uint32_t reason = 0;
};
struct SuspendEnd {};
struct RestartBegin {};
struct RestartEnd {};

struct GcStart {
  std::uint32_t number = 0;
  std::uint32_t generation = 0;
  std::uint32_t reason = 0;
  std::uint32_t type = 0;

  bool valid() const { return generation <= 2 && type < kGcTypes.size(); }
};
struct GcStop {
  std::uint32_t number = 0;
};

// Sizes in these three are within kMaxBytes.
struct HeapStats {
  std::size_t generations = 0;
  Sizes size{};
  Sizes survived{};
  Count pinned_objects = 0;
  // The dead objects that it queued for their finalizers, with all that those keep.
  std::optional<Count> finalizable_objects;
  std::optional<Bytes> finalizable_bytes;

  bool has_plausible_totals() const {
    return plausible_size(sum(size)) && plausible_size(sum(survived));
  }
};
// One generation of one heap, or of all.
struct GenerationSizes {
  Bytes before = 0;  // this and `after` include the free space
  Bytes free_before = 0;
  Bytes after = 0;
  Bytes free_after = 0;
  Bytes survived = 0;

  Bytes objects_before() const { return before - free_before; }
  Bytes objects_after() const { return after - free_after; }
};
// Why the GC chose its generation, as the runtime's gcrecord.h packs it.
struct CondemnReasons {
  std::uint32_t generations = 0;  // two bits for each of several ways to choose
  std::uint32_t conditions = 0;   // a bit for each that held
};
struct PerHeapHistory {
  std::size_t generations = 0;
  std::array<GenerationSizes, kGenerations> sizes{};
  CondemnReasons reasons;
};
struct CommittedUsage {
  Bytes bytes = 0;
};

struct GlobalHeapHistory {
  std::uint32_t heaps = 0;
  std::uint32_t memory_load_pct = 0;  // 0 when the GC did not look
  std::uint32_t conditions = 0;       // those of CondemnReasons that hold for all heaps together
  bool concurrent = false;
  bool compacting = false;
};
struct AllocationTick {
  Bytes bytes = 0;
};
// The same with its details, for a command that wants those.
struct AllocationSample {
  Bytes bytes = 0;
  std::optional<Bytes> object_bytes;
  std::string type;
  std::string addresses;  // of its stack, the innermost first, as the trace has them
  std::size_t pointer_size = 8;
};
// The thread has marked all that one kind of root reaches, so it works for the GC.
struct Marking {
  std::uint32_t heap = 0;
  std::uint32_t root = 0xffffffff;  // unknown
};
// The thread waits for a background GC before it may allocate.
struct WaitBegin {};
struct WaitEnd {};
// Shows that such waits were being recorded.
struct PrivateGcEvent {};
struct OutOfMemory {};
// Compiled code. Its address is all that a stack has of it.
struct Method {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  std::string name;
};
// The finalizer thread has emptied its queue.
struct FinalizersEnd {
  Count objects = 0;
};
// DATAS is at work.
struct SizeAdaptation {};
// Sizes that were not set are 0.
struct GcSettings {
  Bytes hard_limit = 0;
  Bytes loh_threshold = 0;
  Bytes physical_memory = 0;
  Bytes least_gen0 = 0;
  Bytes most_gen0 = 0;
  Count high_memory_pct = 0;
  bool concurrent = false;
  bool limit_was_set = false;  // else it comes from the container's
};
// Shows only that GC events were being recorded.
struct OtherGcEvent {};

struct RuntimeStart {
  using Version = std::array<std::uint16_t, 3>;
  Version library{};
  Version engine{};
  bool core = false;  // not the .NET Framework
  bool server = false;
  bool concurrent = false;
};

// BenchmarkDotNet's events.

struct WindowEdge {
  Count operations = 0;
  IterationMode mode = IterationMode::kWorkload;
  bool start = false;
};

// The kernel's events, and the trace's own.

// The process exists at this time. The name may be unknown.
struct Alive {
  Name process;
};
struct ProcessStart {
  Name process;
};
struct EntryAssembly {
  Name name;
};
struct MemoryPeaks {
  Bytes working_set = 0;
  Bytes virtual_size = 0;
};
struct ThreadStart {};
struct GcThreadNamed {};

inline constexpr std::uint32_t kTimerSource = 0;
struct SamplingInterval {
  std::uint32_t source = 0;
  std::uint32_t interval = 0;  // events a sample; for the timer, units of 100 ns
};
struct CpuSample {};
struct CounterSample {
  std::uint32_t source = 0;
};

// Events of the thread are missing between `since` and this time.
struct Lost {
  Nanos since{};
  Count events = 0;
};

// The large bodies are held by pointer, since an ETL file's events are all in memory at once.
using EventBody =
    std::variant<Alive, SuspendBegin, SuspendEnd, RestartBegin, RestartEnd, GcStart, GcStop,
                 std::unique_ptr<HeapStats>, std::unique_ptr<PerHeapHistory>, CommittedUsage,
                 GlobalHeapHistory, AllocationTick, Marking, OtherGcEvent, RuntimeStart, WindowEdge,
                 ProcessStart, MemoryPeaks, ThreadStart, GcThreadNamed, SamplingInterval, CpuSample,
                 CounterSample, Lost, std::unique_ptr<AllocationSample>, std::unique_ptr<Method>,
                 WaitBegin, WaitEnd, PrivateGcEvent, OutOfMemory, EntryAssembly, GcTriggered,
                 FinalizersEnd, SizeAdaptation, std::unique_ptr<GcSettings>>;

struct Event {
  Nanos time{};  // since the trace began
  Pid pid = kNoPid;
  Tid tid = 0;
  EventBody body;
};

// ".NET Server GC", ".NET BGC", and PerfView's longer forms of them.
constexpr bool is_gc_thread_name(std::string_view name) {
  return name.starts_with(".NET Server GC") || name.starts_with(".NET BGC") ||
         name.starts_with(".NET Background GC");
}

}  // namespace gcconv::dotnet
