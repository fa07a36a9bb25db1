#include "parsers/hotspot/jdk8/header.h"

#include <re2/re2.h>

#include "model/records/calendar.h"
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

}  // namespace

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
void read_flags(std::string_view flags, Header& header) {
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
