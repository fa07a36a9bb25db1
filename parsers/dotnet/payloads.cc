#include "parsers/dotnet/payloads.h"

#include <algorithm>
#include <cmath>

#include "model/runtimes/dotnet/profile.h"
#include "parsers/dotnet/bytes.h"

namespace gcconv::dotnet {
namespace {

using namespace std::string_view_literals;
using Decoded = std::optional<EventBody>;

struct ProviderInfo {
  Provider provider;
  std::string_view name;
  std::string_view guid;  // the first three fields little-endian
};

constexpr ProviderInfo kProviders[] = {
    {Provider::kRuntime, "Microsoft-Windows-DotNETRuntime",
     "\x23\x0d\x3c\xe1\xbc\xcc\x12\x4e\x93\x1b\xd9\xcc\x2e\xee\x27\xe4"sv},
    {Provider::kRundown, "Microsoft-Windows-DotNETRuntimeRundown",
     "\x1c\x02\x69\xa6\x50\xc4\x09\x46\xa0\x35\x5a\xf5\x9a\xf4\xdf\x18"sv},
    {Provider::kPrivate, "Microsoft-Windows-DotNETRuntimePrivate",
     "\x54\xd7\x3f\x76\x86\x70\xfe\x4d\x95\xeb\xc0\x1a\x46\xfa\xf4\xca"sv},
    {Provider::kBenchmark, "BenchmarkDotNet.EngineEventSource",
     "\x90\x08\x2d\xb7\x18\x7a\x01\x5b\x3b\xbd\x89\xaf\x5f\x3b\x95\x4f"sv},
};

// Reads sizes, and remembers whether one was absurd.
class SizeReader {
 public:
  explicit SizeReader(const Payload& payload) : payload_(payload) {}

  bool plausible() const { return plausible_; }
  Bytes u64(std::size_t offset) { return checked(field<std::uint64_t>(payload_.bytes, offset)); }
  Bytes pointer(std::size_t offset) {
    return checked(pointer_field(payload_.bytes, offset, payload_.pointer_size));
  }

 private:
  Bytes checked(std::uint64_t value) {
    if (value <= kMaxBytes) return static_cast<Bytes>(value);
    plausible_ = false;
    return 0;
  }

