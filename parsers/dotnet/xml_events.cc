#include "parsers/dotnet/xml_events.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "parsers/dotnet/payloads.h"

namespace gcconv::dotnet {
namespace {

// Reads attributes, and remembers whether one was missing or absurd.
class Fields {
 public:
  explicit Fields(const XmlTag& tag) : tag_(tag) {}

  bool ok() const { return ok_; }
  void require(bool condition) { ok_ &= condition; }
  bool has(std::string_view name) const { return tag_.text(name).has_value(); }
  std::string_view text(std::string_view name) const { return tag_.text(name).value_or(""); }

  Bytes size(std::string_view name) { return at_most(name, kMaxBytes); }
  // For a figure that the runtime itself can get wrong.
  Bytes size_or_zero(std::string_view name) const {
    const Bytes value = tag_.integer(name).value_or(0);
    return plausible_size(value) ? value : 0;
  }
  Count count(std::string_view name) { return at_most(name, std::numeric_limits<Count>::max()); }
  std::uint32_t u32(std::string_view name) {
    return static_cast<std::uint32_t>(at_most(name, 0xffffffff));
  }
  std::uint16_t u16(std::string_view name) {
    return static_cast<std::uint16_t>(at_most(name, 0xffff));
  }

  // An enumeration is a name, or a number where PerfView has no name. A name that is new to
  // gcconv gives a value past the end of `names`.
  template <std::size_t Size>
  std::uint32_t choice(std::string_view name, const std::array<Name, Size>& names) {
    require(has(name));
    if (tag_.integer(name)) return u32(name);
    return static_cast<std::uint32_t>(std::ranges::find(names, text(name), &Name::view) -
                                      names.begin());
  }

  // Flags are a list of names, or a number if one of them has no name.
  bool flag(std::string_view name, std::string_view word, std::int64_t bit) const {
    if (const auto bits = tag_.integer(name)) return (*bits & bit) != 0;
    return text(name).find(word) != std::string_view::npos;
  }

 private:
  std::int64_t at_most(std::string_view name, std::int64_t limit) {
    const std::optional<std::int64_t> value = tag_.integer(name);
    if (value && *value <= limit) return *value;
    ok_ = false;
    return 0;
  }

