#include "parsers/hotspot/log_run.h"

#include <fmt/format.h>

namespace gcconv::hotspot {

LogRun::LogRun(Reading& source, Format format, const Origin& origin)
    : reading(source),
      wants(source.wants()),
      info{.format = format,
           .runtime = &kProfile,
           .pid = origin.pid,
           .label = source.intern(origin.label)},
      sink(source.open_run(info)) {}

void LogRun::unrecognized(const Line& line) {
  if (!line.terminated) return cut_off("a line", {reading.file(), line.number});
  ++info.unrecognized_lines;
  constexpr std::size_t kShown = 100;
  const std::string_view shown =
      line.text.substr(line.text.size() - std::min(line.text.size(), kShown));
  reading.report(
      Problem::kUnrecognized,
      fmt::format("left out a line that looks like GC output but was not understood: {}{}",
                  shown.size() < line.text.size() ? "..." : "", shown),
      line.number);
}

void LogRun::cut_off(std::string_view what, const Position& where) {
  reading.report(Problem::kCutOff,
                 fmt::format("{} is cut off; all that was whole is reported", what),
                 where.file == reading.file() ? where.line : std::nullopt);
}

void LogRun::check_clock() {
  if (!clock.take_fell_back()) return;
  reading.report(Problem::kClock,
                 "time runs backwards within one run; durations of pauses hold, but rates and "
                 "throughput may not",
                 line_number);
}

void LogRun::finish() {
  check_clock();
  Coverage& covers = info.covers;
  // ZGC logs its cycles under "gc" and its pauses under "gc+phases", so it can have one alone.
  const bool quiet = !has_cycles && announced;
  covers.failures = covers.pauses |= quiet;
  // A log with details of several collections and the end of none lacks the plain "gc" tag.
  covers.cycles = has_complete_cycles || announced || ids_seen < 3;
  // Shenandoah does hold up allocating threads, but logs no line for it.
  covers.stalls |= info.collector != kShenandoah && covers.cycles && (has_cycles || quiet);
  info.allocated_after_last_cycle = allocation.take();
  sink->finish(info);
}

}  // namespace gcconv::hotspot
