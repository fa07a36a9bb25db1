// Reads one event of `jfr print --json` output.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "parsers/jfr/event.h"
#include "parsers/reading.h"

namespace simdjson::dom {
class parser;
}

namespace gcconv::jfr {

class JsonEventParser {
 public:
  explicit JsonEventParser(Reading& reading);
  ~JsonEventParser();

  // `json` is one object, followed by BufferedInput's padding; `offset` is its place in the input.
  // The event's start counts from 1970. Nothing for one that is unwanted, or reported as damaged.
  std::optional<Event> parse(std::string_view json, std::uint64_t offset);

  // The offset from UTC that the last event's time was written in.
  std::chrono::minutes zone() const { return zone_; }

 private:
  Reading& reading_;
  std::unique_ptr<simdjson::dom::parser> parser_;
  std::chrono::minutes zone_{};
};

}  // namespace gcconv::jfr
