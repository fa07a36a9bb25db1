#include "parsers/fragments/perf_data.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/hotspot/terms.h"
#include "parsers/text/cursor.h"

namespace gcconv::fragments {
namespace {

constexpr std::string_view kPerfDataMagic = "\xca\xfe\xc0\xc0";
constexpr std::size_t kPerfHeaderSize = 32;

// The entries by name. The header has the byte order at 4, the format's major version at 5, and the
// first entry's offset and the number of entries at 24. An entry has its length, the offset of its
// name, the length of its vector, its type, three more bytes, and the offset of its data.
class PerfEntries {
 public:
  explicit PerfEntries(std::string_view file) : is_little_endian_(file[4] != 0) {
    constexpr std::size_t kEntryHeaderSize = 20;
    std::size_t offset = size_at(file, 24);
    for (std::size_t left = size_at(file, 28); left > 0; --left) {
      const std::string_view rest = file.substr(std::min(offset, file.size()));
      const std::size_t length = size_at(rest, 0);
      is_whole = length >= kEntryHeaderSize && length <= rest.size() && add(rest.substr(0, length));
      if (!is_whole) return;
      offset += length;
    }
  }

  // Empty also for one that is negative or absurd.
  std::optional<Count> number(const std::string& name) const {
    constexpr std::uint64_t kLargest = std::uint64_t{1} << 60;
    const auto found = numbers_.find(name);
    if (found == numbers_.end() || found->second > kLargest) return std::nullopt;
    return static_cast<Count>(found->second);
  }
  std::string_view text(const std::string& name) const {
    const auto found = texts_.find(name);
    return found == texts_.end() ? "" : found->second;
  }
  std::optional<Nanos> span(const std::string& name) const {
    const std::optional<Count> ticks = number(name);
    const std::optional<Count> frequency = number("sun.os.hrt.frequency");
    if (!ticks || !(frequency > 0)) return std::nullopt;
    const double seconds = static_cast<double>(*ticks) / static_cast<double>(*frequency);
    // Three of them are added up.
    if (seconds > to_seconds(kMaxElapsed) / 3) return std::nullopt;
    return std::chrono::round<Nanos>(std::chrono::duration<double>(seconds));
  }

  bool is_whole = true;

 private:
  std::uint64_t unsigned_in(std::string_view bytes) const {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
      value = value << 8 |
              static_cast<std::uint8_t>(bytes[is_little_endian_ ? bytes.size() - 1 - i : i]);
    return value;
  }

  std::size_t size_at(std::string_view bytes, std::size_t offset) const {
    return static_cast<std::uint32_t>(unsigned_in(bytes.substr(offset, 4)));
  }

  bool add(std::string_view entry) {
    const std::size_t name_at = size_at(entry, 4);
    const std::size_t data_at = size_at(entry, 16);
    if (name_at > entry.size() || data_at > entry.size()) return false;
    const auto up_to_nul = [](std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); };
    const std::string_view name = up_to_nul(entry.substr(name_at));
    const std::string_view data = entry.substr(data_at);
    if (entry[12] == 'B') texts_[name] = up_to_nul(data);
    if (entry[12] == 'J' && data.size() >= 8) numbers_[name] = unsigned_in(data.substr(0, 8));
    return true;
  }

  bool is_little_endian_;
  std::map<std::string_view, std::uint64_t, std::less<>> numbers_;
  std::map<std::string_view, std::string_view, std::less<>> texts_;
};

// The policy is "GarbageFirst", "ParScav:MSC", "Copy:MSC" or "ParNew:CMS". The concurrent
// collectors have none, but name their counters "ZGC major collection pauses", "Z concurrent cycle
// pauses" or "Shenandoah full".
Collector collector_in(const PerfEntries& entries) {
  const std::string_view policy = entries.text("sun.gc.policy.name");
  if (policy == "GarbageFirst") return hotspot::kG1;
  if (policy.starts_with("ParScav")) return hotspot::kParallel;
  if (policy.ends_with(":CMS")) return hotspot::kCms;
  if (policy.ends_with(":MSC")) return hotspot::kSerial;
  if (entries.text("sun.gc.collector.2.name").starts_with('Z')) return hotspot::kZgc;
  if (entries.text("sun.gc.collector.1.name").starts_with("Shenandoah"))
    return hotspot::kShenandoah;
  return {};
}

JvmCounters counters_in(const PerfEntries& entries) {
  JvmCounters counters{.uptime = entries.span("sun.os.hrt.ticks"),  // up to JDK 24
                       .collector = collector_in(entries)};
  const std::array counts{&counters.young, &counters.full, &counters.concurrent};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::string collector = "sun.gc.collector." + std::to_string(i);
    *counts[i] = entries.number(collector + ".invocations");
    if (*counts[i] > kMaxBytes) counts[i]->reset();
    if (const std::optional<Nanos> time = entries.span(collector + ".time"))
      counters.gc_time = counters.gc_time.value_or(Nanos{}) + *time;
  }
  counters.has_no_concurrent_cycles = hotspot::has_routine_full_collections(counters.collector);
  return counters;
}

