// Cuts `jfr print --json` output into events, so that no more than one is in memory at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "parsers/io/buffered_input.h"
#include "parsers/reading.h"

namespace gcconv::jfr {

// The length of the `{"recording": {"events": [` that `text` begins with, whatever its spacing.
std::optional<std::size_t> envelope_length(std::string_view text);

// The type of the event that `text` begins with, if that is its first member.
std::optional<std::string_view> leading_type(std::string_view text);

// Whether `text` holds the type of a pause event anywhere.
inline bool mentions_a_pause(std::string_view text) {
  return text.find("GCPhasePause\"") != std::string_view::npos;
}

// Takes events inside the JDK's envelope, in a bare array, or one after another.
class JsonFramer {
 public:
  static constexpr std::size_t kMaxEventSize = 64 * kMiB;

  JsonFramer(BufferedInput& input, Reading& reading) : input_(input), reading_(reading) {}

  // The next event, which starts at input.offset() and is valid until the next call.
  // Throws InputError past kMaxEventSize.
  std::optional<std::string_view> next();

  bool cut_off() const { return cut_off_; }

 private:
  bool skip_to_event();
  std::optional<std::size_t> object_length();
  void report_cut();

  BufferedInput& input_;
  Reading& reading_;
  std::size_t returned_ = 0;  // the length of the last event, which is not consumed yet
  std::int64_t open_ = 0;     // brackets around the events
  bool cut_off_ = false;
};

}  // namespace gcconv::jfr