  const XmlTag& tag_;
  bool ok_ = true;
};

template <typename Body>
EventBody without_fields(Fields& /*in*/) {
  return Body{};
}

// Reason="SuspendForGC" Count="0"
EventBody suspend_begin(Fields& in) { return SuspendBegin{in.choice("Reason", kSuspendReasons)}; }

// Count="1" Reason="AllocSmall" Depth="0" Type="NonConcurrentGC"
EventBody gc_start(Fields& in) {
  const GcStart start{.number = in.u32("Count"),
                      .generation = in.u32("Depth"),
                      .reason = in.choice("Reason", kGcReasons),
                      .type = in.choice("Type", kGcTypes)};
  in.require(start.valid());
  return start;
}

EventBody finalizers_end(Fields& in) { return FinalizersEnd{in.u32("Count")}; }

EventBody gc_stop(Fields& in) { return GcStop{in.u32("Count")}; }

// GenerationSize0="0x00000230" TotalPromotedSize0="0x0004ABC0" ... PinnedObjectCount="1"
EventBody heap_stats(Fields& in) {
  auto stats = std::make_unique<HeapStats>();
  stats->generations = in.has("GenerationSize4") ? 5 : 4;
  for (std::size_t i = 0; i < stats->generations; ++i) {
    stats->size[i] = in.size(fmt::format("GenerationSize{}", i));
    stats->survived[i] = in.size(fmt::format("TotalPromotedSize{}", i));
  }
  if (in.has("FinalizationPromotedCount")) {
    stats->finalizable_objects = in.size_or_zero("FinalizationPromotedCount");
    stats->finalizable_bytes = in.size_or_zero("FinalizationPromotedSize");
  }
  stats->pinned_objects = in.u32("PinnedObjectCount");
  in.require(stats->has_plausible_totals());
  return stats;
}

// NumHeaps="1" CondemnedGeneration="2" GlobalMechanisms="Concurrent, Promotion, CardBundles"
EventBody global_heap_history(Fields& in) {
  return GlobalHeapHistory{
      .heaps = in.u32("NumHeaps"),
      .memory_load_pct = in.has("MemoryPressure") ? in.u32("MemoryPressure") : 0,
      .conditions = in.has("CondemnReasons1") ? in.u32("CondemnReasons1") : 0,
      .concurrent = in.flag("GlobalMechanisms", "Concurrent", 1),
      .compacting = in.flag("GlobalMechanisms", "Compaction", 2)};
}

EventBody per_heap_history(Fields& in) {
  auto history = std::make_unique<PerHeapHistory>();
  if (in.has("CondemnReasons1"))
    history->reasons = {in.u32("CondemnReasons0"), in.u32("CondemnReasons1")};
  return history;
}

// HeapNum="0" Type="2" Promoted="832"
EventBody marking(Fields& in) {
  return in.has("Type") ? Marking{in.u32("HeapNum"), in.u32("Type")} : Marking{};
}

EventBody exception_thrown(Fields& in) {
  return in.text("ExceptionType") == kOutOfMemoryType ? EventBody(OutOfMemory{}) : Alive{};
}

// TotalCommittedInUse="4280320" TotalCommittedInGlobalDecommit="0" TotalCommittedInFree="4096" ...
EventBody committed_usage(Fields& in) {
  const Bytes bytes = in.size("TotalCommittedInUse") + in.size("TotalCommittedInGlobalDecommit") +
                      in.size("TotalCommittedInFree") + in.size("TotalCommittedInGlobalFree");
  in.require(plausible_size(bytes));
  return CommittedUsage{bytes};
}

// AllocationAmount="0x0001AF40" AllocationKind="Small" AllocationAmount64="110,400"
EventBody allocation_tick(Fields& in) {
  const Bytes wide = in.has("AllocationAmount64") ? in.size("AllocationAmount64") : 0;
  auto sample = std::make_unique<AllocationSample>();
  sample->bytes = wide != 0 ? wide : in.size("AllocationAmount");
  if (in.has("ObjectSize")) sample->object_bytes = in.size("ObjectSize");
  sample->type = in.text("TypeName");
  return sample;
}

// Sku="CoreClr" BclMajorVersion="8" BclMinorVersion="0" BclBuildNumber="15" StartupFlags="8388611"
EventBody runtime_start(Fields& in) {
  return RuntimeStart{
      .library = {in.u16("BclMajorVersion"), in.u16("BclMinorVersion"), in.u16("BclBuildNumber")},
      .engine = {in.u16("VMMajorVersion"), in.u16("VMMinorVersion"), in.u16("VMBuildNumber")},
      .core = in.text("Sku") != "DesktopClr",
      .server = in.flag("StartupFlags", "SERVER_GC", 0x1000),
      .concurrent = in.flag("StartupFlags", "CONCURRENT_GC", 1)};
}

// totalOperations="9,637"
template <IterationMode Mode, bool Start>
EventBody window_edge(Fields& in) {
  return WindowEdge{.operations = in.count("totalOperations"), .mode = Mode, .start = Start};
}

EventBody memory_peaks(Fields& in) {
  return MemoryPeaks{.working_set = in.size("PeakWorkingSetSize"),
                     .virtual_size = in.size("PeakVirtualSize")};
}

EventBody thread_name(Fields& in) {
  return is_gc_thread_name(in.text("ThreadName")) ? EventBody(GcThreadNamed{}) : Alive{};
}

EventBody counter_sample(Fields& in) { return CounterSample{in.u32("ProfileSource")}; }

EventBody sampling_interval(Fields& in) {
  return SamplingInterval{.source = in.u32("SampleSource"), .interval = in.u32("NewInterval")};
}

struct XmlRow {
  std::string_view name;
  EventBody (*decode)(Fields&);
  Provider provider = Provider::kRuntime;  // stands for the kernel too
};

constexpr XmlRow kXmlRows[] = {
    {"GC/SuspendEEStart", suspend_begin},
    {"GC/SuspendEEStop", without_fields<SuspendEnd>},
    {"GC/RestartEEStart", without_fields<RestartBegin>},
    {"GC/RestartEEStop", without_fields<RestartEnd>},
    {"GC/Start", gc_start},
    {"GC/Stop", gc_stop},
    {"GC/HeapStats", heap_stats},
    {"GC/GlobalHeapHistory", global_heap_history},
    {"GC/PerHeapHistory", per_heap_history},
    {"GC/CommittedUsage", committed_usage},
    {"GC/AllocationTick", allocation_tick},
    {"GC/Triggered", without_fields<GcTriggered>},
    {"GC/MarkWithType", marking},
    {"Exception/Start", exception_thrown},
    {"GC/CreateSegment", without_fields<OtherGcEvent>},
    {"GC/FinalizersStart", without_fields<OtherGcEvent>},
    {"GC/FinalizersStop", finalizers_end},
    {"Runtime/Start", runtime_start},
    {"Process/Start", without_fields<ProcessStart>},
    {"Process/PerfCtr", memory_peaks},
    {"Process/PerfCtrRundown", memory_peaks},
    {"Thread/Start", without_fields<ThreadStart>},
    {"Thread/SetName", thread_name},
    {"PerfInfo/Sample", without_fields<CpuSample>},
    {"PerfInfo/PMCSample", counter_sample},
    {"PerfInfo/CollectionStart", sampling_interval},
    {"OverheadActual/Start", window_edge<IterationMode::kOverhead, true>, Provider::kBenchmark},
    {"OverheadActual/Stop", window_edge<IterationMode::kOverhead, false>, Provider::kBenchmark},
    {"WorkloadActual/Start", window_edge<IterationMode::kWorkload, true>, Provider::kBenchmark},
    {"WorkloadActual/Stop", window_edge<IterationMode::kWorkload, false>, Provider::kBenchmark},
};

}  // namespace

std::optional<EventBody> decode_xml_event(const XmlTag& tag) {
  Fields in(tag);
  const XmlRow* row = std::ranges::find(kXmlRows, in.text("EventName"), &XmlRow::name);
  if (row == std::end(kXmlRows)) return Alive{};
  // The runtime's and the kernel's events name no provider. A program's own may share their names.
  const std::optional<std::string_view> provider = tag.text("ProviderName");
  if (provider && provider_named(*provider) != row->provider) return Alive{};
  EventBody body = row->decode(in);
  if (!in.ok()) return std::nullopt;
  return body;
}

// <GenData Name="Gen0" SizeBefore="4,194,960" SizeAfter="560" FreeListSpaceBefore="0" .../>
bool add_xml_generation(const XmlTag& tag, PerHeapHistory& history) {
  if (history.generations == kGenerations) return true;
  Fields in(tag);
  const auto size = [&](std::string_view name) { return in.has(name) ? in.size(name) : 0; };
  history.sizes[history.generations++] = {
      .before = in.size("SizeBefore"),
      .free_before = size("FreeListSpaceBefore") + size("FreeObjSpaceBefore"),
      .after = size("SizeAfter"),
      .free_after = size("FreeListSpaceAfter") + size("FreeObjSpaceAfter"),
      .survived = size("PinnedSurv") + size("NonePinnedSurv")};
  return in.ok();
}

}  // namespace gcconv::dotnet
