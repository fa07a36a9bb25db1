#include "cmd/record/go_writers.h"

#include <algorithm>

namespace gcconv::recorder {
namespace {

using namespace std::chrono_literals;

// From a process's start to its runtime's, and from a cycle's end to the date of its line.
constexpr Nanos kSlack = 500ms;
constexpr Nanos kClockError = 2ms;

// A program such as `go build` passes on all lines of another at once, as that ends. The last of
// those is the least late.
WallTime start_of_writer(std::span<const DatedLine> lines, const GoCycle& first) {
  WallTime start = lines.front().time - first.uptime;
  if (first.number > 1) return start;
  Count number = first.number;
  for (const DatedLine& line : lines.subspan(1)) {
    const std::optional<GoCycle> next = scan_go_cycle(line.text);
    if (!next || next->number != ++number) break;
    start = std::min(start, line.time - next->uptime);
  }
  return start;
}

}  // namespace

Nanos GoWriters::Writer::distance_to(WallTime start) const {
  return std::max({earliest - start, start - latest, Nanos{}});
}

void GoWriters::expect(Subject& subject, bool writes_to_recorder) {
  const WallTime now = std::chrono::system_clock::now();
  const WallTime started = subject.process->started();
  writers_.push_back(
      {&subject, 0, started, now - started < kSlack ? started : now, writes_to_recorder});
}

GoWriters::Writer* GoWriters::nearest(WallTime start,
                                      const std::function<bool(const Writer&)>& fits) {
  Writer* best = nullptr;
  for (Writer& writer : writers_) {
    if (fits(writer) && (best == nullptr || writer.distance_to(start) < best->distance_to(start)))
      best = &writer;
  }
  return best;
}

Subject* GoWriters::writer_of(std::span<const DatedLine> lines,
                              const std::function<void()>& look_for_processes) {
  const GoCycle cycle = *scan_go_cycle(lines.front().text);
  const WallTime start = start_of_writer(lines, cycle);
  const auto is_near = [&](const Writer& one) { return one.distance_to(start) < kSlack; };
  const auto is_next = [&](const Writer& one) {
    return one.last_cycle > 0 && one.last_cycle + 1 == cycle.number;
  };
  // A line can come late, and so make its start seem later, but never earlier than its process's.
  const auto is_earlier = [&](const Writer& one) {
    return one.last_cycle < cycle.number && is_near(one) &&
           (one.last_cycle > 0 || start + kClockError >= one.earliest);
  };
  if (std::ranges::none_of(writers_, is_next)) look_for_processes();
  std::erase_if(writers_, [](const Writer& one) { return !one.subject->is_open(); });
  Writer* writer = nearest(start, is_next);
  if (writer == nullptr)
    writer = nearest(start,
                     [&](const Writer& one) { return one.writes_to_recorder && is_earlier(one); });
  if (writer == nullptr) writer = nearest(start, is_earlier);
  if (writer == nullptr) {
    Subject* const unseen = subjects_.add(std::nullopt, std::nullopt, Runtime::kGo);
    if (unseen == nullptr) return nullptr;
    unseen->begin(true);
    writer = &writers_.emplace_back(Writer{unseen});
  }
  *writer = {writer->subject, cycle.number, start, start, writer->writes_to_recorder};
  return writer->subject;
}

}  // namespace gcconv::recorder
