#include "tests/support/request_pipeline.h"

#include "emitters/text/latency_text.h"
#include "model/records/usage_error.h"
#include "model/requests/request_join.h"
#include "parsers/requests/request_reader.h"

namespace gcconv::test {
namespace {

RunStops stops_around(const RequestLog& log) {
  using namespace std::chrono_literals;
  const WallTime first = log.requests.front().end;
  RunStops run{.run = {.first = {.wall = first - 1s},
                       .last = {.wall = first + 1min},
                       .covers = {.pauses = true}}};
  for (WallTime start = first - 90ms; start < first + 1min; start += 7s)
    run.stops.push_back({.span = {start, start + 200ms}, .paused = 150ms});
  return run;
}

std::int64_t read_and_join(std::string_view bytes, const requests::RequestSettings& settings) {
  try {
    MemorySource source(bytes);
    BufferedInput input(source);
    Diagnostics diagnostics;
    RequestLog log;
    requests::read_requests(input, "fuzzed", settings, diagnostics, log);
    const std::vector runs{stops_around(log)};
    const Latency latency = join_requests(log, runs, {}).at(0);
    Buffer page;
    write_latency(page, latency, true, {});
    return latency.requests;
  } catch (const InputError&) {
    return 0;
  } catch (const UsageError&) {
    return 0;
  }
}

}  // namespace

std::int64_t join_request_bytes(std::string_view bytes) {
  return read_and_join(bytes, {}) +
         read_and_join(bytes, {.duration = "-1", .unit = std::chrono::seconds(1)});
}

}  // namespace gcconv::test
