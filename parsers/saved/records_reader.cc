#include "parsers/saved/records_reader.h"

#include <fmt/format.h>

#include <map>
#include <tuple>
#include <utility>

#include "parsers/run_losses.h"
#include "parsers/saved/flat_object.h"
#include "parsers/saved/releases.h"
#include "parsers/text/cursor.h"
#include "parsers/text/lines.h"

namespace gcconv::saved {
namespace {

constexpr std::size_t kMaxPhases = 65536;

class RecordsReader {
 public:
  explicit RecordsReader(Reading& reading) : reading_(reading), object_(reading) {}

  void read(const Line& line) {
    if (trim_end(line.text).empty()) return;
    line_ = line.number;
    Name tag;
    if (object_.parse(line.text)) {
      object_("record", tag);
      if (read_record(tag)) return;
    }
    phases_.clear();
    const Problem damage = tag.empty() || tag == "pause" ? Problem::kUnreadLine : Problem::kDamaged;
    reading_.report(line.terminated ? damage : Problem::kCutOff,
                    "left out a line that is not a whole saved record", line.number);
  }

  void finish() {
    for (auto& [key, open] : std::exchange(open_, {})) end_early(open);
  }

 private:
  struct OpenRun {
    Run run;
    std::shared_ptr<StackTable> table = std::make_shared<StackTable>();
    std::map<Count, Stack> stacks;  // by "stack_id"
    std::unique_ptr<RunSink> sink;
    bool has_losses = false;
  };
  using Key = std::pair<std::string_view, Count>;

  bool read_record(Name tag) {
    if (tag == "header") {
      Count schema = 0;
      object_("schema", schema);
      check_schema(schema);
      return true;
    }
    id_ = {};
    start_ = {};
    visit_leading_fields(object_, id_, start_);
    object_("zone_minutes", start_.zone);
    if (tag == kPhaseTag) return read_phase();
    if (tag == kRunStartTag || tag == kRunTag) return read_run(tag == kRunTag);

    if (const std::optional<LossKind> kind = loss_saved_as_marker(tag))
      return deliver_as_loss(*kind);

    std::optional<bool> whole;
    const auto try_kind = [&]<typename Record>(const RecordKind<Record>& kind) {
      if (tag != kind.tag) return;
      if constexpr (std::same_as<Record, Allocation>) {
        whole = deliver_allocation();
      } else {
        whole = deliver<Record>();
      }
    };
    std::apply([&](const auto&... kinds) { (try_kind(kinds), ...); }, kRecordKinds);
    if (whole || tag.empty()) return whole.value_or(false);
    phases_.clear();
    newer_.note(fmt::format("records of the kind '{}'", tag.view()), line_);
    return true;
  }

  template <typename Record>
  bool read_fields(Record& record, Stamp& start) {
    start = start_;
    visit_fields(object_, record);
    if constexpr (requires { record.counters; }) read_counters(record);
    if (!object_.intact() || id_.source.empty() || (start.wall && !start.elapsed)) return false;
    if (!newer_.noted()) {
      if (const std::string name = object_.unknown_name(); !name.empty()) newer_.note(name, line_);
    }
    return true;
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
  bool deliver() {
    Record record;
    // What is unknown is not saved.
    if constexpr (std::same_as<Record, Cycle>) record.kind = CycleKind::kUnknown;
    if (!read_fields(record, record.start)) return false;
    if constexpr (requires { record.phases; }) record.phases = std::exchange(phases_, {});
    if (object_.is_of_unknown_kind()) return true;
    OpenRun& open = run_for({.first = record.start, .last = record.start});
    if (record.start.elapsed > open.run.last.elapsed) open.run.last = record.start;
    open.run.covers.pauses |= std::same_as<Record, Pause>;
    if constexpr (std::same_as<Record, Cycle>)
      record.cause_class = open.run.runtime->classify_cause(record.cause.view());
    if constexpr (std::same_as<Record, Loss>)
      reading_.report(Problem::kLoss,
                      "records were missing from the input that this was saved from", line_);
    send(*open.sink, record);
    return true;
  }

  // Releases before the record "loss" saved these two as markers.
  std::optional<LossKind> loss_saved_as_marker(Name tag) {
    std::string_view kind;
    if (tag == kKindOf<Marker>.tag) object_("kind", kind);
    if (kind == "gap") return LossKind::kGap;
    return kind == "lost" ? std::optional(LossKind::kEvents) : std::nullopt;
  }

  bool deliver_as_loss(LossKind kind) {
    Loss loss{.start = start_, .kind = kind};
    object_("duration_ms", loss.duration);
    visit_position(object_, loss.where);
    if (!object_.intact() || id_.source.empty()) return false;
    OpenRun& open = run_for({.first = start_, .last = start_});
    open.has_losses = true;
    open.sink->on_loss(loss);
    return true;
  }

  // Those releases only counted the lines that they could not read, pauses or not, and the events
  // that a whole ETW trace had dropped.
  void add_losses_from_counts(OpenRun& open) const {
    const Position where{open.run.id.source};
    if (open.run.unrecognized_lines > 0)
      open.sink->on_loss(
          {.kind = LossKind::kPauses, .count = open.run.unrecognized_lines, .where = where});
    if (open.run.dropped_messages > 0 && !open.has_losses)
      open.sink->on_loss(
          {.kind = LossKind::kEvents, .count = open.run.dropped_messages, .where = where});
  }

  bool deliver_allocation() {
    if (!reading_.wants().allocations) return true;
    if (!object_.intact() || id_.source.empty() || !start_.elapsed) return false;
    OpenRun& open = run_for({.first = start_, .last = start_});
    const bool was_full = open.table->is_full();
    object_.use_table(*open.table);
    std::optional<Count> stack_id;
    object_("stack_id", stack_id);
    Allocation allocation{.table = open.table.get()};
    if (!read_fields(allocation, allocation.start)) return false;
    if (stack_id && allocation.stack.known()) open.stacks[*stack_id] = allocation.stack;
    if (const auto saved = open.stacks.find(stack_id.value_or(0)); saved != open.stacks.end())
      allocation.stack = saved->second;
    if (open.table->is_full() && !was_full)
      reading_.report(Problem::kNotice, StackTable::why_full());
    if (start_.elapsed > open.run.last.elapsed) open.run.last = start_;
    if (!object_.is_of_unknown_kind()) open.sink->on_allocation(allocation);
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
    bool has_loss_records = false;
    object_(kSavesLossesKey, has_loss_records);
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
      if (!has_loss_records) add_losses_from_counts(open);
      finish(open);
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
    finish(open);
  }

  void finish(OpenRun& open) {
    RunLosses(reading_, open.run).finish(*open.sink);
    open.sink->finish(open.run);
  }

  Reading& reading_;
  FlatObject object_;
  Count line_ = 0;
  NewerNames newer_{reading_};
  // Of the current line.
  RunId id_;
  Stamp start_;
  std::vector<Phase> phases_;
  std::map<Key, OpenRun> open_;
};

}  // namespace

void read_records(BufferedInput& input, Reading& reading) {
  RecordsReader reader(reading);
  read_then_finish([&] { for_each_line(input, [&](const Line& line) { reader.read(line); }); },
                   [&] { reader.finish(); });
}

}  // namespace gcconv::saved
