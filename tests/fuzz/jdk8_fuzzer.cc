// Feeds arbitrary bytes to the reader of JDK 6 to 8 logs.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "parsers/hotspot/log_reader.h"

namespace gcconv {
namespace {

// Later stages add durations and sizes without a check, so the reader must bound them.
class BoundsSink final : public RunSink {
 public:
  void on_pause(const Pause& pause) override {
    require(plausible(pause.duration) && pause.kind && !pause.name.empty());
    require(plausible_size(pause.heap.before.value_or(0)));
    require(plausible_size(pause.heap.after.value_or(0)));
  }
  void on_cycle(const Cycle& cycle) override {
    require(cycle.promoted.value_or(0) >= 0 && cycle.allocated.value_or(0) >= 0);
  }
  void on_safepoint(const Safepoint& safepoint) override { require(plausible(safepoint.duration)); }

 private:
  static void require(bool holds) {
    if (!holds) std::abort();
  }
};

class BoundsDestination final : public Destination {
 public:
  std::unique_ptr<RunSink> open_run(const Run& /*run*/) override {
    return std::make_unique<BoundsSink>();
  }
};

}  // namespace
}  // namespace gcconv

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gcconv;
  MemorySource source({reinterpret_cast<const char*>(data), size});
  BufferedInput input(source);
  BoundsDestination destination;
  Diagnostics diagnostics;
  Reading reading("input", destination, diagnostics);
  try {
    hotspot::read_log(input, reading, Format::kJdk8);
  } catch (const InputError&) {
    return 0;  // a refusal is a proper answer
  }
  return 0;
}