// Of both generations. Where those have no fixed sizes, each can be as large as the whole heap.
std::optional<Bytes> heap_size_in(const PerfEntries& entries, const std::string& figure,
                                  bool adds) {
  const Bytes young = entries.number("sun.gc.generation.0." + figure).value_or(0);
  const Bytes old = entries.number("sun.gc.generation.1." + figure).value_or(0);
  constexpr Bytes kPage = 4 * kKiB;  // G1 pads each with a few bytes
  const Bytes size = (adds ? young + old : std::max(young, old)) / kPage * kPage;
  return size > 0 && plausible_size(size) ? std::optional(size) : std::nullopt;
}

// "1.8.0_472" or "21.0.10-internal"
Name version_in(const PerfEntries& entries) {
  constexpr std::size_t kLongest = 40;
  Cursor in(entries.text("java.property.java.version").substr(0, kLongest));
  return Name::intern(in.take_while(
      [](char c) { return is_digit(c) || is_letter(c) || c == '.' || c == '_' || c == '-'; }));
}

}  // namespace

bool sniff_perf_data(std::string_view head) { return head.starts_with(kPerfDataMagic); }

std::optional<PerfData> scan_perf_data(std::string_view file) {
  constexpr char kMajorVersion = 2;  // since JDK 5
  if (file.size() < kPerfHeaderSize || !sniff_perf_data(file) || file[5] != kMajorVersion)
    return std::nullopt;
  const PerfEntries entries(file);
  PerfData data{.counters = counters_in(entries),
                .version = version_in(entries),
                .allows_attach = !entries.text("sun.rt.jvmCapabilities").starts_with('0'),
                .is_whole = entries.is_whole};
  data.counters.committed = heap_size_in(entries, "capacity", true);
  data.heap_max =
      heap_size_in(entries, "maxCapacity", hotspot::has_fixed_generations(data.counters.collector));
  const std::chrono::milliseconds begun(entries.number("sun.rt.createVmBeginTime").value_or(0));
  if (begun.count() > 0 && begun < std::chrono::floor<std::chrono::milliseconds>(
                                       kMaxWallTime.time_since_epoch() - kMaxElapsed))
    data.started = WallTime(begun);
  return data;
}

void read_perf_data(BufferedInput& input, Reading& reading) {
  const std::optional<PerfData> data = scan_perf_data(input.peek(PerfData::kMaxSize));
  if (!data) throw InputError("the hsperfdata file's header is damaged or cut off");
  if (!data->is_whole) {
    throw InputError("the hsperfdata file is damaged or cut off, so its counters would not add up");
  }
  const JvmCounters& counters = data->counters;
  if (!counters.gc_time) throw NotGcData("this JVM's collector keeps no counters");

  Run run{.format = hotspot::kPerfData,
          .runtime = &hotspot::kProfile,
          .runtime_version = data->version,
          .collector = counters.collector,
          .elapsed_is_uptime = counters.uptime.has_value(),
          .heap_max = data->heap_max,
          .covers = {.cycles = false}};
  if (counters.uptime) {
    run.first = {.elapsed = Nanos{}, .wall = data->started};
    run.last = run.first.shifted(*counters.uptime);
  }
  Totals totals = totals_between(kCountersAtJvmStart, counters, run.collector);
  totals.start = run.first;
  totals.duration = counters.uptime;
  totals.where.file = reading.file();
  const std::unique_ptr<RunSink> sink = reading.open_run(run);
  sink->on_totals(totals);
  sink->finish(run);
}

}  // namespace gcconv::fragments
