#include "parsers/saved/records_reader.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>
#include <utility>

#include "parsers/saved/flat_object.h"
#include "parsers/saved/summary_reader.h"
#include "parsers/text/cursor.h"
#include "parsers/text/lines.h"

namespace gcconv::saved {
namespace {

constexpr std::size_t kMaxPhases = 65536;

bool holds_records(std::string_view head) {
  if (!contains(head, "\"record\"")) return false;
  static const RE2 kTag(R"re(^\{[^\n]*"record" *: *"(header|run_start|run|pause|cycle|phase|)re"
                        R"re(safepoint|stall|sample|statistic|marker|iteration)")re",
                        RE2::Latin1);
  return RE2::PartialMatch({head.data(), head.size()}, kTag);
}

// gcconv's other JSON is taken too, so that it is refused by name.
bool holds_summaries(std::string_view head) {
  if (!contains(head, "\"schema\"") && !contains(head, "\"run")) return false;
  static const RE2 kStart(
      R"re(^\{\s*("schema"\s*:\s*\d+\s*,\s*"(runs|table|stops|findings|conditions|changes|metrics)")re"
      R"re(|"runs"\s*:\s*\[\s*\{\s*"allocated_bytes")re"  // with sorted keys
      R"re(|"source"\s*:.*"run"\s*:.*"runtime_version"))re",
      RE2::Latin1);
  return RE2::PartialMatch({head.data(), head.size()}, kStart);
}

class RecordsReader {
 public:
  explicit RecordsReader(Reading& reading) : reading_(reading), object_(reading) {}

  void read(const Line& line) {
    if (trim_end(line.text).empty()) return;
    line_ = line.number;
    if (object_.parse(line.text) && read_record()) return;
    phases_.clear();
    reading_.report(line.terminated ? Problem::kDamaged : Problem::kCutOff,
                    "left out a line that is not a whole saved record", line.number);
  }

  void finish() {
    for (auto& [key, open] : std::exchange(open_, {})) end_early(open);
  }

 private:
  struct OpenRun {
    Run run;
    std::unique_ptr<RunSink> sink;
  };
  using Key = std::pair<std::string_view, Count>;

  bool read_record() {
    Name tag;
    object_("record", tag);
    if (tag == "header") {
      Count schema = 0;
      object_("schema", schema);
      check_schema(schema);
      return true;
    }
    id_ = {};
    object_("source", id_.source);
    object_("run", id_.number);
    if (tag.empty() || id_.source.empty()) return false;
    if (tag == kRecordTag<Pause>) return deliver(&RunSink::on_pause);
    if (tag == kRecordTag<Cycle>) return deliver(&RunSink::on_cycle);
    if (tag == kRecordTag<OwnedPhase>) return read_phase();
    if (tag == kRecordTag<Sample>) return deliver(&RunSink::on_sample);
    if (tag == kRecordTag<Safepoint>) return deliver(&RunSink::on_safepoint);
    if (tag == kRecordTag<Stall>) return deliver(&RunSink::on_stall);
    if (tag == kRecordTag<Statistic>) return deliver(&RunSink::on_statistic);
    if (tag == kRecordTag<Marker>) return deliver(&RunSink::on_marker);
    if (tag == kRecordTag<Iteration>) return deliver(&RunSink::on_iteration);
    if (tag == kRunStartTag || tag == kRunTag) return read_run(tag == kRunTag);
    reading_.report(Problem::kNotice, "left out records of a kind that only a later release knows",
                    line_);
    return true;
  }

  template <typename Record>
  bool read_fields(Record& record, Stamp& start) {
    object_("time", start.wall);
    object_.seconds("start_s", start.elapsed);
    visit_fields(object_, record);
    object_("zone_minutes", start.zone);
    return object_.intact() && (start.elapsed || !start.wall);
  }

  // A phase comes just before the pause or cycle that it is part of.
  bool read_phase() {
    OwnedPhase owned;
    if (!read_fields(owned, owned.start) || phases_.size() == kMaxPhases) return false;
    if (!owned.estimated) owned.phase.start = owned.start;
    phases_.push_back(owned.phase);
    return true;
  }

  template <typename Record>
  bool deliver(void (RunSink::*take)(const Record&)) {
    Record record;
    if (!read_fields(record, record.start)) return false;
    if constexpr (requires { record.phases; }) record.phases = std::exchange(phases_, {});
    if constexpr (requires { record.counters; }) read_counters(record);
    OpenRun& open = run_for({.first = record.start, .last = record.start});
    if (record.start.elapsed > open.run.last.elapsed) open.run.last = record.start;
    open.run.covers.pauses |= std::same_as<Record, Pause>;
    (*open.sink.*take)(record);
    return true;
  }

  void read_counters(Iteration& iteration) {
    for (const FlatObject::Member& member : object_.members()) {
      Cursor key(member.key);
      Iteration::Counter counter;
      if (!key.skip("counter_") || !key.integer(counter.source)) continue;
      object_(member.key, counter.value);
      iteration.counters.push_back(counter);
    }
  }

  bool read_run(bool is_final) {
    Run run{.id = id_, .replayed = true};
    if (!read_fields(run, run.first) ||
        run.first.elapsed.has_value() != run.last.elapsed.has_value())
      return false;
    const Key key(id_.source.view(), id_.number);
    if (const auto earlier = open_.find(key); earlier != open_.end() && !is_final) {
      end_early(earlier->second);
      open_.erase(earlier);
    }
    OpenRun& open = run_for(run);
    if (is_final) {
      open.run = run;
      open.sink->finish(open.run);
      open_.erase(key);
    }
    return true;
  }

  // The open run that has the current id, or else a new one that starts as `fresh`.
  OpenRun& run_for(const Run& fresh) {
    const Key key(id_.source.view(), id_.number);
    if (const auto known = open_.find(key); known != open_.end()) return known->second;
    if (open_.size() == Reading::kMaxOpenRuns) {
      throw InputError(fmt::format("more than {} runs are open at once; the rest was not read",
                                   Reading::kMaxOpenRuns));
    }
    OpenRun& open = open_[key];
    open.run = fresh;
    open.run.id = id_;
    open.run.replayed = true;
    open.sink = reading_.destination().open_run(open.run);
    return open;
  }

  void end_early(OpenRun& open) {
    reading_.report(Problem::kCutOff, "a run has no closing record; all that was whole is reported",
                    line_);
    if (!open.run.first.elapsed) open.run.first = open.run.last;
    open.sink->finish(open.run);
  }

  Reading& reading_;
  FlatObject object_;
  Count line_ = 0;
  RunId id_;
  std::vector<Phase> phases_;
  std::map<Key, OpenRun> open_;
};

}  // namespace

bool sniff(std::string_view head) {
  return head.starts_with('{') && (holds_records(head) || holds_summaries(head));
}

void read(BufferedInput& input, Reading& reading) {
  if (!holds_records(input.buffered().substr(0, kKiB))) return read_summaries(input, reading);
  RecordsReader reader(reading);
  read_then_finish(
      [&] { for_each_line(input, [&](const Line& line) { reader.read(line); }, [] {}); },
      [&] { reader.finish(); });
}

}  // namespace gcconv::saved
