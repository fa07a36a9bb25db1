#include "parsers/hotspot/jdk8/header.h"

#include <re2/re2.h>

#include <algorithm>
#include <string>

#include "model/time/dates.h"
#include "parsers/text/cursor.h"

namespace gcconv::hotspot::jdk8 {
namespace {

struct CollectorFlag {
  std::string_view flag;
  Collector collector;
};

// The first match counts. ParNew without CMS works with Serial's old generation.
constexpr CollectorFlag kCollectorFlags[] = {
    {"-XX:+UseConcMarkSweepGC", kCms},     {"-XX:+UseG1GC", kG1},
    {"-XX:+UseShenandoahGC", kShenandoah}, {"-XX:+UseParallelGC", kParallel},
    {"-XX:+UseParallelOldGC", kParallel},  {"-XX:+UseSerialGC", kSerial},
    {"-XX:+UseParNewGC", kSerial},
};

// A value at the very end of the text may have been cut.
std::optional<Count> value_of(std::string_view flag, std::string_view flags) {
  Cursor in(flags);
  Count value = 0;
  if (!in.skip_past(flag) || !in.integer(value) || !in.at(" ")) return std::nullopt;
  return value;
}

// The JVM lists some flags that it chose itself among those that it was given.
bool may_be_ergonomic(Name flag, const Header& header) {
  constexpr auto kAlways = words("InitialHeapSize", "MaxHeapSize", "UseCompressedOops",
                                 "UseParallelGC", "CompressedClassSpaceSize", "UseParNewGC");
  constexpr auto kUnderCms = words("NewSize", "MaxNewSize", "MaxTenuringThreshold");
  return std::ranges::count(kAlways, flag.view()) > 0 ||
         (header.collector == kCms && std::ranges::count(kUnderCms, flag.view()) > 0);
}

// "+UseG1GC" or "MaxHeapSize=50331648"
void read_setting(std::string_view flag, const Position& where, Header& header) {
  const bool is_switch = flag.starts_with('+') || flag.starts_with('-');
  const std::size_t sign = flag.find('=');
  if (!is_switch && sign == std::string_view::npos) return;
  const Name name = allowed_flag(is_switch ? flag.substr(1) : flag.substr(0, sign));
  std::string_view value = flag.starts_with('+') ? "true" : "false";
  if (!is_switch) {
    constexpr std::size_t kLongestNumber = 20;
    value = flag.substr(sign + 1);
    if (value.empty() || value.size() > kLongestNumber ||
        value.find_first_not_of("0123456789.-") != std::string_view::npos) {
      return;
    }
  }
  if (name.empty()) return;
  header.settings.on_setting(
      {.name = name,
       .value = std::string(value),
       .origin = may_be_ergonomic(name, header) ? SettingOrigin::kUnknown : SettingOrigin::kUser,
       .where = where});
}

}  // namespace

// "Memory: 4k page, physical 24681188k(14744020k free), swap 0k(0k free)"
void read_memory(std::string_view text, const Position& where, Header& header) {
  Cursor in(text);
  Count kib = 0;
  if (!in.skip_past("physical ") || !in.integer(kib) || !in.at("k") || kib > kMaxBytes / kKiB)
    return;
  header.settings.on_setting({.name = kMemory,
                              .value = std::to_string(kib * kKiB),
                              .origin = SettingOrigin::kMachine,
                              .where = where});
}

// `OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90.0.19-CA-linux64)
//  (1.8.0_472-b08), built on Oct  4 2025 15:59:40 by "zulu_re" with gcc 7.3.0`
std::optional<std::string_view> find_version(std::string_view text) {
  if (!contains(text, "), built on ")) return std::nullopt;
  static const RE2 kPattern(R"(^[\w() -]+ VM \([^)]*\) for \S+ JRE .*\((1\.[^)]*)\), built on )",
                            RE2::Latin1);
  re2::StringPiece version;
  if (!RE2::PartialMatch({text.data(), text.size()}, kPattern, &version)) return std::nullopt;
  return std::string_view(version.data(), version.size());
}

// "-XX:InitialHeapSize=50331648 -XX:MaxHeapSize=50331648 -XX:+PrintGC -XX:+UseG1GC "
void read_flags(std::string_view flags, const Position& where, Header& header) {
  for (const CollectorFlag& known : kCollectorFlags) {
    if (!contains(flags, known.flag)) continue;
    header.collector = known.collector;
    break;
  }
  if (const std::optional<Bytes> size = value_of("-XX:MaxHeapSize=", flags);
      size && plausible_size(*size)) {
    header.heap_max = size;
  }
  if (const std::optional<Count> millis = value_of("-XX:MaxGCPauseMillis=", flags)) {
    if (Nanos goal{}; Decimal{.whole = *millis}.to_span<std::chrono::milliseconds>(goal)) {
      header.pause_goal = goal;
    }
  }
  header.files = value_of("-XX:NumberOfGCLogFiles=", flags);
  header.logs_safepoints = contains(flags, "-XX:+PrintGCApplicationStoppedTime");

  for (Cursor in(flags); in.skip_past(" -XX:");) {
    const std::string_view flag = in.take_while([](char c) { return c != ' '; });
    if (!in.done() || flag.starts_with('+'))
      read_setting(flag, where, header);  // else it may be cut
  }
}

// "2016-04-14 22:37:22 GC log file has reached the maximum size. Saved as logs/gc.log.0"
// "2016-04-14 22:37:22 GC log rotation request has been received. Saved as logs/gc.log.0"
// "2016-04-14 22:37:22 GC log file created logs/gc.log.1"
std::optional<Rotation> find_rotation(std::string_view text) {
  constexpr std::size_t kDateLength = sizeof "2016-04-14 22:37:22" - 1;
  if (text.size() < kDateLength) return std::nullopt;
  Cursor in(trim_end(text));
  if (in.peek(kDateLength) != ' ') return std::nullopt;
  in.advance(kDateLength);
  if (!in.skip(" GC log ")) return std::nullopt;
  const bool created = in.skip("file created ");
  const std::optional<DateTime> date = scan_date_time(text);
  if (!date || !(created || in.skip_past(". Saved as "))) return std::nullopt;

  Rotation rotation{.created = created, .time = date->time};
  std::string_view path = in.rest();
  if (path.ends_with(".current")) path.remove_suffix(sizeof ".current" - 1);
  Cursor suffix(path.substr(path.rfind('.') + 1));
  if (Count number = 0; suffix.integer(number) && suffix.done()) rotation.number = number;
  return rotation;
}

}  // namespace gcconv::hotspot::jdk8
