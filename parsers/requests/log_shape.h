// Works out from the start of a request log where its times and durations are.
//
// No server is known by name, but for the load tools whose columns are fixed. A duration is a field
// whose name says so, and the time is the finest one in the line. A wrong guess would give a
// confident and wrong join, so where two fields could serve, or none, the user is asked.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/requests/request_log.h"
#include "parsers/fields/line_fields.h"

namespace gcconv::requests {

// What the user said of the log.
struct RequestSettings {
  // "FIELD:UNIT" or "FIELD". Throws UsageError.
  void set_duration(std::string_view text);

  std::optional<std::string> time;
  std::optional<std::string> duration;
  std::optional<Nanos> unit;
  std::optional<StampSide> side;
  std::optional<std::string> server;
  Zone zone = Zone::unknown();  // of times that were logged without one
};

struct RowFilter {
  FieldChoice field;
  std::string_view value;

  bool admits(std::span<const Field> fields) const {
    const Field* found = field.find(fields);
    return found != nullptr && found->value == value;
  }
};

struct LogShape {
  FieldSplitter splitter;
  FieldChoice time;
  FieldChoice duration;
  std::optional<Nanos> unit;  // empty if each duration has its own
  // Where each request has a row for each of several metrics, the rows to take.
  std::optional<RowFilter> rows;
  Count header_lines = 0;              // up to and including the titles of the columns
  bool usually_stamps_starts = false;  // the program that writes such logs does
  bool counts_from_start = false;  // its times are seconds since that program began, and no dates
};

// `start` is whole lines. Throws InputError with what to add, where the log is ambiguous.
LogShape find_log_shape(std::string_view start, const RequestSettings& settings);

}  // namespace gcconv::requests
