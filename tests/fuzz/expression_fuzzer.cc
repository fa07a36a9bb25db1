// Reads arbitrary bytes as a time, a duration and a condition of --fail-if.
#include <cstdint>
#include <string_view>

#include "model/analysis/condition.h"
#include "model/analysis/time_bound.h"

namespace {

template <typename Parse>
int accepts(const Parse& parse) {
  try {
    parse();
    return 1;
  } catch (const std::runtime_error&) {
    return 0;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gcconv;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Run run;
  run.first = {.elapsed = Nanos{}, .wall = WallTime(std::chrono::days(20000))};
  run.last = run.first.shifted(std::chrono::hours(5));
  accepts([&] { TimeBound::parse(text).placed_in(run).distance_to(run.last); });
  accepts([&] { parse_duration(text); });
  accepts([&] { Condition::parse(text, size % 2 == 0).holds_for(Value(1.0)); });
  return 0;
}