  const Payload& payload_;
  bool plausible_ = true;
};

template <typename Body>
Decoded without_fields(const Payload& /*payload*/) {
  return Body{};
}

Decoded suspend_begin(const Payload& payload) {
  if (payload.bytes.size() < 4) return std::nullopt;
  return SuspendBegin{field<std::uint32_t>(payload.bytes, 0)};
}

Decoded gc_triggered(const Payload& payload) {
  const Name reason = payload.bytes.size() < 4
                          ? Name()
                          : name_of(kGcReasons, field<std::uint32_t>(payload.bytes, 0));
  return GcTriggered{.is_induced = classify_cause(reason.view()) == CauseClass::kProgram};
}

Decoded finalizers_end(const Payload& payload) {
  if (payload.bytes.size() < 4) return std::nullopt;
  return FinalizersEnd{field<std::uint32_t>(payload.bytes, 0)};
}

// Five u64 sizes, a u32 percentage and u32 flags.
Decoded gc_settings(const Payload& payload) {
  constexpr std::uint32_t kConcurrent = 0x1;
  constexpr std::uint32_t kLimitWasSet = 0x8;
  if (payload.bytes.size() < 48) return std::nullopt;
  // A size can be set to anything, and the runtime then ignores it.
  SizeReader sizes(payload);
  const auto flags = field<std::uint32_t>(payload.bytes, 44);
  return std::make_unique<GcSettings>(
      GcSettings{sizes.u64(0), sizes.u64(8), sizes.u64(16), sizes.u64(24), sizes.u64(32),
                 field<std::uint32_t>(payload.bytes, 40), (flags & kConcurrent) != 0,
                 (flags & kLimitWasSet) != 0});
}

Decoded gc_start(const Payload& payload) {
  ByteReader in(payload.bytes);
  const GcStart start{
      .number = in.u32(), .generation = in.u32(), .reason = in.u32(), .type = in.u32()};
  if (!in.ok() || !start.valid()) return std::nullopt;
  return start;
}

Decoded gc_stop(const Payload& payload) {
  if (payload.bytes.size() < 4) return std::nullopt;
  return GcStop{field<std::uint32_t>(payload.bytes, 0)};
}

// u64 size and u64 survivors for four generations; @64 u64 size and u64 count of finalizable
// objects; @80 u32 pinned objects; @94 the fifth pair.
Decoded heap_stats(const Payload& payload) {
  constexpr std::array<std::size_t, kGenerations> kOffsets{0, 16, 32, 48, 94};
  if (payload.bytes.size() < 84) return std::nullopt;
  auto stats = std::make_unique<HeapStats>();
  stats->generations = payload.bytes.size() >= 110 ? 5 : 4;
  SizeReader sizes(payload);
  for (std::size_t i = 0; i < stats->generations; ++i) {
    stats->size[i] = sizes.u64(kOffsets[i]);
    stats->survived[i] = sizes.u64(kOffsets[i] + 8);
  }
  // A background GC's size is the difference of two counters, and can wrap around.
  SizeReader finalizable(payload);
  stats->finalizable_bytes = finalizable.u64(64);
  stats->finalizable_objects = finalizable.u64(72);
  stats->pinned_objects = field<std::uint32_t>(payload.bytes, 80);
  if (!sizes.plausible() || !stats->has_plausible_totals()) return std::nullopt;
  return stats;
}

// A count, then ten pointers a generation. The first six are its size, its free list and its other
// free space, before the GC and then after it. The eighth and ninth are its survivors.
Decoded per_heap_history(const Payload& payload) {
  const std::size_t word = payload.pointer_size;
  const std::size_t rows = 30 + 7 * word;
  if (payload.bytes.size() < rows) return std::nullopt;
  const std::size_t count = field<std::uint32_t>(payload.bytes, rows - 4);
  if (count < 4 || payload.bytes.size() < rows + count * 10 * word) return std::nullopt;

  SizeReader sizes(payload);
  const auto item = [&](std::size_t generation, std::size_t index) {
    return sizes.pointer(rows + (generation * 10 + index) * word);
  };
  auto history = std::make_unique<PerHeapHistory>();
  history->generations = std::min(count, kGenerations);
  for (std::size_t i = 0; i < history->generations; ++i) {
    history->sizes[i] = {.before = item(i, 0),
                         .free_before = item(i, 1) + item(i, 2),
                         .after = item(i, 3),
                         .free_after = item(i, 4) + item(i, 5),
                         .survived = item(i, 7) + item(i, 8)};
  }
  history->reasons = field<CondemnReasons>(payload.bytes, 6 + 6 * word);
  if (!sizes.plausible()) return std::nullopt;
  return history;
}

// @8 u32 heaps, @24 u32 mechanisms, from version 2 @34 u32 memory load, and from 3 @42 u32
// conditions.
Decoded global_heap_history(const Payload& payload) {
  const std::string_view bytes = payload.bytes;
  if (bytes.size() < 28) return std::nullopt;
  return GlobalHeapHistory{
      .heaps = field<std::uint32_t>(bytes, 8),
      .memory_load_pct = bytes.size() >= 38 ? field<std::uint32_t>(bytes, 34) : 0,
      .conditions = bytes.size() >= 46 ? field<std::uint32_t>(bytes, 42) : 0,
      .concurrent = (field<std::uint32_t>(bytes, 24) & 1) != 0,
      .compacting = (field<std::uint32_t>(bytes, 24) & 2) != 0};
}

// The u32 amount at the front overflows for a huge array, so version 2 added a u64 @10.
Decoded allocation_tick(const Payload& payload) {
  if (payload.bytes.size() < 4) return std::nullopt;
  if (payload.bytes.size() < 18) return AllocationTick{field<std::uint32_t>(payload.bytes, 0)};
  SizeReader sizes(payload);
  const AllocationTick tick{sizes.u64(10)};
  if (!sizes.plausible()) return std::nullopt;
  return tick;
}

// After that u64: a type's id and its name, u32 heap, and from versions 3 and 4 an address and the
// object's size.
Decoded detailed_allocation_tick(const Payload& payload) {
  constexpr std::uint32_t kLargeKind = 1;
  const Decoded tick = allocation_tick(payload);
  if (!tick) return std::nullopt;
  auto sample =
      std::make_unique<AllocationSample>(AllocationSample{std::get<AllocationTick>(*tick).bytes});
  ByteReader in(payload.bytes);
  in.skip(4);
  const bool is_large = in.u32() == kLargeKind;
  in.skip(10 + payload.pointer_size);
  sample->type = in.wide_text();
  in.skip(4 + payload.pointer_size);
  const std::uint64_t size = in.u64();
  if (in.ok() && size <= kMaxBytes) {
    sample->object_bytes = static_cast<Bytes>(size);
  } else if (is_large) {
    sample->object_bytes = sample->bytes;
  }
  return sample;
}

// .NET 10: u32 kind, u16, a type's id and its name, an address, and u64 size. Each byte has the
// same small chance of being sampled, so an object stands for its size over the chance that one of
// its bytes was.
Decoded detailed_allocation_sampled(const Payload& payload) {
  constexpr double kBytesPerSample = 102'400;
  ByteReader in(payload.bytes);
  in.skip(6 + payload.pointer_size);
  auto sample = std::make_unique<AllocationSample>(AllocationSample{.type = in.wide_text()});
  in.skip(payload.pointer_size);
  const std::uint64_t size = in.u64();
  if (!in.ok() || size == 0 || size > kMaxBytes) return std::nullopt;
  const double chance = -std::expm1(static_cast<double>(size) * std::log1p(-1 / kBytesPerSample));
  sample->bytes = std::llround(static_cast<double>(size) / chance);
  sample->object_bytes = static_cast<Bytes>(size);
  return sample;
}

Decoded allocation_sampled(const Payload& payload) {
  const Decoded sample = detailed_allocation_sampled(payload);
  if (!sample) return std::nullopt;
  return AllocationTick{std::get<std::unique_ptr<AllocationSample>>(*sample)->bytes};
}

// Two u64 ids, u64 start, u32 size, two u32s, and the names of the class and the method.
Decoded method(const Payload& payload) {
  ByteReader in(payload.bytes);
  in.skip(16);
  auto code = std::make_unique<Method>(Method{.start = in.u64(), .size = in.u32()});
  in.skip(8);
  code->name = in.wide_text();
  code->name.append(".").append(in.wide_text());
  // One that is damaged costs only a name, and so no gate need fail for it.
  if (!in.ok()) code->size = 0;
  return code;
}

// u32 heap, u16, u32 kind of root.
Decoded marking(const Payload& payload) {
  if (payload.bytes.size() < 10) return Marking{};
  return Marking{field<std::uint32_t>(payload.bytes, 0), field<std::uint32_t>(payload.bytes, 6)};
}

// The type's name. The message that follows it is the program's own text, and is not read.
Decoded exception_thrown(const Payload& payload) {
  ByteReader in(payload.bytes);
  return in.wide_text() == kOutOfMemoryType ? EventBody(OutOfMemory{}) : Alive{};
}

// A name, a u32 size and a body. That of CommittedUsage (.NET 8) is a u16 version, then four u64s
// for the regions in use and on free lists, then one for the GC's own tables.
Decoded dynamic_event(const Payload& payload) {
  constexpr std::string_view kName = "C\0o\0m\0m\0i\0t\0t\0e\0d\0U\0s\0a\0g\0e\0\0\0"sv;
  constexpr std::size_t kFirst = kName.size() + 6;
  if (!payload.bytes.starts_with(kName)) {
    const std::string name = ByteReader(payload.bytes).wide_text();
    // The second is .NET 8's.
    const bool adapts = name.starts_with("SizeAdaptation") || name.starts_with("HeapCount");
    return adapts ? EventBody(SizeAdaptation{}) : OtherGcEvent{};
  }
  if (payload.bytes.size() < kFirst + 32) return std::nullopt;
  SizeReader sizes(payload);
  CommittedUsage usage;
  for (std::size_t i = 0; i < 4; ++i) usage.bytes += sizes.u64(kFirst + 8 * i);
  if (!sizes.plausible() || !plausible_size(usage.bytes)) return std::nullopt;
  return usage;
}

// @2 u16 product, @4 and @12 two versions of four u16s each, @20 u32 startup flags.
Decoded runtime_start(const Payload& payload) {
  constexpr std::uint16_t kDesktopClr = 1;
  constexpr std::uint32_t kConcurrentGc = 0x1;
  constexpr std::uint32_t kServerGc = 0x1000;
  const std::string_view bytes = payload.bytes;
  if (bytes.size() < 24) return std::nullopt;
  return RuntimeStart{.library = field<RuntimeStart::Version>(bytes, 4),
                      .engine = field<RuntimeStart::Version>(bytes, 12),
                      .core = field<std::uint16_t>(bytes, 2) != kDesktopClr,
                      .server = (field<std::uint32_t>(bytes, 20) & kServerGc) != 0,
                      .concurrent = (field<std::uint32_t>(bytes, 20) & kConcurrentGc) != 0};
}

template <IterationMode Mode, bool Start>
Decoded window_edge(const Payload& payload) {
  if (payload.bytes.size() < 8) return std::nullopt;
  return WindowEdge{.operations = field<Count>(payload.bytes, 0), .mode = Mode, .start = Start};
}

struct Row {
  Provider provider;
  std::uint32_t event_id;
  Decoder decoder;
  bool Extras::* needs = nullptr;
};

// Of two rows for one event, the first that is wanted counts.
constexpr Row kRows[] = {
    {Provider::kRuntime, 1, gc_start},
    {Provider::kRuntime, 2, gc_stop},
    {Provider::kRuntime, 3, without_fields<RestartEnd>},
    {Provider::kRuntime, 4, heap_stats},
    {Provider::kRuntime, 5, without_fields<OtherGcEvent>},  // a segment was created
    {Provider::kRuntime, 7, without_fields<RestartBegin>},
    {Provider::kRuntime, 8, without_fields<SuspendEnd>},
    {Provider::kRuntime, 9, suspend_begin},
    {Provider::kRuntime, 10, detailed_allocation_tick, &Extras::allocation_details},
    {Provider::kRuntime, 10, allocation_tick},
    {Provider::kRuntime, 13, finalizers_end},
    {Provider::kRuntime, 14, without_fields<OtherGcEvent>},  // finalizers begin
    {Provider::kRuntime, 35, gc_triggered},
    {Provider::kRuntime, 39, dynamic_event},
    {Provider::kRuntime, 80, exception_thrown},
    {Provider::kRuntime, 143, method, &Extras::methods},
    {Provider::kRuntime, 187, runtime_start},
    {Provider::kRuntime, 202, marking, &Extras::marking},
    {Provider::kRuntime, 204, per_heap_history},
    {Provider::kRuntime, 205, global_heap_history},
    {Provider::kRuntime, 303, detailed_allocation_sampled, &Extras::allocation_details},
    {Provider::kRuntime, 303, allocation_sampled},
    {Provider::kRundown, 10, gc_settings},
    {Provider::kRundown, 144, method, &Extras::methods},
    {Provider::kRundown, 187, runtime_start},
    {Provider::kPrivate, 11, without_fields<PrivateGcEvent>},  // a background GC begins
    {Provider::kPrivate, 23, without_fields<WaitBegin>},
    {Provider::kPrivate, 24, without_fields<WaitEnd>},
    {Provider::kBenchmark, 11, window_edge<IterationMode::kOverhead, true>},
    {Provider::kBenchmark, 12, window_edge<IterationMode::kOverhead, false>},
    {Provider::kBenchmark, 15, window_edge<IterationMode::kWorkload, true>},
    {Provider::kBenchmark, 16, window_edge<IterationMode::kWorkload, false>},
};

}  // namespace

Provider provider_named(std::string_view name) {
  const auto* found = std::ranges::find(kProviders, name, &ProviderInfo::name);
  return found == std::end(kProviders) ? Provider::kOther : found->provider;
}

Provider provider_with_guid(std::string_view guid) {
  const auto* found = std::ranges::find(kProviders, guid, &ProviderInfo::guid);
  return found == std::end(kProviders) ? Provider::kOther : found->provider;
}

bool gives_method(Decoder decoder) { return decoder == method; }

Decoder find_decoder(Provider provider, std::uint32_t event_id, Extras extras) {
  if (provider == Provider::kOther) return nullptr;
  for (const Row& row : kRows) {
    if (row.provider != provider || row.event_id != event_id) continue;
    if (row.needs == nullptr || extras.*row.needs) return row.decoder;
  }
  return nullptr;
}

}  // namespace gcconv::dotnet
