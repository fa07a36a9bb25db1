// Reading recordings in tests, and what the JDK's own tool printed for them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/jfr/binary_reader.h"
#include "tests/support/recorded.h"

namespace gcconv::jfr::test {

using gcconv::test::breach_by;
using gcconv::test::record;
using gcconv::test::Recorded;
using gcconv::test::RecordedRun;

inline std::string recording(const std::string& stem) {
  return gcconv::test::testdata("jfr/" + stem + ".jfr");
}

// For an input that must read without an error, as one run.
inline RecordedRun only_run(const Recorded& recorded) {
  if (!recorded.error.empty()) throw std::runtime_error(recorded.error);
  if (recorded.runs.size() != 1) throw std::runtime_error("not exactly one run");
  return recorded.runs.front();
}
inline RecordedRun only_run(std::string_view bytes) { return only_run(record(read_binary, bytes)); }

inline std::string message_of(const Recorded& recorded, Problem problem) {
  const auto found = std::ranges::find(recorded.diagnostics, problem, &Diagnostic::problem);
  return found == recorded.diagnostics.end() ? "" : found->message;
}

inline const Cycle& cycle_with_id(const RecordedRun& run, GcId id) {
  const auto found = std::ranges::find(run.cycles, std::optional(id), &Cycle::gc_id);
  if (found == run.cycles.end()) throw std::runtime_error("no cycle " + std::to_string(id));
  return *found;
}

template <typename Records, typename Predicate>
std::vector<GcId> ids_where(const Records& records, const Predicate& predicate) {
  std::vector<GcId> ids;
  for (const auto& one : records) {
    if (predicate(one)) ids.push_back(one.gc_id.value());
  }
  return ids;
}

template <typename Records>
std::vector<GcId> ids_of(const Records& records) {
  return ids_where(records, [](const auto&) { return true; });
}

// An event as `jfr print` gave it. See testdata/jfr/print-events.
struct Printed {
  std::map<std::string, std::string> fields;

  const std::string& text(const std::string& field) const { return fields.at(field); }
  std::int64_t number(const std::string& field) const { return std::stoll(text(field)); }
  Nanos span(const std::string& field) const { return Nanos(number(field)); }
  WallTime start() const { return WallTime(span("start")); }
  WallTime end() const { return start() + span("duration"); }
};

// In the order of their starts.
inline std::vector<Printed> printed(const std::string& stem, const std::string& type) {
  std::vector<Printed> events;
  std::istringstream rows(gcconv::test::testdata("jfr/" + stem + ".tsv"));
  for (std::string row; std::getline(rows, row);) {
    if (!row.starts_with(type + '\t')) continue;
    Printed& event = events.emplace_back();
    std::istringstream cells(row.substr(type.size() + 1));
    for (std::string name; std::getline(cells, name, '=');) {
      std::getline(cells, event.fields[name], '\t');
    }
  }
  if (events.empty()) throw std::runtime_error(stem + " has no " + type);
  std::ranges::stable_sort(events, {}, &Printed::start);
  return events;
}

}  // namespace gcconv::jfr::test
