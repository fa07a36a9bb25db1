#include "parsers/shortages.h"

#include <re2/re2.h>

#include "model/runtimes/art/profile.h"
#include "model/runtimes/dotnet/profile.h"
#include "model/runtimes/go/profile.h"
#include "model/runtimes/graal/profile.h"
#include "model/runtimes/hotspot/profile.h"
#include "model/runtimes/openj9/profile.h"
#include "model/runtimes/v8/profile.h"

namespace gcconv {
namespace {

// It is also thrown for threads, which the collector has no say in.
constexpr std::string_view kJavaError = "java.lang.OutOfMemoryError: ";
constexpr auto kOfHeap = MarkerKind::kOutOfMemory;
constexpr auto kAtStart = Shortage::Told::kAtStart;
constexpr auto kInDying = Shortage::Told::kInDying;

// The first that fits counts.
constexpr Shortage kShortages[] = {
    {&hotspot::kProfile, kJavaError, "Java heap space"},
    {&hotspot::kProfile, kJavaError, "GC overhead limit"},
    {&hotspot::kProfile, kJavaError, "Metaspace", MarkerKind::kOutOfMetadata},
    {&hotspot::kProfile, kJavaError, "PermGen space", MarkerKind::kOutOfMetadata},
    {&hotspot::kProfile, kJavaError, "Compressed class space", MarkerKind::kOutOfClassPointers},
    {&hotspot::kProfile, kJavaError, "Direct buffer memory", MarkerKind::kOutOfDirectMemory},
    {&hotspot::kProfile, kJavaError, " bytes of direct buffer memory",
     MarkerKind::kOutOfDirectMemory},
    // All that is printed where the heap has no room for the error's own report. Seldom, it was
    // metaspace that had none.
    {&hotspot::kProfile, "java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler", ""},
    {&hotspot::kProfile, "Compiler has been disabled.", "", MarkerKind::kCodeCacheFull},
    {&hotspot::kProfile, "Retried waiting for GCLocker too often", " words",
     MarkerKind::kBlockedByNativeCode},
    {&hotspot::kProfile, "Out Of Memory (", "", kOfHeap, kAtStart},  // ZGC
    {&hotspot::kProfile, "GC Overhead Limit exceeded too often", "", kOfHeap, kAtStart},
    {&hotspot::kProfile, "Metaspace (", ") allocation failed", MarkerKind::kOutOfMetadata,
     kAtStart},
    {&openj9::kProfile, kJavaError, "Java heap space"},
    {&graal::kProfile, "Garbage-collected heap size exceeded", ""},
    {&art::kProfile, "Failed to allocate a ", " byte allocation"},
    {&dotnet::kProfile, "Out of memory.", "", kOfHeap, kInDying},
    {&dotnet::kProfile, "Unhandled exception. System.OutOfMemoryException", "", kOfHeap, kInDying},
    {&go::kProfile, "fatal error: ", "out of memory", kOfHeap, kInDying},
    {&go::kProfile, "fatal error: ", "cannot allocate memory", kOfHeap, kInDying},
    {&v8::kProfile, "invalid table size", "", kOfHeap, kInDying, v8::kObjectLimit},
    {&v8::kProfile, "invalid array length Allocation failed", "", kOfHeap, kInDying,
     v8::kObjectLimit},
    {&v8::kProfile, "Fatal JavaScript invalid ", "", kOfHeap, kInDying, v8::kObjectLimit},
    {&v8::kProfile, "out of memory: invalid array length", "", kOfHeap, kInDying, v8::kObjectLimit},
    {&v8::kProfile, "Reached heap limit", "", kOfHeap, kInDying, v8::kHeapLimit},
    {&v8::kProfile, "Ineffective mark-compacts near heap limit", "", kOfHeap, kInDying,
     v8::kHeapLimit},
    {&v8::kProfile, "Committing semi space failed", "", kOfHeap, kInDying, v8::kSystemMemory},
    {&v8::kProfile, "Zone Allocation failed", "", kOfHeap, kInDying, v8::kSystemMemory},
    {&v8::kProfile, "# Fatal ", "process out of memory", kOfHeap, kInDying, v8::kSystemMemory},
    {&v8::kProfile, "# Fatal ", "process OOM in", kOfHeap, kInDying, v8::kSystemMemory},
    {&v8::kProfile, "- JavaScript heap out of memory", "", kOfHeap, kInDying},  // Node.js
    {&v8::kProfile, "# Fatal ", "JavaScript out of memory", kOfHeap,
     kInDying},  // V8 itself, as in Deno
    {&v8::kProfile, "# Fatal ", "javascript OOM in", kOfHeap, kInDying},
};

}  // namespace

const Shortage* shortage_in(std::string_view text, const RuntimeProfile* runtime) {
  std::string_view absent;
  for (const Shortage& known : kShortages) {
    if (known.runtime != runtime || known.phrase == absent) continue;
    const std::size_t at =
        text.substr(0, known.told == kAtStart ? known.phrase.size() : std::string_view::npos)
            .find(known.phrase);
    if (at == std::string_view::npos) {
      absent = known.phrase;
    } else if (text.find(known.then, at) != std::string_view::npos) {
      return &known;
    }
  }
  return nullptr;
}

std::string pattern_of_shortages() {
  std::string pattern;
  for (const Shortage& known : kShortages)
    pattern += (pattern.empty() ? "" : "|") + RE2::QuoteMeta(std::string(known.phrase));
  return pattern;
}

}  // namespace gcconv
