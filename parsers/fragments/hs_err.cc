// Finds the GC Heap History in a crash report, and the few other lines that tell of the JVM.
#include <optional>
#include <utility>
#include <vector>

#include "model/runtimes/hotspot/terms.h"
#include "parsers/fragments/fragment_parsers.h"
#include "parsers/fragments/heap_history.h"
#include "parsers/text/cursor.h"

namespace gcconv::fragments {
namespace {

class HsErrParser final : public FragmentParser {
 public:
  HsErrParser(Reading& reading, const Origin& origin)
      : FragmentParser(reading, origin, hotspot::kHeapHistory) {}

  bool read(const Line& line) override {
    if (in_event_ && read_inside_event(line)) return true;
    Cursor in(line.text);
    in.blanks();
    switch (in.peek()) {
      case 'E':
        return start_event(in.rest(), line);
      case '#':
        note_header(in, line);
        return false;
      case 'H':
      case 'h':
      case 's':
        note_heap_limit(in);
        return false;
      default:
        return false;
    }
  }
  bool read_block(LineBlock& lines) override { return read_until_foreign(*this, lines); }

  bool active() const override { return FragmentParser::active() || !crash_.events.empty(); }
  void finish() override {
    end_crash();
    runs().finish();
  }

 private:
  // A JVM keeps 10 or 20 by default, and 250 in some builds. More are read as several runs.
  static constexpr std::size_t kMostEvents = 100'000;

  struct Crash {
    std::optional<Count> pid;
    Name version;
    std::optional<Bytes> heap_max;
    std::optional<Position> out_of_memory;
    std::vector<HeapEvent> events;
  };

  bool start_event(std::string_view text, const Line& line) {
    std::optional<HeapEvent> event = scan_heap_event(text);
    if (!event || origin_.has_log()) return false;
    std::vector<HeapEvent>& events = crash_.events;
    if (!events.empty() && (event->uptime < events.back().uptime || events.size() == kMostEvents)) {
      end_crash();
    }
    event->where = runs().position_of(line);
    events.push_back(*event);
    in_event_ = true;
    return true;
  }

  // An event should end in "}". But JDK 8 leaves that out of the first of a pair, and JDK 25 cuts a
  // long event off anywhere, so that the next one starts in the middle of a line.
  bool read_inside_event(const Line& line) {
    const std::string_view text = line.text;
    if (trim_end(text).ends_with('}') || contains(text, " events):") || text.starts_with('#') ||
        origin_.has_log()) {
      in_event_ = false;
      return false;
    }
    const std::size_t next = text.find("Event: ");
    read_heap_event_line(text.substr(0, next), crash_.events.back());
    if (next != std::string_view::npos) in_event_ = start_event(text.substr(next), line);
    // Any other line is left for the parsers of logs, in case the report was cut off before it.
    return next != std::string_view::npos;
  }

  // "#  Internal Error (debug.cpp:362), pid=25136, tid=25165"
  // "#  fatal error: OutOfMemory encountered: Java heap space"
  // "# JRE version: OpenJDK Runtime Environment (17.0.15+6) (build 17.0.15+6-Debian-1deb12u1)"
  void note_header(Cursor in, const Line& line) {
    std::string_view version;
    Count pid = 0;
    if (in.at("# A fatal error has been detected") || in.at("# There is insufficient memory")) {
      end_crash();
    } else if (in.at("#  fatal error: OutOfMemory encountered: Java heap space")) {
      crash_.out_of_memory = runs().position_of(line);
    } else if (in.skip("# JRE version: ")) {
      if (in.skip_past("(build ") && in.until(')', version)) {
        crash_.version = reading_.intern(version);
      }
    } else if (in.at("#  ") && in.skip_past(", pid=") && in.integer(pid) && in.at(", tid=")) {
      crash_.pid = pid;
    }
  }

  // "Heap address: 0x00000000fd000000, size: 48 MB, Compressed Oops mode: 32-bit"; JDK 8 has "heap"
  // "   size_t MaxHeapSize                              = 50331648      {product} {command line}"
  void note_heap_limit(Cursor in) {
    Count size = 0;
    if (in.skip("Heap address: ") || in.skip("heap address: ")) {
      if (in.skip_past("size: ") && in.integer(size) && in.at(" MB") && size < kMaxBytes / kMiB) {
        crash_.heap_max = size * kMiB;
      }
    } else if (in.skip("size_t MaxHeapSize ") && in.skip_past("= ") && in.integer(size) &&
               in.at(" ") && plausible_size(size)) {
      crash_.heap_max = size;
    }
  }

  void end_crash() {
    const Crash crash = std::exchange(crash_, {});
    in_event_ = false;
    if (crash.events.empty()) return;
    Sighting record{.fingerprint = fingerprint_of({crash.pid.value_or(0)})};
    for (const HeapEvent& event : crash.events)
      record.fingerprint =
          fingerprint_of({event.uptime.count(), event.heap().used.value_or(0)}, record.fingerprint);
    if (runs().is_repeat(record, Step::kBack, crash.events.front().where)) return;
    runs().start_run();
    Run& run = runs().run();
    if (crash.pid) run.pid = crash.pid;
    run.runtime_version = crash.version;
    run.heap_max = crash.heap_max;
    add_heap_history(crash.events, runs());
    if (crash.out_of_memory) {
      runs().add(Marker{
          .start = run.last, .kind = MarkerKind::kOutOfMemory, .where = *crash.out_of_memory});
    }
    runs().end_run();
  }

  Crash crash_;
  bool in_event_ = false;
};

}  // namespace

std::unique_ptr<LineParser> make_heap_history_parser(Reading& reading, const Origin& origin) {
  return std::make_unique<HsErrParser>(reading, origin);
}

}  // namespace gcconv::fragments
