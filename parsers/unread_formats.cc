#include "parsers/unread_formats.h"

#include <array>

#include "parsers/text/cursor.h"

namespace gcconv {
namespace {

using namespace std::string_view_literals;

struct UnreadFormat {
  std::string_view explanation;
  std::string_view phrase;
  std::string_view then;  // comes later in the line
};

constexpr std::string_view kOldJ9 =
    "this is the format of IBM J9 2.4 and of -Xgc:verboseFormat=deprecated, which gcconv does not "
    "read; it reads that of J9 2.6 and later, and of OpenJ9";
constexpr std::string_view kJavacore =
    "this is a javacore of OpenJ9, whose GC history is not read; record with -Xverbosegclog:gc.log";
constexpr std::string_view kEmptyHistory =
    "the GC Heap History of this hs_err file is empty, as it is before the first collection and "
    "under Shenandoah; a JVM writes a GC log with -Xlog:gc*,safepoint:file=gc.log";
constexpr std::string_view kSearchEngine =
    "these are lines of Elasticsearch's or OpenSearch's JvmGcMonitorService, which reports only "
    "slow collections; the GC log is gc.log in the node's logs folder, such as "
    "/var/log/elasticsearch or /var/log/opensearch, and config/jvm.options sets its path";
constexpr std::string_view kGoProfile =
    "this is a Go profile, which `go tool pprof` opens, and it lists no collections; run the "
    "program with GODEBUG=gctrace=1, and keep its standard error";
constexpr std::string_view kTraceEvents =
    "these are trace events, as Node.js and Chrome write them, which are not read; run Node.js "
    "with --trace-gc, and keep its standard output";
constexpr std::string_view kV8Profile =
    "this is a profile of V8, which Chrome's DevTools open, and it lists no collections; run "
    "Node.js with --trace-gc, and keep its standard output";

constexpr UnreadFormat kUnreadFormats[] = {
    {kOldJ9, "<af type="},
    {kOldJ9, "<sys id="},
    {kOldJ9, "<con event="},
    {kJavacore, "3STHSTTYPE "},
    {kJavacore, "1TISIGINFO "},
    {kEmptyHistory, "GC Heap History (0 events)"},
    {kEmptyHistory, "GC Heap Usage History (0 events)"},
    // "[gc][young][5248][641] duration [812ms], ..." or "[gc][5248] overhead, spent [812ms] ..."
    {kSearchEngine, "[gc][", "] duration ["},
    {kSearchEngine, "[gc][", "] overhead, spent ["},
    {"this is a Go execution trace, which `go tool trace` opens; run the program with "
     "GODEBUG=gctrace=1, and keep its standard error",
     "go 1.", " trace\0\0"sv},
    // In a profile, each name of a kind of sample stands behind its length.
    {kGoProfile, "\vinuse_space"},
    {kGoProfile, "\vnanoseconds", "runtime."},
    {kGoProfile, "heap profile: ", "] @ heap/"},
    {kTraceEvents, "{\"traceEvents\":"},
    {"this is a heap snapshot of V8, which Chrome's DevTools open, and it lists no collections; "
     "run Node.js with --trace-gc, and keep its standard output",
     "{\"snapshot\":{\"meta\":"},
    {kV8Profile, "{\"head\":{\"callFrame\":"},
    {kV8Profile, "{\"nodes\":[{\"id\":", "\"callFrame\":"},
    {"this is a JVM's heap dump, and it lists no collections; a JVM writes a GC log with "
     "-Xlog:gc*,safepoint:file=gc.log",
     "JAVA PROFILE 1.0."},
    {"no GC data; it looks like UTF-16 without a byte order mark, so pass it through iconv",
     "G\0C\0"sv},
};

}  // namespace

std::string_view explain_unread_format(std::string_view line) {
  // This is asked of each line of a file that is no log, and few phrases need looking for.
  std::array<bool, 256> has_byte{};
  for (const char c : line) has_byte[static_cast<unsigned char>(c)] = true;
  for (const UnreadFormat& known : kUnreadFormats) {
    if (Cursor in(line); has_byte[static_cast<unsigned char>(known.phrase.front())] &&
                         in.skip_past(known.phrase) && contains(in.rest(), known.then))
      return known.explanation;
  }
  return explain_mono_line(line);
}

// "GC_MINOR: (Nursery full) time 2.56ms, stw 3.56ms promoted 512K ..."
std::string_view explain_mono_line(std::string_view line) {
  Cursor in(line);
  if (!in.skip_past("GC_M") || !(in.at("INOR") || in.at("AJOR")) || !contains(in.rest(), " stw "))
    return {};
  return "Mono's collector (SGen) stops the app too, and its lines are not read; to see its "
         "pauses, record the app with `dotnet-trace collect`, or look for \"stw\" in the log";
}

}  // namespace gcconv
